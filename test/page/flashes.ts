/** WCAG's relative luminance of an sRGB colour with channels from 0 to 255. */
export function relativeLuminance(rgb: number[]): number {
  const [r, g, b] = rgb.map((value) => (value <= 10 ? value / 3295 : ((value / 255 + 0.055) / 1.055) ** 2.4));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

/** The most flashes in any second, as WCAG 2.3.1 counts them: pairs of opposing changes of at least `threshold`. */
export function mostFlashesInASecond(values: number[], seconds: number[], threshold = 0.1): number {
  const changes: number[] = [];
  let [low, high, heading] = [values[0], values[0], 0];
  values.forEach((value, frame) => {
    [low, high] = [Math.min(low, value), Math.max(high, value)];
    const turn = heading <= 0 && value - low >= threshold ? 1 : heading >= 0 && high - value >= threshold ? -1 : 0;
    if (turn === 0) return;
    [low, high, heading] = [value, value, turn];
    changes.push(seconds[frame]);
  });
  const counts = changes.map((start) => changes.filter((time) => time >= start && time <= start + 1).length);
  return Math.floor(Math.max(0, ...counts) / 2);
}
