import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { unitsPerMeter } from "../core/units.js";
import type { Puddle } from "./puddle.js";

const SLOTS = ["first", "second", "third"] as const;
/** Settles which of two equally deep puddles draws a pixel. */
const TIE = 1e-3;
const between = /* @__PURE__ */ new Matrix();

/** Whether two puddles may have water in common. */
export function overlap(one: Puddle, other: Puddle): boolean {
  if (one === other || !one.shown || !other.shown) return false;
  const a = one.mesh.getBoundingInfo().boundingBox;
  const b = other.mesh.getBoundingInfo().boundingBox;
  return (
    Math.max(a.minimumWorld.x - b.maximumWorld.x, b.minimumWorld.x - a.maximumWorld.x) < 0 &&
    Math.max(a.minimumWorld.z - b.maximumWorld.z, b.minimumWorld.z - a.maximumWorld.z) < 0 &&
    Math.max(a.minimumWorld.y - b.maximumWorld.y, b.minimumWorld.y - a.maximumWorld.y) <
      0.03 * unitsPerMeter(one.mesh.getScene()) &&
    one.mesh.layerMask === other.mesh.layerMask
  );
}

/** Tells the shader of the puddle at `index` about the three nearest that overlap it. */
export function linkOverlaps(index: number, puddles: readonly Puddle[]): void {
  const puddle = puddles[index];
  const { uniforms, shore } = puddle.graph;
  const { span, toWorld, origin } = puddle.basin;
  let count = 0;
  let passed = -1;
  for (; count < SLOTS.length; count++) {
    let nearest = -1;
    let least = Infinity;
    for (let other = 0; other < puddles.length; other++) {
      if (!overlap(puddle, puddles[other])) continue;
      const { x, z } = puddles[other].basin.origin;
      const distance = ((x - origin.x) ** 2 + (z - origin.z) ** 2 + 1e-6) * (1 + other * 1e-9);
      if (distance <= passed || distance >= least) continue;
      nearest = other;
      least = distance;
    }
    if (nearest < 0) break;
    passed = least;
    const { basin, waterline, graph } = puddles[nearest];
    const { m } = toWorld.multiplyToRef(basin.fromWorld, between);
    for (let axis = 0; axis <= 2; axis += 2) {
      const size = axis === 0 ? basin.span.x : basin.span.y;
      const perU = (m[axis] * span.x) / size;
      const perV = (m[8 + axis] * span.y) / size;
      const start = m[12 + axis] / size + 0.5 - (perU + perV) / 2;
      const others = axis === 0 ? uniforms.othersU : uniforms.othersV;
      others.setRowFromFloats(count, perU, perV, start, waterline + Math.sign(nearest - index) * TIE);
    }
    shore.textures[SLOTS[count]] = graph.shore.textures.bed;
  }
  uniforms.frame.w = count;
  for (; count < SLOTS.length; count++) shore.textures[SLOTS[count]] = null;
}
