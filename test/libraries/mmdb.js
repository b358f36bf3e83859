const control = (type, size) => (type < 8 ? [(type << 5) | size] : [size, type - 7]);

/** Takes short strings, maps and arrays, doubles, and whole numbers given as bigints. */
function encode(value) {
  if (typeof value === 'string') return [...control(2, Buffer.byteLength(value)), ...Buffer.from(value)];
  if (typeof value === 'bigint') return [...control(5, 2), Number(value >> 8n), Number(value & 255n)];
  if (typeof value === 'number') return [...control(3, 8), ...Buffer.from(Float64Array.of(value).buffer).reverse()];
  if (Array.isArray(value)) return [...control(11, value.length), ...value.flatMap(encode)];
  return [...control(7, Object.keys(value).length), ...Object.entries(value).flat().flatMap(encode)];
}

/** An IPv4 MaxMind DB file with one record, for the network that starts with these bytes. */
export function mmdbOf(network, record) {
  const bits = network.flatMap((byte) => [...byte.toString(2).padStart(8, '0')].map(Number));
  const nodes = bits.length;
  const tree = Buffer.alloc(6 * nodes + 16);
  bits.forEach((bit, node) => {
    tree.writeUIntBE(node === nodes - 1 ? nodes + 16 : node + 1, 6 * node + 3 * bit, 3);
    tree.writeUIntBE(nodes, 6 * node + 3 * (1 - bit), 3);
  });
  const metadata = {
    node_count: BigInt(nodes),
    record_size: 24n,
    ip_version: 4n,
    database_type: 'Test-City',
    languages: ['en'],
    binary_format_major_version: 2n,
    binary_format_minor_version: 0n,
    build_epoch: 1n,
    description: {},
  };
  const marker = Buffer.from('\xab\xcd\xefMaxMind.com', 'latin1');
  return Buffer.concat([tree, Buffer.from(encode(record)), marker, Buffer.from(encode(metadata))]);
}
