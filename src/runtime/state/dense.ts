// V8 marks most lists that `map` or `new Array` makes as ones that may have holes. Its serialiser writes each member of
// such a list with its index, which takes several times as long, and longer still to read back.

const NULLS: readonly unknown[] = Array.from(new Array(4096).keys(), () => null);

/** A list of nulls to overwrite. Growing one by `push` would leave twice its size in garbage. */
export function denseList(length: number): unknown[] {
  const rest = NULLS.slice(0, length % NULLS.length);
  return length < NULLS.length ? rest : rest.concat(...new Array(Math.floor(length / NULLS.length)).fill(NULLS));
}

export function denseMap<T, U>(list: readonly T[], convert: (member: T) => U): U[] {
  const made = denseList(list.length) as U[];
  for (let at = 0; at < list.length; at++) made[at] = convert(list[at] as T);
  return made;
}
