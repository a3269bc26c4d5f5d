import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { meshRecordOf } from "../engine/meshes/changes/meshRecord.js";
import { castRay } from "./castRay.js";
import { entryOf } from "./triangleTree.js";

/** As `castRay`, among a scene's shown meshes. Only those whose boxes it crosses are looked at. */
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
