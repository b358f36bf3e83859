const C1 = 0x87c37b91114253d5n;
const C2 = 0x4cf5ad432745937fn;

const wrap = (value: bigint): bigint => BigInt.asUintN(64, value);
const rotate = (value: bigint, bits: bigint): bigint => wrap((value << bits) | (value >> (64n - bits)));

function avalanche(value: bigint): bigint {
  const fold = (each: bigint): bigint => each ^ (each >> 33n);
  return fold(wrap(fold(wrap(fold(value) * 0xff51afd7ed558ccdn)) * 0xc4ceb9fe1a85ec53n));
}

/** MurmurHash3 of 128 bits for x64, with the seed 0, in hexadecimal. Node's crypto does not have it. */
export function murmur3(bytes: Buffer): string {
  const padded = Buffer.concat([bytes, Buffer.alloc(16)]);
  let [low, high] = [0n, 0n];
  for (let at = 0; at < bytes.length; at += 16) {
    const isFull = at + 16 <= bytes.length;
    low ^= wrap(rotate(wrap(padded.readBigUInt64LE(at) * C1), 31n) * C2);
    if (isFull) low = wrap((rotate(low, 27n) + high) * 5n + 0x52dce729n);
    high ^= wrap(rotate(wrap(padded.readBigUInt64LE(at + 8) * C2), 33n) * C1);
    if (isFull) high = wrap((rotate(high, 31n) + low) * 5n + 0x38495ab5n);
  }
  const length = BigInt(bytes.length);
  const sum = wrap((low ^ length) + (high ^ length));
  [low, high] = [avalanche(sum), avalanche(wrap(sum + (high ^ length)))];
  const digest = Buffer.alloc(16);
  digest.writeBigUInt64LE(wrap(low + high), 0);
  digest.writeBigUInt64LE(wrap(low + 2n * high), 8);
  return digest.toString('hex');
}
