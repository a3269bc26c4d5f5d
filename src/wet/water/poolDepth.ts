import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { clamp } from "../../core/math.js";
import { unitsPerMeter } from "../../core/units.js";
import { holdsWater, isGrass, motionOf } from "../ground/groundMeshes.js";
import { SLOPING } from "../ground/hollows.js";
import type { IWetSettings } from "../wetInputs.js";
import { lieAt } from "./lie.js";
import { POOL_RULES } from "./poolChunk.js";

/** The form of the ground at a spot. `hollow` is from its map, which also tells how flat it is if `flatness` is left out. */
interface IForm {
  readonly lie: number;
  readonly hollow: number;
  readonly flatness?: number;
}

/** The lie of a mesh at a world point. It travels with the mesh. */
export function lieOn(mesh: AbstractMesh, point: Vector3): number {
  const meter = unitsPerMeter(mesh.getScene());
  const rest = Vector3.TransformCoordinates(point, mesh.isAnInstance ? Matrix.IdentityReadOnly : motionOf(mesh).toRest);
  return lieAt(rest.x / meter, rest.z / meter);
}

/** The depth that `cbGroundAt` gives open ground: 1 for a full pool, and 0 or less for none. */
export function poolDepthOf(
  mesh: AbstractMesh,
  { wetness, pooling }: Pick<IWetSettings, "wetness" | "pooling">,
  { lie, hollow, flatness = clamp(SLOPING - hollow, 0, 1) }: IForm,
): number {
  if (pooling === 0 || !holdsWater(mesh) || isGrass(mesh)) return 0;
  const fill = wetness * wetness;
  const onFlat = Math.min((pooling * fill * POOL_RULES.OVERFILL - lie) / POOL_RULES.FULL_DEPTH, 2 * flatness - 1);
  return Math.max(onFlat, hollow - 1 + fill);
}
