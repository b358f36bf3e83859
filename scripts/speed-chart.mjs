// Draws docs/speed.svg from the first table of docs/speed.md, so that the figures are typed only there.
import { readFileSync, writeFileSync } from 'node:fs';

const docs = new URL('../docs/', import.meta.url);
const [table] = /(?:^\|.*\n)+/m.exec(readFileSync(new URL('speed.md', docs), 'utf8'));
const [heading, , ...rows] = table
  .trim()
  .split('\n')
  .map((line) => line.split('|').map((cell) => cell.replaceAll('`', '').trim()));
const bars = rows.map((cells) => ({ name: cells[1], ratio: Number.parseFloat(cells[heading.indexOf('Ratio')]) }));

const [LEFT, TOP, STEP, WIDTH] = [130, 52, 26, 640];
const scale = (WIDTH - LEFT - 60) / Math.max(...bars.map(({ ratio }) => ratio));
const height = TOP + STEP * bars.length + 28;
const xOf = (ratio) => Math.round(LEFT + ratio * scale);

const shapes = bars.map(({ name, ratio }, index) => {
  const y = TOP + STEP * index;
  const colour = index === bars.length - 1 ? '#0b4f4b' : '#2a9d94';
  return `<text x="${LEFT - 10}" y="${y + 14}" text-anchor="end">${name}</text>
<rect x="${LEFT}" y="${y}" width="${xOf(ratio) - LEFT}" height="18" rx="2" fill="${colour}"/>
<text x="${xOf(ratio) + 6}" y="${y + 14}">${ratio.toFixed(1)}x</text>`;
});

writeFileSync(
  new URL('speed.svg', docs),
  `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" font-family="sans-serif" font-size="13" fill="#1c2526">
<title>Millrace's rate over that of the faster of Siddhi and Esper</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="28" font-size="15" font-weight="bold">Millrace's rate over that of the faster of Siddhi and Esper</text>
${shapes.join('\n')}
<path d="M${xOf(1)} ${TOP - 6}V${height - 26}" stroke="#1c2526" stroke-dasharray="3 3"/>
<text x="${xOf(1)}" y="${height - 10}" text-anchor="middle">the faster peer</text>
</svg>
`,
);
