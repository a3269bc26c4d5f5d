import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";

const SEGMENTS = 72;

/**
 * Gives a mesh `parts` surfaces, each of `rings` joined circles. `position` is asked for each vertex in turn, with its
 * place on the unit circle and how far round that is, from 0 to 1.
 */
export function applyRings(
  mesh: Mesh,
  parts: number,
  rings: number,
  position: (part: number, ring: number, x: number, y: number, round: number) => number[],
): void {
  const positions: number[] = [];
  const indices: number[] = [];
  for (let circle = 0; circle < parts * rings; circle++) {
    for (let segment = 0; segment <= SEGMENTS; segment++) {
      const here = positions.length / 3;
      const below = here - SEGMENTS - 1;
      if (circle % rings > 0 && segment > 0) indices.push(below - 1, below, here, below - 1, here, here - 1);
      const angle = (2 * Math.PI * (segment % SEGMENTS)) / SEGMENTS;
      const part = Math.floor(circle / rings);
      positions.push(...position(part, circle % rings, Math.cos(angle), Math.sin(angle), segment / SEGMENTS));
    }
  }
  mesh.setVerticesData(VertexBuffer.PositionKind, positions);
  mesh.setIndices(indices);
}
