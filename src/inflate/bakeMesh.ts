import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { readDrawnGeometry } from "../deform/drawnShape.js";
import { fillModeOf, isStripOrFan } from "../deform/modelMeshes.js";
import { thinInstanceMatricesOf } from "../engine/meshes/meshState.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";

function transformed(data: Float32Array, size: number, matrix: Matrix, unit: boolean): Float32Array {
  const result = data.slice();
  const vector = new Vector3();
  for (let at = 0; at < data.length; at += size) {
    Vector3.TransformNormalToRef(vector.fromArray(data, at), matrix, vector);
    (unit ? vector.normalize() : vector).toArray(result, at);
    if (size === 4) result[at + 3] *= Math.sign(matrix.determinant());
  }
  return result;
}

function bakeAt(mesh: AbstractMesh, world: Matrix): Mesh {
  const source = sourceOf(mesh);
  const { positions, normals, attributes, indices, ranges } = readDrawnGeometry(mesh, world);
  const baked = new Mesh(`${mesh.name} baked`, mesh.getScene());
  baked.position = world.getTranslation();
  baked.setVerticesData(VertexBuffer.PositionKind, transformed(positions, 3, world, false));
  if (normals)
    baked.setVerticesData(VertexBuffer.NormalKind, transformed(normals, 3, Matrix.Invert(world).transpose(), true));
  for (const [kind, { data, size }] of attributes) {
    baked.setVerticesData(
      kind,
      kind === VertexBuffer.TangentKind ? transformed(data, size, world, true) : data.slice(),
      false,
      size,
    );
  }
  const mirrored = world.determinant() < 0;
  baked.setIndices(indices.map((index, at) => (mirrored ? indices[at + 2 - 2 * (at % 3)] : index)));
  baked.subMeshes = [];
  for (const { materialIndex, start, count } of ranges) SubMesh.CreateFromIndices(materialIndex, start, count, baked);
  // In this order, since setting the orientation afterwards would write to the shared material.
  baked.sideOrientation = source.sideOrientation;
  baked.material = source.material;
  baked.isVisible = mesh.isVisible;
  baked.receiveShadows = source.receiveShadows;
  baked.hasVertexAlpha = source.hasVertexAlpha;
  baked.useVertexColors = source.useVertexColors;
  if (isStripOrFan(fillModeOf(source.subMeshes[0])))
    baked.overrideRenderingFillMode = Constants.MATERIAL_TriangleFillMode;
  return baked;
}

/** Plain copies of a mesh as it is drawn now: one, or one for each thin instance. Their only transform is a position. */
export function bakeMesh(mesh: AbstractMesh): Mesh[] {
  const world = mesh.computeWorldMatrix(true);
  const thinMatrices = thinInstanceMatricesOf(mesh);
  if (!thinMatrices) return [bakeAt(mesh, world)];
  return Array.from({ length: (mesh as Mesh).thinInstanceCount }, (_, index) =>
    bakeAt(mesh, Matrix.FromArray(thinMatrices, index * 16).multiply(world)),
  );
}
