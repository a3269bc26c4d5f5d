import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Node } from "@babylonjs/core/node.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";
import { isEffectMesh } from "../render/effectMesh.js";

export const MAX_TRIANGLES = 2_000_000;

/** Changes whenever the mesh is given other vertices. */
export function positionsOf(mesh: AbstractMesh): object | null {
  return sourceOf(mesh).geometry?.getVertexBuffer(VertexBuffer.PositionKind) ?? null;
}

export function fillModeOf(subMesh: SubMesh): number {
  return subMesh.getRenderingMesh().overrideRenderingFillMode ?? subMesh.getMaterial(false)?.fillMode ?? 0;
}

export function isStripOrFan(fillMode: number): boolean {
  return fillMode >= Constants.MATERIAL_TriangleStripDrawMode;
}

/** How many triangles a submesh draws: 0 for points and lines. */
export function triangleCountOf(subMesh: SubMesh): number {
  const fillMode = fillModeOf(subMesh);
  const corners = subMesh.getRenderingMesh().isUnIndexed ? subMesh.verticesCount : subMesh.indexCount;
  if (isStripOrFan(fillMode)) return Math.max(0, corners - 2);
  return fillMode <= Constants.MATERIAL_WireFrameFillMode ? Math.floor(corners / 3) : 0;
}

function countTriangles(mesh: Mesh): number {
  if (/Line|GaussianSplatting/.test(mesh.getClassName())) return 0;
  if (!mesh.getVertexBuffer(VertexBuffer.PositionKind)?.getData()) return 0;
  return (mesh.subMeshes ?? []).reduce((sum, subMesh) => sum + triangleCountOf(subMesh), 0);
}

export function checkTriangleCount(owner: string, triangles: number): void {
  if (triangles <= MAX_TRIANGLES) return;
  const [given, limit] = [triangles, MAX_TRIANGLES].map((count) => Math.round(count).toLocaleString("en-US"));
  throw new RangeError(`${owner}: ${given} triangles are over the limit of ${limit}. Use a simpler model.`);
}

/**
 * The meshes and instances of a model that have triangles. Warns of each that has something else, and throws if their
 * geometries have more than `MAX_TRIANGLES` between them.
 */
export function listModelMeshes(root: Node, owner: string, warn: (message: string) => void): AbstractMesh[] {
  const all = [...(root instanceof AbstractMesh ? [root] : []), ...root.getChildMeshes()];
  const drawn = all.filter((mesh) => mesh.getTotalVertices() > 0 && !isEffectMesh(mesh));
  const meshes = drawn.filter((mesh) => countTriangles(sourceOf(mesh)) > 0);
  const geometries = new Map(meshes.map(sourceOf).map((source) => [source.geometry, countTriangles(source)]));
  checkTriangleCount(
    owner,
    [...geometries.values()].reduce((sum, count) => sum + count, 0),
  );
  const served = new Set(meshes);
  for (const mesh of drawn) {
    if (!served.has(mesh)) warn(`"${mesh.name}" has no triangles and is skipped. Use tubes for lines and points.`);
  }
  if (drawn.length === 0) warn(`"${root.name}" has no geometry. Attach to a mesh, or to a node above some.`);
  return meshes;
}
