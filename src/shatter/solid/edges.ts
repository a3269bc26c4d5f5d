import { rootOf } from "./body.js";

// An edge of a triangle is numbered as the corner that it starts from.

function endOf(edge: number): number {
  return edge % 3 === 2 ? edge - 2 : edge + 1;
}

/** For each edge, the next one between the same two points, in a circle. Takes linear time. */
function linkEdges(corners: readonly number[], pointCount: number): Int32Array {
  const firstAt = new Int32Array(pointCount).fill(-1);
  const nextAt = new Int32Array(corners.length);
  for (let edge = 0; edge < corners.length; edge++) {
    const low = Math.min(corners[edge], corners[endOf(edge)]);
    nextAt[edge] = firstAt[low];
    firstAt[low] = edge;
  }
  const links = new Int32Array(corners.length);
  const seenFrom = new Int32Array(pointCount).fill(-1);
  const seenEdge = new Int32Array(pointCount);
  for (let low = 0; low < pointCount; low++) {
    for (let edge = firstAt[low]; edge >= 0; edge = nextAt[edge]) {
      const high = corners[edge] + corners[endOf(edge)] - low;
      if (seenFrom[high] === low) {
        links[edge] = links[seenEdge[high]];
        links[seenEdge[high]] = edge;
      } else {
        seenFrom[high] = low;
        seenEdge[high] = links[edge] = edge;
      }
    }
  }
  return links;
}

/**
 * Visits each line along which the triangles of some groups do not pair up, with how many more edges of each group
 * run from `from` to `to` than back.
 */
function visitUnpaired(
  corners: readonly number[],
  links: Int32Array,
  groups: ArrayLike<number>,
  directionOf: (edge: number) => number,
  visit: (from: number, to: number, excess: [group: number, count: number][]) => void,
): void {
  const done = new Uint8Array(corners.length);
  const groupOf = (edge: number): number => groups[(edge / 3) | 0];
  for (let first = 0; first < corners.length; first++) {
    if (done[first]) continue;
    const twin = links[first];
    done[twin] = 1;
    if (links[twin] === first && groupOf(twin) === groupOf(first) && directionOf(twin) !== directionOf(first)) continue;
    const counts = new Map<number, number>();
    let edge = first;
    do {
      done[edge] = 1;
      counts.set(groupOf(edge), (counts.get(groupOf(edge)) ?? 0) + directionOf(edge));
      edge = links[edge];
    } while (edge !== first);
    const [a, b] = [corners[first], corners[endOf(first)]];
    visit(
      Math.min(a, b),
      Math.max(a, b),
      [...counts].filter(([, count]) => count !== 0),
    );
  }
}

/** By shell, the edges that would close its holes, as pairs of points. */
export function findRims(corners: number[], shells: readonly number[], pointCount: number): Map<number, number[]> {
  const rims = new Map<number, number[]>();
  const directionOf = (edge: number): number => (corners[edge] < corners[endOf(edge)] ? 1 : -1);
  visitUnpaired(corners, linkEdges(corners, pointCount), shells, directionOf, (from, to, excess) => {
    for (const [shell, count] of excess) {
      const rim = rims.get(shell) ?? rims.set(shell, []).get(shell)!;
      for (let left = Math.abs(count); left > 0; left--) rim.push(count > 0 ? to : from, count > 0 ? from : to);
    }
  });
  return rims;
}

export function turnOver(corners: number[], triangle: number): void {
  const second = corners[triangle * 3 + 1];
  corners[triangle * 3 + 1] = corners[triangle * 3 + 2];
  corners[triangle * 3 + 2] = second;
}

/**
 * Numbers the surfaces that triangles form, and turns over those that are wound against most of theirs. Closed parts
 * that only touch, in a point or along an edge, stay apart.
 */
export function findShells(corners: number[], pointCount: number): number[] {
  const links = linkEdges(corners, pointCount);
  const count = corners.length / 3;
  const patches = new Int32Array(count).fill(-1);
  const turned = new Uint8Array(count);
  const queue = new Int32Array(count);
  let patchCount = 0;
  for (let seed = 0; seed < count; seed++) {
    if (patches[seed] >= 0) continue;
    patches[(queue[0] = seed)] = patchCount;
    let [length, turnedCount] = [1, 0];
    for (let at = 0; at < length; at++) {
      const triangle = queue[at];
      turnedCount += turned[triangle];
      for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++) {
        const twin = links[edge];
        const neighbour = (twin / 3) | 0;
        if (links[twin] !== edge || patches[neighbour] >= 0) continue;
        patches[(queue[length++] = neighbour)] = patchCount;
        turned[neighbour] = turned[triangle] ^ Number(corners[twin] === corners[edge]);
      }
    }
    for (let at = 0; turnedCount * 2 > length && at < length; at++) turned[queue[at]] ^= 1;
    patchCount++;
  }
  const parents = new Int32Array(patchCount).map((_, patch) => patch);
  const directionOf = (edge: number): number =>
    corners[edge] < corners[endOf(edge)] === !turned[(edge / 3) | 0] ? 1 : -1;
  visitUnpaired(corners, links, patches, directionOf, (_from, _to, excess) => {
    for (const [patch] of excess) parents[rootOf(parents, patch)] = rootOf(parents, excess[0][0]);
  });
  const numbers = new Int32Array(patchCount).fill(-1);
  const shells = [];
  for (let triangle = 0, shellCount = 0; triangle < count; triangle++) {
    if (turned[triangle]) turnOver(corners, triangle);
    const root = rootOf(parents, patches[triangle]);
    shells.push(numbers[root] < 0 ? (numbers[root] = shellCount++) : numbers[root]);
  }
  return shells;
}
