// Measures the chosen rows of one family, and prints a line of JSON for each.
//
// A row has a `name`, a `unit` and `measure(size)`, which gives nanoseconds for one unit. It may have a `baseline`, with
// a name and a measure of its own, and two `sizes`: the usual one, and another that shows whether its cost grows.
const [family, ...words] = process.argv.slice(2);
const { rows } = await import(`./families/${family}.mjs`);

async function measured({ unit, sizes = [], measure, baseline }) {
  const [usual, other] = sizes;
  const cost = await measure(usual);
  const change = other && (await measure(other)) / cost;
  const growth = other < usual ? 1 / change : change;
  return {
    unit,
    cost,
    growth,
    // Missing the processor's caches makes any large state dearer, but not by the square root of its size.
    grows: growth > Math.sqrt(Math.max(...sizes) / Math.min(...sizes)),
    baseline: baseline && { name: baseline.name, cost: await baseline.measure(usual) },
  };
}

for (const row of rows) {
  const name = `${family} ${row.name}`;
  if (!words.every((word) => name.toLowerCase().includes(word.toLowerCase()))) continue;
  const result = await measured(row).catch((error) => ({ failure: error.message }));
  console.log(JSON.stringify({ name, ...result }));
}
