import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { currentTreeOf } from "../../render/meshTrees.js";
import { vertexDataOf } from "../../render/restingPositions.js";
import { edgeOf } from "../../render/triangleTree.js";

/** Water does not lie on faces steeper than 50°. */
const MIN_UP = 0.64;

/** The meshes that stand for `host`: itself if it has geometry, or else all the meshes under it. */
export function groundMeshes(host: TransformNode): AbstractMesh[] {
  const hasGeometry = (mesh: AbstractMesh): boolean => mesh.getTotalVertices() > 0;
  return host instanceof AbstractMesh && hasGeometry(host) ? [host] : host.getChildMeshes().filter(hasGeometry);
}

/** Twice the area, seen from above, of the triangle whose corners start at `a`, `b` and `c`. It is 0 if that is too steep. */
export function levelAreaOf(p: ArrayLike<number>, a: number, b: number, c: number): number {
  const x1 = p[b] - p[a];
  const y1 = p[b + 1] - p[a + 1];
  const z1 = p[b + 2] - p[a + 2];
  const x2 = p[c] - p[a];
  const y2 = p[c + 1] - p[a + 1];
  const z2 = p[c + 2] - p[a + 2];
  const x = y1 * z2 - z1 * y2;
  const y = z1 * x2 - x1 * z2;
  const z = x1 * y2 - y1 * x2;
  return y * y > MIN_UP * MIN_UP * (x * x + y * y + z * z) ? Math.abs(y) : 0;
}

/** Winding differs between files and handedness, so only the normals can tell a top from an underside. */
export function isUnderside(
  n: ArrayLike<number> | null,
  m: ArrayLike<number>,
  a: number,
  b: number,
  c: number,
): boolean {
  if (!n) return false;
  return (
    (n[a] + n[b] + n[c]) * m[1] + (n[a + 1] + n[b + 1] + n[c + 1]) * m[5] + (n[a + 2] + n[b + 2] + n[c + 2]) * m[9] < 0
  );
}

/**
 * Visits the triangles of `host` that water could lie on and that come near to within `reach` of the origin along X and
 * Z. `fromWorld` leads to the space that they are given in. `uvs` holds the six texture coordinates of
 * the corners, or zeros. Both arrays are reused.
 */
export function visitGroundTriangles(
  host: TransformNode,
  fromWorld: Matrix,
  reach: number,
  visit: (corners: readonly Vector3[], mesh: AbstractMesh, uvs: readonly number[]) => void,
): void {
  const corners = [new Vector3(), new Vector3(), new Vector3()];
  const placed = new Array<number>(9);
  const uvs = new Array<number>(6);
  for (const mesh of groundMeshes(host)) {
    const matrix = mesh.computeWorldMatrix(true).multiply(fromWorld);
    const { centerWorld, radiusWorld } = mesh.getBoundingInfo().boundingSphere;
    const middle = Vector3.TransformCoordinates(centerWorld, fromWorld);
    // Of many tiles, only the near ones are read. The host's own bounds may be stale after it was reshaped.
    if (mesh !== host && Math.max(Math.abs(middle.x), Math.abs(middle.z)) > reach + radiusWorld) continue;
    const tree = currentTreeOf(sourceOf(mesh));
    const normals = vertexDataOf(sourceOf(mesh), VertexBuffer.NormalKind);
    const meshUvs = vertexDataOf(sourceOf(mesh), VertexBuffer.UVKind);
    const { m } = matrix;
    const spans = (boxes: Float32Array, at: number, axis: number): boolean =>
      edgeOf(boxes, at, m, axis, -1) <= reach && edgeOf(boxes, at, m, axis, 1) >= -reach;
    tree?.visit(
      (boxes, at) => spans(boxes, at, 0) && spans(boxes, at, 2),
      (a, b, c) => {
        [a, b, c].forEach((at, corner) => {
          Vector3.FromArrayToRef(tree.positions, at, corners[corner]);
          Vector3.TransformCoordinatesToRef(corners[corner], matrix, corners[corner]).toArray(placed, 3 * corner);
          for (let axis = 0; axis < 2; axis++) uvs[2 * corner + axis] = meshUvs?.[(2 * at) / 3 + axis] ?? 0;
        });
        if (!isUnderside(normals, m, a, b, c) && levelAreaOf(placed, 0, 3, 6) > 0) visit(corners, mesh, uvs);
      },
    );
  }
}
