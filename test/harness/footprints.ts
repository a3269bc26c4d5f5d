const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);

/** For each effect: how strong its footprint is against the other's, and how alike they are in shape (1 is the same). */
export function compareFootprints(found, truth) {
  const compared = Object.keys(truth).map((effect) => {
    const [size, trueSize] = [found, truth].map((each) => Math.sqrt(dot(each[effect], each[effect])));
    return { effect, strength: size / trueSize, likeness: dot(found[effect], truth[effect]) / size / trueSize };
  });
  return compared;
}

/** For each effect, about how many pixels it changes visibly. */
export function pixelsOf(found: Record<string, number[]>): [string, number][] {
  return Object.entries(found).map(([effect, change]) => [
    effect,
    Math.floor(change.filter((value) => Math.abs(value) > 4).length / 3),
  ]);
}
