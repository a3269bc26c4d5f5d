/** Stirs 32 bits so that neighbouring inputs give unrelated outputs. */
function stir(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** A number in [0, 1) that depends only on `seed` (any finite number) and the whole number `index`. */
export function randomAt(seed: number, index: number): number {
  const seedBits = stir(Math.floor(seed) + 0x9e3779b9) ^ ((seed - Math.floor(seed)) * 2 ** 32);
  return stir(stir(seedBits) + Math.imul(index, 0x9e3779b9)) / 2 ** 32;
}

/** A repeatable sequence of numbers in [0, 1). */
export function seededRandom(seed: number): () => number {
  let index = 0;
  return () => randomAt(seed, index++);
}
