import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { meshRecordOf } from "../engine/meshes/changes/meshRecord.js";
import { castRay } from "./castRay.js";
import { entryOf } from "./triangleTree.js";

/** As `castRay`, among a scene's meshes. Only those whose boxes it crosses are looked at. */
export function castRayInScene(
  scene: Scene,
  origin: Vector3,
  direction: Vector3,
  counts: (mesh: AbstractMesh) => boolean,
): ReturnType<typeof castRay> {
  const [from, along] = [origin.asArray(), direction.asArray()];
  const crossed = meshRecordOf(scene)
    .update()
    .boxes.where((boxes, at) => entryOf(boxes, at, from, along) < Infinity);
  return castRay(crossed, origin, direction, counts);
}

/** The meshes that may come within `reach`, measured level, of the line through a point that has these slopes. */
export function meshesNearLine(
  scene: Scene,
  point: Vector3,
  slopeX: number,
  slopeZ: number,
  reach: number,
): AbstractMesh[] {
  const { boxes, entries } = meshRecordOf(scene).update();
  const { x, y, z } = point;
  const misses = (box: Float64Array, at: number, axis: number, start: number, slope: number): boolean => {
    const [low, high] = [start + slope * (box[at + 1] - y), start + slope * (box[at + 4] - y)];
    return Math.max(low, high) < box[at + axis] - reach || Math.min(low, high) > box[at + 3 + axis] + reach;
  };
  return boxes.where(
    (box, at) => !(misses(box, at, 0, x, slopeX) || misses(box, at, 2, z, slopeZ)) || entries[at / 6].pliable,
  );
}
