import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";

/** Water does not lie on faces steeper than 50°. */
const MIN_UP = 0.64;

/** The meshes that stand for `host`: itself if it has geometry, or else all the meshes under it. */
export function groundMeshes(host: TransformNode): AbstractMesh[] {
  const hasGeometry = (mesh: AbstractMesh): boolean => mesh.getTotalVertices() > 0;
  return host instanceof AbstractMesh && hasGeometry(host) ? [host] : host.getChildMeshes().filter(hasGeometry);
}

/**
 * Visits the triangles of `host` that water could lie on and that come within `reach` of the origin along X and Z.
 * `fromWorld` leads to the space that they are given in. The vectors are reused.
 */
export function visitGroundTriangles(
  host: TransformNode,
  fromWorld: Matrix,
  reach: number,
  visit: (corners: readonly Vector3[]) => void,
): void {
  const corners = [new Vector3(), new Vector3(), new Vector3()];
  const [a, b, c] = corners;
  const [edge, normal] = [new Vector3(), new Vector3()];
  for (const mesh of groundMeshes(host)) {
    const matrix = mesh.computeWorldMatrix(true).multiply(fromWorld);
    const { centerWorld, radiusWorld } = mesh.getBoundingInfo().boundingSphere;
    const middle = Vector3.TransformCoordinates(centerWorld, fromWorld);
    // Of many tiles, only the near ones are read. The host's own bounds may be stale after it was reshaped.
    if (mesh !== host && Math.max(Math.abs(middle.x), Math.abs(middle.z)) > reach + radiusWorld) continue;
    const positions = mesh.getVerticesData(VertexBuffer.PositionKind) ?? [];
    const normals = mesh.getVerticesData(VertexBuffer.NormalKind);
    const indices = mesh.getIndices();
    const count = indices?.length || positions.length / 3;
    for (let first = 0; first + 2 < count; first += 3) {
      normal.setAll(0);
      for (let corner = 0; corner < 3; corner++) {
        const at = 3 * (indices?.[first + corner] ?? first + corner);
        const [x, y, z] = [positions[at], positions[at + 1], positions[at + 2]];
        Vector3.TransformCoordinatesFromFloatsToRef(x, y, z, matrix, corners[corner]);
        if (normals) normal.addInPlaceFromFloats(normals[at], normals[at + 1], normals[at + 2]);
      }
      if (Math.min(a.x, b.x, c.x) > reach || Math.max(a.x, b.x, c.x) < -reach) continue;
      if (Math.min(a.z, b.z, c.z) > reach || Math.max(a.z, b.z, c.z) < -reach) continue;
      // Winding differs between files and handedness, so only the normals can tell a top from an underside.
      if (Vector3.TransformNormalToRef(normal, matrix, normal).y < 0) continue;
      Vector3.CrossToRef(b.subtractToRef(a, edge), c.subtractToRef(a, normal), normal);
      if (Math.abs(normal.y) > MIN_UP * normal.length()) visit(corners);
    }
  }
}
