import type { Matrix, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { ISurfaceMaterial } from "../../../engine/materials/materialKinds.js";
import type { MeshEntry } from "../../../engine/meshes/changes/meshEntry.js";
import { meshRecordOf } from "../../../engine/meshes/changes/meshRecord.js";

/** A small thing that glows, such as a bulb, makes a large reflection. */
const GLOW_WEIGHT = 30;
/** A mesh's size and its slot go into one whole number, which sorts fastest. */
const SIZE_STEPS = 2 ** 22;
const SLOTS = 2 ** 22;
const NEAREST_W = 1e-4;

let keys = /* @__PURE__ */ new Float64Array(0);

/** The shown meshes that may reach above `height` and into `rect` of a mirror's screen, those that cover most of it first. */
export function rankByMirrorSize(scene: Scene, viewProjection: Matrix, rect: Vector4, height: number): MeshEntry[] {
  const { entries, boxes } = meshRecordOf(scene).update();
  const box = boxes.numbers;
  if (keys.length < entries.length) keys = new Float64Array(2 * entries.length);
  const m = Float64Array.from(viewProjection.m);
  const { abs, min, max } = Math;
  let count = 0;
  for (let slot = 0, at = 0; slot < entries.length; slot++, at += 6) {
    if (!(box[at + 4] > height)) continue;
    let size = 4;
    if (box[at] > -Infinity) {
      const x = (box[at] + box[at + 3]) / 2;
      const y = (box[at + 1] + box[at + 4]) / 2;
      const z = (box[at + 2] + box[at + 5]) / 2;
      const halfX = box[at + 3] - x;
      const halfY = box[at + 4] - y;
      const halfZ = box[at + 5] - z;
      const w = x * m[3] + y * m[7] + z * m[11] + m[15];
      const halfW = halfX * abs(m[3]) + halfY * abs(m[7]) + halfZ * abs(m[11]);
      if (w + halfW <= 0) continue;
      const u = x * m[0] + y * m[4] + z * m[8] + m[12];
      const halfU = halfX * abs(m[0]) + halfY * abs(m[4]) + halfZ * abs(m[8]);
      if (u + halfU < rect.x * w - abs(rect.x) * halfW || u - halfU > rect.z * w + abs(rect.z) * halfW) continue;
      const v = x * m[1] + y * m[5] + z * m[9] + m[13];
      const halfV = halfX * abs(m[1]) + halfY * abs(m[5]) + halfZ * abs(m[9]);
      if (v + halfV < rect.y * w - abs(rect.y) * halfW || v - halfV > rect.w * w + abs(rect.w) * halfW) continue;
      if (!entries[slot].isShown) continue;
      const nearest = max(w - halfW, NEAREST_W);
      size = min(2, (2 * halfU) / nearest) * min(2, (2 * halfV) / nearest);
    }
    const glow = (entries[slot].material as ISurfaceMaterial | null)?.emissiveColor?.toLuminance() ?? 0;
    keys[count++] = Math.floor(min(size * (1 + GLOW_WEIGHT * max(glow, 0)), 256) * SIZE_STEPS) * SLOTS + slot;
  }
  const ranked: MeshEntry[] = [];
  keys.subarray(0, count).sort();
  while (count-- > 0) ranked.push(entries[keys[count] & (SLOTS - 1)]);
  return ranked;
}
