import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { isInScene } from "../../engine/meshes/sceneMembership.js";
import { worldMatrixNow } from "../../engine/meshes/meshState.js";

/** How many volumes a shader tests: one for each component of a vector. */
const SLOTS = 4;

const toBox = /* @__PURE__ */ new Matrix();
const point = /* @__PURE__ */ new Vector3();

function counts(volume: AbstractMesh): boolean {
  return volume.isEnabled() && isInScene(volume);
}

/** Makes `toBox` take offsets from `origin` to the mesh's oriented box, which spans -1 to 1. False if it has none. */
function loadBox(mesh: AbstractMesh, origin: Vector3): boolean {
  if (!counts(mesh)) return false;
  const world = worldMatrixNow(mesh);
  const { center, extendSize } = mesh.getBoundingInfo().boundingBox;
  Matrix.ScalingToRef(extendSize.x, extendSize.y, extendSize.z, toBox).multiplyToRef(world, toBox);
  toBox.setTranslation(Vector3.TransformCoordinatesToRef(center, world, point).subtractInPlace(origin));
  if (!(Math.abs(toBox.determinant()) > 0)) return false;
  toBox.invert();
  return true;
}

export function isInDryVolume(volumes: readonly AbstractMesh[], at: Vector3): boolean {
  for (const volume of volumes) {
    if (!loadBox(volume, at)) continue;
    const { m } = toBox;
    if (Math.max(Math.abs(m[12]), Math.abs(m[13]), Math.abs(m[14])) <= 1) return true;
  }
  return false;
}

function gapTo(mesh: AbstractMesh, eye: Vector3): number {
  const { centerWorld, radiusWorld } = mesh.getBoundingInfo().boundingSphere;
  return Vector3.Distance(centerWorld, eye) - radiusWorld;
}

/**
 * Writes the volumes nearest to `eye` for `cbOutsideDryVolumes`: each matrix gives one coordinate of all four boxes.
 * Returns how many there are.
 */
export function packDryVolumes(
  volumes: readonly AbstractMesh[],
  eye: Vector3,
  origin: Vector3,
  axes: readonly Matrix[],
): number {
  for (let axis = 0; axis < 3; axis++) {
    (axes[axis].m as unknown as Float32Array).fill(0, 0, 12).fill(2, 12);
    axes[axis].markAsUpdated();
  }
  let slot = 0;
  for (let index = 0; index < volumes.length && slot < SLOTS; index++) {
    let nearer = 0;
    for (let other = 0; volumes.length > SLOTS && other < volumes.length; other++) {
      if (!counts(volumes[other])) continue;
      if (gapTo(volumes[other], eye) < gapTo(volumes[index], eye)) nearer++;
    }
    if (!loadBox(volumes[index], origin) || nearer >= SLOTS) continue;
    for (let axis = 0; axis < 3; axis++) {
      const packed = axes[axis].m as unknown as Float32Array;
      for (let row = 0; row < 16; row += 4) packed[row + slot] = toBox.m[row + axis];
    }
    slot++;
  }
  return slot;
}
