import { ArgumentError, mapping, type NamedRow } from '../../sdk/index.js';
import { textSpeller } from '../values/write.js';
import { checked, escaped } from '../xml/writer.js';
import { onlyTemplate, templateFiller } from './template.js';
import { MISSING_OPTION } from './values.js';
import { defaultXmlDecoder, parseXml } from './xml-default.js';
import { xpathDecoder } from './xml-paths.js';

export const XML_OPTIONS = {
  ...MISSING_OPTION,
  'namespaces?': 'string',
  'enclosing.element?': 'string',
  'enclosing.element.as.event?': 'bool',
  'validate.xml?': 'bool',
} as const;

const NIL = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"';

/** `<portfolio>` or `<a x="1"><b>`, with the tags that close it. */
function enclosure(opening: string): [before: string, after: string] {
  const before = opening === '' || opening.startsWith('<') ? opening : `<${opening}>`;
  const names = Array.from(before.matchAll(/<([^\s<>/]+)/g), ([, name = '']) => name);
  const after = names.reduce((rest, name) => `</${name}>${rest}`, '');
  try {
    if (before !== '') parseXml(before + after);
  } catch {
    throw new ArgumentError('enclosing.element', 'of a sink must be an opening tag, such as <portfolio>');
  }
  return [before, after];
}

function protectorAfter(before: string): (text: string | null) => string {
  const isInCdata = before.lastIndexOf('<![CDATA[') > before.lastIndexOf(']]>');
  // The section is left for the value, as nothing can be escaped within it.
  if (isInCdata) return (text) => `]]>${escaped(text ?? '', /[<>&\r]/g)}<![CDATA[`;
  const tag = /<[^>]*$/.exec(before)?.[0];
  if (tag === undefined) return (text) => escaped(text ?? '', /[<>&\r]/g);
  if (!/["']/.test(tag.replace(/"[^"]*"|'[^']*'/g, ''))) return (text) => checked(text ?? '');
  return (text) => escaped(text ?? '', /[<>&"'\t\n\r]/g);
}

export const xmlMapping = mapping({
  name: 'xml',
  description: '<events><event><name>value</name>…, or any XML, read by XPath and written from a template.',
  options: XML_OPTIONS,
  contentType: 'application/xml',
  decoder: (ctx) => (ctx.paths || ctx.options['enclosing.element'] ? xpathDecoder(ctx) : defaultXmlDecoder(ctx)),
  encoder({ fields, options, templates }) {
    const template = onlyTemplate(templates);
    const [before, after] = enclosure(options['enclosing.element'] ?? (template ? '' : '<events>'));
    const elements = (template ? [] : fields).map(({ name, type }) => ({
      name: checked(name),
      spell: textSpeller(type),
    }));
    const usual = (event: NamedRow): string => {
      let text = '<event>';
      for (const { name, spell } of elements) {
        const value = event[name] ?? null;
        text += value === null ? `<${name} ${NIL}/>` : `<${name}>${escaped(spell(value), /[<>&\r]/g)}</${name}>`;
      }
      return `${text}</event>`;
    };
    const bodyOf = template ? templateFiller(template, (_, text) => protectorAfter(text)) : usual;
    return (event) => {
      const text = before + bodyOf(event) + after;
      if (template && options['validate.xml']) parseXml(text);
      return text;
    };
  },
});
