import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/**
 * Of the pixels that closed triangles cover when seen along `view`, the share whose nearest triangle faces away.
 * The front of a triangle is the side from which its corners run clockwise, as in a left-handed scene.
 */
export function backFaceShare(triangles: readonly (readonly Vector3[])[], view: Vector3, side = 160): number {
  const forward = view.normalizeToNew();
  const right = Vector3.Up().cross(forward).normalize();
  const up = forward.cross(right);
  const seen = triangles.map((corners) => corners.map((at) => new Vector3(at.dot(right), at.dot(up), at.dot(forward))));
  const [low, high] = [new Vector3().setAll(Infinity), new Vector3().setAll(-Infinity)];
  for (const point of seen.flat()) {
    low.minimizeInPlace(point);
    high.maximizeInPlace(point);
  }
  const scale = (side - 1) / Math.max(high.x - low.x, high.y - low.y);
  const depths = [0, 1].map(() => new Float64Array(side * side).fill(Infinity));
  for (const corners of seen) {
    const [a, b, c] = corners.map((point) => point.subtractInPlace(low).scaleInPlace(scale));
    const area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    const nearest = depths[area > 0 ? 0 : 1];
    for (let y = Math.ceil(Math.min(a.y, b.y, c.y)); y <= Math.max(a.y, b.y, c.y); y++) {
      for (let x = Math.ceil(Math.min(a.x, b.x, c.x)); x <= Math.max(a.x, b.x, c.x); x++) {
        const ofB = ((x - a.x) * (c.y - a.y) - (y - a.y) * (c.x - a.x)) / area;
        const ofC = ((b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x)) / area;
        if (!(Math.min(ofB, ofC, 1 - ofB - ofC) >= 0)) continue;
        nearest[y * side + x] = Math.min(nearest[y * side + x], a.z + ofB * (b.z - a.z) + ofC * (c.z - a.z));
      }
    }
  }
  const [front, back] = depths;
  return (
    back.filter((depth, at) => depth < front[at] - 1e-3).length /
    front.filter((depth, at) => Math.min(depth, back[at]) < Infinity).length
  );
}
