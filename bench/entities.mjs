// Precision and recall of nlp:findNameEntityType on the newswire sample of NIST's 1999 IE-ER evaluation.
//
//   node bench/entities.mjs FOLDER [PREFIX]
//
// FOLDER is `corpora/ieer` of NLTK's data. The rules were developed on the files that start with APW. Those that start
// with NYT, the default, are held out: do not tune on them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from 'millrace';
import { printHeader, printRow } from './report.mjs';

const TYPES = ['PERSON', 'LOCATION', 'ORGANIZATION'];
const [folder, prefix = 'NYT'] = process.argv.slice(2);
if (!folder) throw new Error('Give the folder corpora/ieer of nltk_data');

const plain = (marked) =>
  marked
    .replace(/<[^>]*>/g, '')
    .replace(/\s+/g, ' ')
    .trim();
/** The labels are not consistent about the full stop of an abbreviation. */
const spelling = (name) => plain(name).replace(/\.$/, '');

const articles = readdirSync(folder)
  .filter((name) => name.startsWith(prefix))
  .flatMap((name) => [...readFileSync(join(folder, name), 'latin1').matchAll(/<TEXT>(.*?)<\/TEXT>/gs)])
  .map(([, marked]) => marked.replace(/<ANNOTATION>.*?<\/ANNOTATION>/gs, ''));

const queries = TYPES.map(
  (type) => `from In#nlp:findNameEntityType('${type}', true, text) select match insert into ${type};`,
);
const app = await compile(`define stream In (text string); ${queries.join('')}`);
const scores = TYPES.map((type) => ({ type, labelled: 0, found: 0, right: 0, unfound: [] }));
for (const score of scores) {
  app.on(score.type, ({ match }) => {
    const at = score.unfound.indexOf(spelling(match));
    score.found++;
    if (at >= 0) score.right += score.unfound.splice(at, 1).length;
  });
}
await app.start();

for (const marked of articles) {
  for (const score of scores) {
    const labels = marked.matchAll(new RegExp(`<b_enamex type="${score.type}"[^>]*>(.*?)<e_enamex>`, 'gs'));
    score.unfound = Array.from(labels, ([, name]) => spelling(name));
    score.labelled += score.unfound.length;
  }
  // A tab starts a paragraph. Other line breaks only wrap the text.
  app.input('In').send({ text: marked.split(/\n\t/).map(plain).join('\n') });
}

const percent = (part, whole) => `${((100 * part) / whole).toFixed(0)}%`;
printHeader(`${articles.length} ${prefix} articles`, ['labelled', 'precision', 'recall']);
for (const { type, labelled, found, right } of scores)
  printRow(type, [String(labelled), percent(right, found), percent(right, labelled)]);
