import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { rootOf, type Faces } from "./body.js";

/** One closed, connected solid. */
export interface IChunk {
  faces: Faces;
  /** Each of its points once. */
  readonly members: number[];
  volume: number;
  /** Of mass. */
  centre: Vector3;
}

/** A crumb with less than this share of the mean chunk's volume is too small to see, or to give to a physics engine. */
const CRUMB = 1e-8;

/** Parts the faces in each cell into chunks: a cell may hold a piece of each of a statue's legs. */
export function findChunks(points: number[], cells: readonly Faces[]): IChunk[] {
  const parents = new Int32Array(points.length / 3);
  const lastCell = new Int32Array(parents.length).fill(-1);
  const chunks = cells.flatMap((faces, cell) => {
    const members: number[] = [];
    const count = connect(faces, cell, parents, lastCell, members);
    if (count < 2) return count > 0 ? [weigh(points, faces, members)] : [];
    const parts = new Map<number, [faces: Faces, members: number[]]>();
    for (const point of members) if (parents[point] === point) parts.set(point, [[], []]);
    for (const point of members) parts.get(rootOf(parents, point))![1].push(point);
    for (let at = 0; at < faces.length; at += 2 + faces[at + 1]) {
      const [own] = parts.get(rootOf(parents, faces[at + 2]))!;
      for (let index = at; index < at + 2 + faces[at + 1]; index++) own.push(faces[index]);
    }
    const [largest, ...others] = [...parts.values()]
      .map((part) => weigh(points, ...part))
      .sort((a, b) => b.volume - a.volume);
    // A cavity has a negative volume, and belongs to the chunk around it.
    const hollow = largest.faces.concat(...others.map((other) => (other.volume < 0 ? other.faces : [])));
    return [weigh(points, hollow, largest.members), ...others];
  });
  const least = (CRUMB * chunks.reduce((sum, { volume }) => sum + Math.abs(volume), 0)) / chunks.length;
  return chunks.filter(({ volume }) => volume > least);
}

/** Joins the points of each face in `parents`, lists them in `members`, and counts the sets that they form. */
function connect(faces: Faces, cell: number, parents: Int32Array, lastCell: Int32Array, members: number[]): number {
  let count = 0;
  for (let at = 0; at < faces.length; at += 2 + faces[at + 1]) {
    let root = -1;
    for (let corner = at + 2, end = corner + faces[at + 1]; corner < end; corner++) {
      const point = faces[corner];
      if (lastCell[point] !== cell) {
        lastCell[point] = cell;
        members.push((parents[point] = point));
        count++;
      }
      const own = rootOf(parents, point);
      if (root < 0 || own === root) {
        root = own;
        continue;
      }
      // The lower number stays the root, which keeps the trees flat.
      parents[Math.max(own, root)] = Math.min(own, root);
      root = Math.min(own, root);
      count--;
    }
  }
  return count;
}

function weigh(points: number[], faces: Faces, members: number[]): IChunk {
  const apex = Vector3.FromArray(points, members[0] * 3);
  const { x, y, z } = apex;
  let volume = 0;
  let sumX = 0;
  let sumY = 0;
  let sumZ = 0;
  for (let at = 0; at < faces.length; at += 2 + faces[at + 1]) {
    const aX = points[faces[at + 2] * 3] - x;
    const aY = points[faces[at + 2] * 3 + 1] - y;
    const aZ = points[faces[at + 2] * 3 + 2] - z;
    for (let corner = at + 4; corner < at + 2 + faces[at + 1]; corner++) {
      const b = faces[corner - 1] * 3;
      const c = faces[corner] * 3;
      const bX = points[b] - x;
      const bY = points[b + 1] - y;
      const bZ = points[b + 2] - z;
      const cX = points[c] - x;
      const cY = points[c + 1] - y;
      const cZ = points[c + 2] - z;
      const part = (aX * (bY * cZ - bZ * cY) + aY * (bZ * cX - bX * cZ) + aZ * (bX * cY - bY * cX)) / 6;
      volume += part;
      sumX += part * (aX + bX + cX);
      sumY += part * (aY + bY + cY);
      sumZ += part * (aZ + bZ + cZ);
    }
  }
  const centre = new Vector3(sumX, sumY, sumZ).scaleInPlace(0.25 / (volume || 1)).addInPlace(apex);
  return { faces, members, volume, centre };
}
