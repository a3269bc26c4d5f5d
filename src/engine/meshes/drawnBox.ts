import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { BoundingBox } from "@babylonjs/core/Culling/boundingBox.js";
import { extractMinAndMax } from "@babylonjs/core/Maths/math.functions.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { FloatArray } from "@babylonjs/core/types.js";
import { areThinInstancesKnown } from "./bufferVersions.js";
import { thinInstanceMatricesOf } from "./meshState.js";
import { shapeVersionOf } from "./shapeVersions.js";
import { sourceOf } from "./sourceMesh.js";

const [low, high, point] = /* @__PURE__ */ [0, 1, 2].map(() => new Vector3());
const box = /* @__PURE__ */ new BoundingBox(low, high);
/** For a morph target's positions, how far it moves any vertex along any axis. */
const reaches = /* @__PURE__ */ new WeakMap<FloatArray, number>();

function grow(margin: number): void {
  low.subtractFromFloatsToRef(margin, margin, margin, low);
  high.addInPlaceFromFloats(margin, margin, margin);
}

/** False once a part of the buffer has been sent straight to the GPU. */
function fitVertices(buffer: VertexBuffer, count: number): boolean {
  const data = buffer.getData();
  const stride = buffer.byteStride / 4;
  const isFloats = Array.isArray(data) || data instanceof Float32Array;
  if (!isFloats || buffer.byteOffset > 0 || data.length < stride * count) return false;
  const { minimum, maximum } = extractMinAndMax(data, 0, count, null, stride);
  low.copyFrom(minimum);
  high.copyFrom(maximum);
  return true;
}

function fitMorphs(source: Mesh): void {
  const morphs = source.morphTargetManager;
  for (let index = 0; morphs && index < morphs.numTargets; index++) {
    const target = morphs.getTarget(index);
    const moved = target.getPositions();
    if (!moved || target.influence === 0) continue;
    if (!reaches.has(moved)) {
      const rest = source.getVerticesData(VertexBuffer.PositionKind) ?? [];
      const reach = (moved as number[]).reduce((most, value, at) => Math.max(most, Math.abs(value - rest[at])), 0);
      reaches.set(moved, reach);
    }
    grow(Math.abs(target.influence) * reaches.get(moved)!);
  }
}

/** Any part of the mesh may lie about any bone. */
function fitBones({ skeleton }: Mesh): void {
  const { x, y, z } = high.subtractToRef(low, point);
  for (const bone of skeleton?.bones ?? []) {
    bone.getFinalMatrix().getTranslationToRef(point);
    low.minimizeInPlace(point);
    high.maximizeInPlace(point);
  }
  if (skeleton) grow(Math.max(x, y, z));
}

function fitCopies(m: Float32Array, count: number): void {
  const [{ x, y, z }, half] = [Vector3.Center(low, high), high.subtract(low).scaleInPlace(0.5)];
  const [least, most] = [
    [Infinity, Infinity, Infinity],
    [-Infinity, -Infinity, -Infinity],
  ];
  for (let axis = 0; axis < 3; axis++) {
    for (let at = axis; at < 16 * count; at += 16) {
      const middle = x * m[at] + y * m[at + 4] + z * m[at + 8] + m[at + 12];
      const reach = half.x * Math.abs(m[at]) + half.y * Math.abs(m[at + 4]) + half.z * Math.abs(m[at + 8]);
      least[axis] = Math.min(least[axis], middle - reach);
      most[axis] = Math.max(most[axis], middle + reach);
    }
  }
  low.fromArray(least);
  high.fromArray(most);
}

/**
 * A world box that holds all that is drawn of a mesh: its least X, Y and Z, then its greatest. Babylon's own does not follow
 * bones, morphs, updated vertices or thin instances. Null where only the GPU knows.
 */
export function drawnBoxOf(mesh: AbstractMesh): number[] | null {
  const source = sourceOf(mesh);
  const buffer = source.getVertexBuffer(VertexBuffer.PositionKind);
  if (!buffer || source.bakedVertexAnimationManager) return null;
  // Our own deformations keep the mesh's bounds around all of it.
  const isDeformed = shapeVersionOf(mesh) + shapeVersionOf(source) > 0;
  if (mesh.hasThinInstances && (isDeformed || !areThinInstancesKnown(source))) return null;
  const { minimum, maximum } = (mesh.hasThinInstances ? source.getRawBoundingInfo() : mesh.getBoundingInfo())
    .boundingBox;
  low.copyFrom(minimum);
  high.copyFrom(maximum);
  if (buffer.isUpdatable() && (isDeformed || !fitVertices(buffer, source.getTotalVertices()))) return null;
  fitMorphs(source);
  fitBones(source);
  if (mesh.hasThinInstances) fitCopies(thinInstanceMatricesOf(mesh)!, source.thinInstanceCount);
  box.reConstruct(low, high, mesh.getWorldMatrix());
  const sides = [...box.minimumWorld.asArray(), ...box.maximumWorld.asArray()];
  // Babylon's box stays inside out if its corners are no numbers.
  return sides.every(Number.isFinite) && sides[0] <= sides[3] ? sides : null;
}
