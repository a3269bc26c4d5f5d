import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { bufferVersionOf, thinInstanceVersionOf } from "../../engine/meshes/bufferVersions.js";
import { shapeVersionOf } from "../../engine/meshes/shapeVersions.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { cutoutOf, fetchCutout } from "./cutouts.js";
import { stopsRain } from "./shelterCasters.js";
import type { ShelterGrid } from "./shelterGrid.js";

/** The bones of a longer skeleton are sampled. Only shards have so many, and they move together. */
const MAX_HASHED = 30_000;

const point = /* @__PURE__ */ new Vector3();
const float = /* @__PURE__ */ new Float64Array(1);
const words = /* @__PURE__ */ new Int32Array(/* @__PURE__ */ (() => float.buffer)());

/** A rectangle of a map's cells. */
export class Footprint {
  public left = Infinity;
  public bottom = Infinity;
  public right = -Infinity;
  public top = -Infinity;

  public set(low: number, high: number): void {
    this.left = this.bottom = low;
    this.right = this.top = high;
  }

  public clear(): void {
    this.set(Infinity, -Infinity);
  }

  public add(other: Footprint): void {
    this.left = Math.min(this.left, other.left);
    this.bottom = Math.min(this.bottom, other.bottom);
    this.right = Math.max(this.right, other.right);
    this.top = Math.max(this.top, other.top);
  }

  public overlaps(other: Footprint): boolean {
    return this.left < other.right && other.left < this.right && this.bottom < other.top && other.bottom < this.top;
  }

  /** Becomes the cells that the mesh may cover: all of them, where its bounds say little about its shape. */
  public enclose(mesh: AbstractMesh, grid: ShelterGrid): void {
    const { skeleton } = mesh;
    if (mesh.hasThinInstances || mesh.bakedVertexAnimationManager || (!skeleton && isReshaped(mesh))) {
      return this.set(0, grid.size);
    }
    const { minimum, maximum } = mesh.getBoundingInfo().boundingBox;
    const world = mesh.getWorldMatrix();
    this.clear();
    for (let corner = 0; corner < 8; corner++) {
      point.set(
        (corner & 1 ? maximum : minimum).x,
        (corner & 2 ? maximum : minimum).y,
        (corner & 4 ? maximum : minimum).z,
      );
      this.addPoint(Vector3.TransformCoordinatesToRef(point, world, point), grid, 1);
    }
    const reach = Math.max(this.right - this.left, this.top - this.bottom);
    for (let index = 0; skeleton && index < skeleton.bones.length; index++) {
      skeleton.bones[index].getFinalMatrix().getTranslationToRef(point);
      this.addPoint(Vector3.TransformCoordinatesToRef(point, world, point), grid, reach);
    }
    if (Number.isNaN(this.left + this.bottom)) this.set(0, grid.size);
  }

  private addPoint(at: Vector3, grid: ShelterGrid, margin: number): void {
    this.left = Math.min(this.left, Math.floor(grid.columnOf(at) - margin));
    this.bottom = Math.min(this.bottom, Math.floor(grid.rowOf(at) - margin));
    this.right = Math.max(this.right, Math.ceil(grid.columnOf(at) + margin));
    this.top = Math.max(this.top, Math.ceil(grid.rowOf(at) + margin));
  }
}

/** Whether the mesh may have left the bounds that it was made with. */
export function isReshaped(mesh: AbstractMesh): boolean {
  const source = sourceOf(mesh);
  return Boolean(source.morphTargetManager || source.getVertexBuffer(VertexBuffer.PositionKind)?.isUpdatable());
}

function mix(hash: number, value: number): number {
  float[0] = value;
  hash = Math.imul(hash ^ words[0], 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15) ^ words[1], 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >> 1;
}

function mixAll(hash: number, values: ArrayLike<number> | null | undefined): number {
  if (!values?.length) return hash;
  // A stride that is prime to 2 and 3 visits every component of vectors and matrices.
  const stride = 1 + 6 * Math.floor(values.length / MAX_HASHED);
  for (let index = 0; index < values.length; index += stride) {
    hash = mix(hash, values[index]);
  }
  return hash;
}

/** A small whole number that changes with anything that changes what a shelter map shows of the mesh. */
export function signatureOf(mesh: AbstractMesh): number {
  const source = sourceOf(mesh);
  const { skeleton, morphTargetManager: morphs, subMeshes } = source;
  let hash = mixAll(mix(shapeVersionOf(mesh), shapeVersionOf(source)), mesh.getWorldMatrix().m);
  hash = mix(hash, bufferVersionOf(source.getVertexBuffer(VertexBuffer.PositionKind)));
  if (mesh.hasThinInstances) hash = mix(mix(hash, source.thinInstanceCount), thinInstanceVersionOf(source));
  if (skeleton) {
    skeleton.prepare();
    hash = mixAll(hash, skeleton.getTransformMatrices(source));
  }
  for (let index = 0; morphs && index < morphs.numTargets; index++) {
    hash = mix(hash, morphs.getTarget(index).influence);
  }
  hash = mix(hash, source.bakedVertexAnimationManager?.time ?? 0);
  for (const subMesh of subMeshes) {
    hash = mix(hash, stopsRain(subMesh) ? subMesh.indexCount : -1);
    const cutout = cutoutOf(subMesh.getMaterial(), source);
    if (!cutout) continue;
    // So that `exposureAt` has its holes by the time that it is asked.
    fetchCutout(cutout, mesh.getScene());
    const { texture, cutoff } = cutout;
    hash = mixAll(
      mix(mix(mix(hash, texture.uniqueId), texture.coordinatesIndex), cutoff),
      texture.getTextureMatrix().m,
    );
  }
  return hash;
}
