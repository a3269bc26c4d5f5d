import { Material } from "@babylonjs/core/Materials/material.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { FloatArray, IndicesArray } from "@babylonjs/core/types.js";
import { wrap } from "../../core/math.js";
import { thinInstanceMatricesOf } from "../../engine/meshes/meshState.js";
import { isReplaced } from "../../engine/meshes/proxies.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { restingPositionsOf } from "../../render/restingPositions.js";
import type { Steps } from "../synthesis/clip.js";
import { REACH_METERS } from "./neighbourhood.js";

/** Bearing `n` points along (sin, cos) of `n · BEARING_ANGLE` in X and Z. */
export const BEARINGS = 72;
export const BEARING_ANGLE = (2 * Math.PI) / BEARINGS;

/** The work of one step, and what it takes to look at a mesh or a copy of it, in triangles. */
const TRIANGLES_A_STEP = 10_000;
const MESH_COST = 20;
/** Closes the seams between triangles, in bearings. */
const OVERLAP = 1e-4;

/**
 * How far one can go from a point along each level bearing. One cut through the meshes at that height finds all the
 * walls and doors for about the price of one ray.
 */
export class FloorPlan {
  /** Metres, up to `REACH_METERS`. */
  public readonly distances = new Float32Array(BEARINGS);

  /** These take the world, a mesh and a thin instance to metres from the point. */
  private readonly fromWorld = new Matrix();
  private readonly fromMesh = new Matrix();
  private readonly fromCopy = new Matrix();
  private readonly corner = new Vector3();
  private readonly ends = [new Vector3(), new Vector3()];
  private work = 0;

  public *draw(meshes: Iterable<AbstractMesh>, point: Vector3, unitsPerMeter: number): Steps {
    const scale = 1 / unitsPerMeter;
    Matrix.ScalingToRef(scale, scale, scale, this.fromWorld).setTranslation(point.scaleToRef(-scale, this.corner));
    this.distances.fill(REACH_METERS);
    for (const mesh of meshes) {
      if (this.spend(MESH_COST)) yield;
      if (mesh.isDisposed() || !isWall(mesh)) continue;
      mesh.getWorldMatrix().multiplyToRef(this.fromWorld, this.fromMesh);
      const copies = thinInstanceMatricesOf(mesh);
      if (!copies && this.isInReach(mesh, this.fromMesh)) yield* this.cutMesh(mesh, this.fromMesh);
      for (let copy = 0; copies && copy < sourceOf(mesh).thinInstanceCount && !mesh.isDisposed(); copy++) {
        Matrix.FromArrayToRef(copies, copy * 16, this.fromCopy).multiplyToRef(this.fromMesh, this.fromCopy);
        if (this.isInReach(mesh, this.fromCopy)) yield* this.cutMesh(mesh, this.fromCopy);
        if (this.spend(MESH_COST)) yield;
      }
    }
  }

  /** True when it is time to pause. */
  private spend(work: number): boolean {
    const total = this.work + work;
    this.work = total % TRIANGLES_A_STEP;
    return total >= TRIANGLES_A_STEP;
  }

  private isInReach(mesh: AbstractMesh, matrix: Matrix): boolean {
    const { m } = matrix;
    const { center, extendSize: half } = sourceOf(mesh).getRawBoundingInfo().boundingBox;
    const { x, y, z } = Vector3.TransformCoordinatesToRef(center, matrix, this.corner);
    const height = Math.abs(half.x * m[1]) + Math.abs(half.y * m[5]) + Math.abs(half.z * m[9]);
    const width = half.x * Math.hypot(m[0], m[2]) + half.y * Math.hypot(m[4], m[6]) + half.z * Math.hypot(m[8], m[10]);
    return Math.abs(y) <= height && Math.hypot(x, z) <= width + REACH_METERS;
  }

  private *cutMesh(mesh: AbstractMesh, matrix: Matrix): Steps {
    const source = sourceOf(mesh);
    const positions = restingPositionsOf(source);
    if (!positions) return;
    const indices = source.isUnIndexed ? null : source.getIndices();
    const triangles = Math.floor((indices?.length ?? positions.length / 3) / 3);
    for (let start = 0; start < triangles; start += TRIANGLES_A_STEP) {
      const end = Math.min(triangles, start + TRIANGLES_A_STEP);
      this.cutTriangles(positions, indices, 3 * start, 3 * end, matrix);
      if (this.spend(end - start)) yield;
    }
  }

  private cutTriangles(points: FloatArray, indices: IndicesArray | null, start: number, end: number, to: Matrix): void {
    const { m } = to;
    const { ends, corner } = this;
    const offsetOf = (index: number): number => 3 * (indices ? indices[index] : index);
    const heightOf = (at: number): number => points[at] * m[1] + points[at + 1] * m[5] + points[at + 2] * m[9] + m[13];
    for (let first = start; first < end; first += 3) {
      let found = 0;
      let from = offsetOf(first + 2);
      let fromHeight = heightOf(from);
      for (let index = first; index < first + 3; index++) {
        const next = offsetOf(index);
        const height = heightOf(next);
        if (height > 0 !== fromHeight > 0) {
          const crossing = Vector3.FromArrayToRef(points, from, ends[found++]);
          Vector3.FromArrayToRef(points, next, corner);
          Vector3.LerpToRef(crossing, corner, fromHeight / (fromHeight - height), crossing);
          Vector3.TransformCoordinatesToRef(crossing, to, crossing);
        }
        from = next;
        fromHeight = height;
      }
      if (found === 2) this.addWall(ends[0], ends[1]);
    }
  }

  private addWall(from: Vector3, to: Vector3): void {
    const area = from.z * to.x - from.x * to.z;
    const start = Math.atan2(from.x, from.z) / BEARING_ANGLE;
    const end = start + Math.atan2(area, from.x * to.x + from.z * to.z) / BEARING_ANGLE;
    for (let step = Math.ceil(Math.min(start, end) - OVERLAP); step <= Math.max(start, end) + OVERLAP; step++) {
      const angle = step * BEARING_ANGLE;
      const distance = area / (Math.cos(angle) * (to.x - from.x) - Math.sin(angle) * (to.z - from.z));
      const bearing = wrap(step, BEARINGS);
      if (distance >= 0 && distance < this.distances[bearing]) this.distances[bearing] = distance;
    }
  }
}

/** Sound goes round people, and through leaves and fences. */
function isWall(mesh: AbstractMesh): boolean {
  const { material, skeleton } = mesh;
  if (skeleton || isReplaced(mesh)) return false;
  if (!material) return true;
  const { fillMode, disableDepthWrite } = material;
  return fillMode === Material.TriangleFillMode && !disableDepthWrite && !material.needAlphaTestingForMesh(mesh);
}
