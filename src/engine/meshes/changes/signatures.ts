import type { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { ISeeThroughMaterial } from "../../materials/materialKinds.js";
import { bufferVersionOf, thinInstanceVersionOf } from "../bufferVersions.js";
import { shapeVersionOf } from "../shapeVersions.js";
import { sourceOf } from "../sourceMesh.js";

/** The bones of a longer skeleton are sampled. Only shards have so many, and they move together. */
const MAX_HASHED = 30_000;

const float = /* @__PURE__ */ new Float64Array(1);
const words = /* @__PURE__ */ new Int32Array(/* @__PURE__ */ (() => float.buffer)());

/** Works a value into a signature: a small whole number that changes with all that went into it. */
export function mix(hash: number, value: number): number {
  float[0] = value;
  hash = Math.imul(hash ^ words[0], 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15) ^ words[1], 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >> 1;
}

export function mixAll(hash: number, values: ArrayLike<number> | null | undefined): number {
  if (!values?.length) return hash;
  // A stride that is prime to 2 and 3 visits every component of vectors and matrices.
  const stride = 1 + 6 * Math.floor(values.length / MAX_HASHED);
  for (let index = 0; index < values.length; index += stride) hash = mix(hash, values[index]);
  return hash;
}

export function mixTexture(hash: number, texture: BaseTexture | null | undefined): number {
  if (!texture?.isReady()) return hash;
  const channels = Number(texture.hasAlpha) + 2 * Number(texture.getAlphaFromRGB);
  return mixAll(
    mix(mix(mix(hash, texture.uniqueId), texture.coordinatesIndex), channels),
    texture.getTextureMatrix().m,
  );
}

/** Whether the mesh's shape can change without a word from Babylon. */
export function isPliable(mesh: AbstractMesh): boolean {
  const source = sourceOf(mesh);
  const { skeleton, morphTargetManager, bakedVertexAnimationManager } = source;
  return (
    Boolean(skeleton || morphTargetManager || bakedVertexAnimationManager || mesh.hasThinInstances) ||
    source.getVertexBuffer(VertexBuffer.PositionKind)?.isUpdatable() === true
  );
}

/** Of the mesh's shape, in its own space. `poses` holds those of the skeletons that have been posed already. */
export function shapeSignatureOf(mesh: AbstractMesh, poses: Map<Skeleton, number>): number {
  const source = sourceOf(mesh);
  const { skeleton, morphTargetManager: morphs } = source;
  let hash = mix(shapeVersionOf(mesh), shapeVersionOf(source));
  hash = mix(hash, bufferVersionOf(source.getVertexBuffer(VertexBuffer.PositionKind)));
  hash = mix(mix(hash, source.geometry?.getIndexBuffer()?.uniqueId ?? -1), source.subMeshes?.length ?? 0);
  if (mesh.hasThinInstances) hash = mix(mix(hash, source.thinInstanceCount), thinInstanceVersionOf(source));
  if (skeleton && !poses.has(skeleton)) {
    skeleton.prepare(true);
    poses.set(skeleton, mixAll(0, skeleton.getTransformMatrices(source)));
  }
  if (skeleton) hash = mix(hash, poses.get(skeleton)!);
  for (let index = 0; morphs && index < morphs.numTargets; index++) hash = mix(hash, morphs.getTarget(index).influence);
  return mix(hash, source.bakedVertexAnimationManager?.time ?? 0);
}

/** Of where a material shows and where it is solid, but not of its colours. */
export function materialSignatureOf(material: ISeeThroughMaterial): number {
  const { subMaterials } = material as MultiMaterial;
  if (subMaterials) return subMaterials.reduce((hash, part) => mix(hash, part?.uniqueId ?? -1), 0);
  const isSeeThrough = material.needAlphaBlending() || material.needAlphaTesting();
  const isDrawn = !material.disableDepthWrite && !material.disableColorWrite && material.alpha > 0;
  let hash = Number(isDrawn) + 2 * material.alphaMode + 64 * (material.transparencyMode ?? 7);
  if (!isSeeThrough) return hash;
  hash = mix(mix(hash, Number(material.needAlphaBlending())), material.alphaCutOff ?? 0);
  return mixTexture(
    mixTexture(hash, material.getAlphaTestTexture()),
    material.opacityTexture ?? material.geometryOpacityTexture,
  );
}
