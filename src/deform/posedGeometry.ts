import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { MorphTarget } from "@babylonjs/core/Morph/morphTarget.js";
import type { FloatArray } from "@babylonjs/core/types.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";
import { readGeometry, type IMeshGeometry } from "./meshGeometry.js";

const BONE_KINDS = [
  ["matricesIndices", "matricesWeights"],
  ["matricesIndicesExtra", "matricesWeightsExtra"],
];

/** Adds values for the vertices that a geometry has beyond its mesh's own. */
export type Extender = (data: Float32Array, size: number) => Float32Array;

/** A copy of `rest` with the mesh's morph targets blended in. */
function blendMorphs(
  mesh: AbstractMesh,
  rest: Float32Array,
  size: number,
  dataOf: (target: MorphTarget) => FloatArray | null,
  extend?: Extender,
): Float32Array {
  const result = rest.slice();
  const manager = sourceOf(mesh).morphTargetManager;
  for (let index = 0; manager && index < manager.numTargets; index++) {
    const { influence } = manager.getTarget(index);
    const own = influence === 0 ? null : dataOf(manager.getTarget(index));
    // A target's tangents have no fourth number.
    const targetSize = (own?.length ?? 0) / mesh.getTotalVertices();
    if (!own || !Number.isInteger(targetSize)) continue;
    const data = extend?.(new Float32Array(own), targetSize) ?? own;
    for (let vertex = 0; vertex < rest.length / size; vertex++) {
      for (let axis = 0; axis < Math.min(size, targetSize); axis++) {
        const at = vertex * size + axis;
        result[at] += (data[vertex * targetSize + axis] - rest[at]) * influence;
      }
    }
  }
  return result;
}

/** Gives each vertex's blend of bone matrices, in one matrix that it reuses. Null if the mesh is not skinned. */
export function skinOf(mesh: AbstractMesh, geometry: IMeshGeometry): ((vertex: number) => Matrix) | null {
  const source = sourceOf(mesh);
  const sets = BONE_KINDS.map((kinds) => kinds.map((kind) => geometry.attributes.get(kind)?.data));
  // Skinning on the CPU has already moved the vertices.
  if (!source.skeleton || !source.computeBonesUsingShaders || !sets[0][0] || !sets[0][1]) return null;
  source.skeleton.prepare(true);
  const bones = source.skeleton.getTransformMatrices(source);
  const sum = new Float32Array(16);
  const matrix = new Matrix();
  return (vertex) => {
    sum.fill(0);
    for (const [indices, weights] of sets) {
      for (let at = vertex * 4; indices && weights && at < vertex * 4 + 4; at++) {
        for (let cell = 0; weights[at] > 0 && cell < 16; cell++)
          sum[cell] += bones[indices[at] * 16 + cell] * weights[at];
      }
    }
    // The GPU divides by the sum of the weights, which not every file has made 1.
    Matrix.FromFloat32ArrayToRefScaled(sum, 0, 1 / (sum[15] || 1), matrix);
    return matrix;
  };
}

/** The mesh in the pose that its morph targets and bones give it now: in its local space, with no bone attributes. */
export function readPosedGeometry(mesh: AbstractMesh, rest = readGeometry(mesh), extend?: Extender): IMeshGeometry {
  const positions = blendMorphs(mesh, rest.positions, 3, (target) => target.getPositions(), extend);
  const normals = rest.normals && blendMorphs(mesh, rest.normals, 3, (target) => target.getNormals(), extend);
  const attributes = new Map(rest.attributes);
  const morphed: [string, (target: MorphTarget) => FloatArray | null][] = [
    [VertexBuffer.TangentKind, (target) => target.getTangents()],
    [VertexBuffer.UVKind, (target) => target.getUVs()],
    [VertexBuffer.UV2Kind, (target) => target.getUV2s()],
    [VertexBuffer.ColorKind, (target) => target.getColors()],
  ];
  for (const [kind, dataOf] of morphed) {
    const { data, size = 0 } = attributes.get(kind) ?? {};
    if (data) attributes.set(kind, { data: blendMorphs(mesh, data, size, dataOf, extend), size });
  }
  for (const kind of BONE_KINDS.flat()) attributes.delete(kind);

  const skin = skinOf(mesh, rest);
  const tangents = attributes.get(VertexBuffer.TangentKind);
  const vector = new Vector3();
  const turn = (data: Float32Array, at: number, matrix: Matrix): void => {
    Vector3.TransformNormalToRef(vector.fromArray(data, at), matrix, vector).normalize().toArray(data, at);
  };
  for (let vertex = 0; skin && vertex < positions.length / 3; vertex++) {
    const matrix = skin(vertex);
    Vector3.TransformCoordinatesToRef(vector.fromArray(positions, vertex * 3), matrix, vector);
    vector.toArray(positions, vertex * 3);
    if (normals) turn(normals, vertex * 3, matrix);
    if (tangents) turn(tangents.data, vertex * tangents.size, matrix);
  }
  return { ...rest, positions, normals, attributes };
}
