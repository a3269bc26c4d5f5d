import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { readGeometry, type IMeshGeometry } from "../../deform/meshGeometry.js";
import { readPosedGeometry, skinOf } from "../../deform/posedGeometry.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import type { ValueOf } from "../../render/shader/packed.js";
import { MAX_ACTIVE_MORPHS, MOST_ROUND_SHADING, SHARP_LENGTH, type InflateValues } from "../shading/inflateChunks.js";
import { inverseScales, layersOf, type IInflateField } from "./inflateField.js";
import { extend, refineGeometry } from "./refinement.js";
import { addTo } from "./surface.js";

/** Writes the layers of the mesh's strongest morph targets into the first half of `result`, and their influences after. */
export function listActiveMorphs(mesh: AbstractMesh, layerCount: number, result: Float32Array): Float32Array {
  const manager = sourceOf(mesh).morphTargetManager;
  result.fill(0);
  for (let target = 0; manager && target < Math.min(manager.numTargets, layerCount); target++) {
    const { influence } = manager.getTarget(target);
    let weakest = MAX_ACTIVE_MORPHS;
    for (let slot = weakest + 1; slot < result.length; slot++) {
      if (Math.abs(result[slot]) < Math.abs(result[weakest])) weakest = slot;
    }
    if (Math.abs(influence) <= Math.abs(result[weakest])) continue;
    result[weakest] = influence;
    result[weakest - MAX_ACTIVE_MORPHS] = target + 1;
  }
  return result;
}

/** The mesh as the shaders of inflateChunks.ts draw it with these values, in its local space. */
export function inflateGeometry(
  mesh: AbstractMesh,
  field: IInflateField,
  values: ValueOf<typeof InflateValues>,
  world: Matrix,
): IMeshGeometry {
  const balloon = values.get("roundness") > 0 ? field.balloon : null;
  const refinement = balloon?.refinement ?? null;
  const rest = refineGeometry(readGeometry(mesh), refinement);
  const posed = readPosedGeometry(mesh, rest, (data, size) => extend(data, size, refinement));
  const skin = skinOf(mesh, rest);
  const [directions, ...morphLayers] = layersOf({ ...field, balloon: null }, refinement);
  const morphs = listActiveMorphs(mesh, morphLayers.length, new Float32Array(2 * MAX_ACTIVE_MORPHS));

  const toLocal = Matrix.Invert(world);
  const [matrix, inverse, normalMatrix] = [world.clone(), toLocal.clone(), toLocal.transpose()];
  const [even, morphed, rounded, scratch] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  const turn = (vector: Vector3, by: Matrix): Vector3 => Vector3.TransformNormalToRef(vector, by, vector);
  for (let vertex = 0; vertex < rest.positions.length / 3; vertex++) {
    const at = vertex * 4;
    const bones = skin?.(vertex);
    bones?.multiplyToRef(world, matrix).invertToRef(inverse).transposeToRef(normalMatrix);
    let size = even.fromArray(directions, at).length();
    morphed.setAll(0);
    for (let slot = 0; morphs[slot] > 0 && slot < MAX_ACTIVE_MORPHS; slot++) {
      const [layer, influence] = [morphLayers[morphs[slot] - 1], morphs[slot + MAX_ACTIVE_MORPHS]];
      scratch.fromArray(layer, at).scaleAndAddToRef(influence, morphed);
      size += layer[at + 3] * influence;
    }
    even.addInPlace(morphed).normalize();
    if (size > SHARP_LENGTH) turn(even.multiplyInPlace(inverseScales(inverse, scratch)), matrix);
    else turn(even, normalMatrix).normalize();
    const amount = values.get("amount") * directions[at + 3];
    const offset = even.scaleInPlace(size * amount);
    if (balloon && amount > 0) {
      const unfilled = 1 - Math.min(values.get("filled") * directions[at + 3], 1);
      const roundness = values.get("roundness") * balloon.normals[at + 3];
      rounded.fromArray(balloon.normals, at).addInPlace(morphed).normalize();
      if (posed.normals) {
        scratch.copyFrom(rounded);
        const normal = Vector3.FromArray(posed.normals, vertex * 3).normalize();
        const round = (bones ? turn(scratch, bones) : scratch).normalize();
        Vector3.LerpToRef(normal, round, MOST_ROUND_SHADING * roundness * (1 - unfilled ** 4), normal)
          .normalize()
          .toArray(posed.normals, vertex * 3);
      }
      turn(scratch.fromArray(balloon.fills, at), matrix).scaleInPlace(1 - unfilled ** 2);
      turn(rounded, normalMatrix).normalize().scaleAndAddToRef(amount, scratch);
      Vector3.LerpToRef(offset, scratch, roundness, offset);
    }
    if (Number.isFinite(offset.lengthSquared())) addTo(posed.positions, vertex * 3, turn(offset, toLocal));
  }
  return posed;
}
