import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { sourceOf } from "../sourceMesh.js";

/** Whether a shader or the camera places the mesh, so that its bounds say nothing. */
export function isUnbounded(mesh: AbstractMesh): boolean {
  return mesh.infiniteDistance || (mesh.alwaysSelectAsActiveMesh && mesh.doNotSyncBoundingInfo);
}

/** The world boxes of a scene's meshes, side by side. Thousands are searched in the time that it takes to ask a hundred meshes. */
export class MeshBoxes {
  public readonly meshes: AbstractMesh[] = [];
  /** Six for each mesh: its least X, Y and Z, then its greatest. NaN for one that is empty. */
  public numbers = new Float64Array(0);

  public set(slot: number, mesh: AbstractMesh): void {
    const at = 6 * slot;
    if (at >= this.numbers.length) {
      const before = this.numbers;
      (this.numbers = new Float64Array(2 * at + 6)).set(before);
    }
    const { numbers } = this;
    this.meshes[slot] = mesh;
    if (isUnbounded(mesh)) numbers.fill(-Infinity, at, at + 3).fill(Infinity, at + 3, at + 6);
    else if (!mesh.subMeshes?.length) numbers.fill(NaN, at, at + 6);
    else {
      const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox;
      minimumWorld.toArray(numbers as unknown as number[], at);
      maximumWorld.toArray(numbers as unknown as number[], at + 3);
      if (mesh.doNotSyncBoundingInfo || mesh.isAnInstance) this.addSourceBox(at, mesh);
    }
  }

  /** The last takes its place. */
  public remove(slot: number): void {
    const last = this.meshes.length - 1;
    this.numbers.copyWithin(6 * slot, 6 * last, 6 * last + 6);
    this.meshes[slot] = this.meshes[last];
    this.meshes.pop();
  }

  /** The meshes whose six numbers, which start at `at`, pass the test. */
  public where(test: (numbers: Float64Array, at: number) => boolean): AbstractMesh[] {
    const { meshes, numbers } = this;
    const found: AbstractMesh[] = [];
    for (let slot = 0; slot < meshes.length; slot++)
      if (!Number.isNaN(numbers[6 * slot]) && test(numbers, 6 * slot)) found.push(meshes[slot]);
    return found;
  }

  /** Those that reach into a level rectangle: its least X and Z, then its greatest. */
  public over([left, back, right, front]: readonly number[]): AbstractMesh[] {
    return this.where(
      (box, at) => box[at] <= right && box[at + 3] >= left && box[at + 2] <= front && box[at + 5] >= back,
    );
  }

  /** Babylon's own box stays behind a mesh that does not sync it, and behind an instance whose source is reshaped. */
  private addSourceBox(at: number, mesh: AbstractMesh): void {
    const { numbers } = this;
    const { center: c, extendSize: e } = sourceOf(mesh).getRawBoundingInfo().boundingBox;
    const { m } = mesh.worldMatrixFromCache;
    for (let axis = 0; axis < 3; axis++) {
      const middle = c.x * m[axis] + c.y * m[4 + axis] + c.z * m[8 + axis] + m[12 + axis];
      const half = e.x * Math.abs(m[axis]) + e.y * Math.abs(m[4 + axis]) + e.z * Math.abs(m[8 + axis]);
      if (middle - half < numbers[at + axis]) numbers[at + axis] = middle - half;
      if (middle + half > numbers[at + 3 + axis]) numbers[at + 3 + axis] = middle + half;
    }
  }
}
