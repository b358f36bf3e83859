import fc from 'fast-check';

export const PATTERN_STREAMS = ['A', 'B', 'C']
  .map((name) => `define stream ${name} (id int, p int, k int, v int);`)
  .join('\n');

const lastOf = (bound, ref) => bound[ref]?.at(-1) ?? {};
const equal = (a, b) => a != null && a === b;
const above = (a, b) => a != null && b != null && a > b;

/** Each gives a filter's text and its meaning. `ref` is an earlier step's. */
const FILTERS = [
  () => ['', () => true],
  () => ['', () => true],
  () => ['[v > 1]', ({ v }) => v > 1],
  (ref) => [`[k == ${ref}.k]`, ({ k }, bound) => equal(k, lastOf(bound, ref).k)],
  (ref) => [`[v > ${ref}.v]`, ({ v }, bound) => above(v, lastOf(bound, ref).v)],
  (ref) => [`[v < 3 and ${ref}[0].k == k]`, ({ k, v }, bound) => v < 3 && equal(k, bound[ref]?.[0].k)],
];

const operand = fc.record({
  stream: fc.constantFrom('A', 'A', 'B', 'B', 'C'),
  filter: fc.constantFrom(...FILTERS),
  refers: fc.nat(3),
  silence: fc.constantFrom(20, 30),
});

/** A step's operands are events (`e`), timed absences (`t`) or absences that last until the other's event (`n`). */
const FORMS = [
  ...Array(7).fill(['count', 'e', 1, 1]),
  ...[2, 3, Number.POSITIVE_INFINITY].flatMap((max) => [0, 1, 2].map((min) => ['count', 'e', min, max])),
  ...['ee', 'ee', 'ne', 'en', 'te', 'et', 'tt'].map((operands) => ['and', operands]),
  ...['ee', 'ee', 'te', 'et', 'tt'].map((operands) => ['or', operands]),
  ...Array(2).fill(['absence', 't']),
];

function buildStep({ form: [kind, sorts, min, max], operands: choices }, earlier) {
  const refs = earlier.flatMap(({ operands }) => operands.flatMap(({ ref }) => ref ?? []));
  const operands = [...sorts].map((sort, index) => {
    const { stream, filter, refers, silence } = choices[index];
    const [text, test] = refs.length > 0 || filter.length === 0 ? filter(refs[refers % refs.length]) : FILTERS[0]();
    const ref = `e${earlier.length}${index}`;
    if (sort === 'e') return { stream, test, ref, text: `${ref}=${stream}${text}` };
    if (sort === 'n') return { stream, test, text: `not ${stream}${text}` };
    return { stream, test, silence, text: `not ${stream}${text} for ${silence} millisec` };
  });
  const count = kind === 'count' && max > 1 ? `<${min}:${Number.isFinite(max) ? max : ''}>` : '';
  return { kind, min, max, operands, text: operands.map(({ text }) => text).join(` ${kind} `) + count };
}

function buildPattern(sequence, choices, every, within) {
  const steps = [];
  for (const choice of choices) steps.push(buildStep(choice, steps));
  const parts = steps.map(({ text }, index) => {
    if (sequence) return index === 0 && every.length > 0 ? `every ${text}` : text;
    const opens = every.some(([first]) => first === index);
    return `${opens ? 'every (' : ''}${text}${every.some(([, last]) => last === index) ? ')' : ''}`;
  });
  const text = parts.join(sequence ? ', ' : ' -> ') + (within ? ` within ${within} millisec` : '');
  const refs = steps.flatMap(({ operands }) => operands.flatMap(({ ref }) => ref ?? []));
  return { steps, every, within, sequence, refs, text, toString: () => text };
}

/** Steps that all pass on arrival would repeat, or match, with no event at all. */
function needsEvents({ steps, every, sequence }) {
  const ranges = [[0, steps.length - 1], ...(sequence ? [] : every)];
  return ranges.every(([first, last]) => steps.slice(first, last + 1).some(({ min }) => min !== 0));
}

const EVERY = ['', '00', '00', '00', '01', '01', '11', '12', '02', '00 11', '00 22'].map((ranges) =>
  (ranges.match(/\d\d/g) ?? []).map((range) => [...range].map(Number)),
);

export function patterns(sequence) {
  const step = fc.record({ form: fc.constantFrom(...FORMS), operands: fc.tuple(operand, operand) });
  return fc
    .tuple(
      fc.array(step, { minLength: 2, maxLength: 4 }),
      fc.constantFrom(...EVERY.slice(0, sequence ? 4 : undefined)),
      fc.constantFrom(undefined, undefined, 30, 70),
    )
    .filter(([steps, every]) => every.every(([, last]) => last < steps.length))
    .map((choices) => buildPattern(sequence, ...choices))
    .filter(needsEvents);
}

export const patternEvents = fc.array(
  fc.record({
    stream: fc.constantFrom('A', 'A', 'B', 'B', 'C'),
    wait: fc.constantFrom(0, 10, 10, 10, 20, 40),
    late: fc.constantFrom(0, 0, 0, 15, 45),
    p: fc.nat(1),
    k: fc.constantFrom(0, 0, 1, null),
    v: fc.nat(3),
  }),
  { minLength: 1, maxLength: 40, size: 'max' },
);
