import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { currentTreeOf } from "../../render/meshTrees.js";
import { vertexDataOf } from "../../render/restingPositions.js";
import { ROOT_BOX, TriangleTree } from "../../render/triangleTree.js";
import { groundMeshes, isUnderside, levelAreaOf } from "./groundTriangles.js";
import { heightOn, nearerHeight } from "./surface.js";

/** One mesh of the ground. */
interface IPart {
  /** In the world. */
  readonly tree: TriangleTree;
  /** For each triangle, the area that water could lie on, up to and with it. */
  readonly areas: Float64Array;
}

function treeInWorld(tree: TriangleTree, m: ArrayLike<number>): TriangleTree {
  const { positions: p } = tree;
  const world = new Float64Array(p.length);
  for (let at = 0; at < p.length; at += 3) {
    for (let axis = 0; axis < 3; axis++)
      world[at + axis] = p[at] * m[axis] + p[at + 1] * m[4 + axis] + p[at + 2] * m[8 + axis] + m[12 + axis];
  }
  return new TriangleTree(world, tree.indices, tree.stride, tree.order);
}

function partOf(mesh: AbstractMesh): IPart[] {
  const own = currentTreeOf(sourceOf(mesh));
  if (!own?.order.length) return [];
  const world = mesh.computeWorldMatrix(true);
  const { m } = world;
  const tree = world.isIdentity() ? own : treeInWorld(own, m);
  const normals = vertexDataOf(sourceOf(mesh), VertexBuffer.NormalKind);
  const areas = new Float64Array(tree.order.length);
  for (let triangle = 0, total = 0; triangle < areas.length; triangle++) {
    const a = tree.vertexAt(triangle * tree.stride);
    const b = tree.vertexAt(triangle * tree.stride + 1);
    const c = tree.vertexAt(triangle * tree.stride + 2);
    areas[triangle] = total += isUnderside(normals, m, a, b, c) ? 0 : levelAreaOf(tree.positions, a, b, c);
  }
  return areas.at(-1)! > 0 ? [{ tree, areas }] : [];
}

/** The first place in a rising list that reaches `value`. */
function placeIn(totals: ArrayLike<number>, value: number): number {
  let [low, high] = [0, totals.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (totals[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The faces of a host that water could lie on, in the world. */
export class LevelGround {
  private readonly parts: IPart[];
  private readonly totals: number[];

  public constructor(host: TransformNode) {
    let total = 0;
    this.parts = groundMeshes(host).flatMap(partOf);
    this.totals = this.parts.map(({ areas }) => (total += areas.at(-1)!));
  }

  public get isEmpty(): boolean {
    return this.parts.length === 0;
  }

  /** A point of it, picked evenly by area. */
  public pick(random: () => number): Vector3 {
    const { totals } = this;
    const target = random() * totals.at(-1)!;
    const part = placeIn(totals, target);
    const { tree, areas } = this.parts[part];
    const first = tree.stride * placeIn(areas, target - (totals[part - 1] ?? 0));
    const [a, b, c] = [0, 1, 2].map((corner) => Vector3.FromArray(tree.positions, tree.vertexAt(first + corner)));
    return Vector3.Lerp(a, Vector3.Lerp(b, c, random()), Math.sqrt(random()));
  }

  /** How far the nearest storey lies above `centre`, at `count` points on a circle about it. NaN where there is none. */
  public risesAround({ x, y, z }: Vector3, radius: number, count: number): number[] {
    const near = this.parts.filter(({ tree }) => isWithin(tree, x, z, radius));
    return Array.from({ length: count }, (_, step) => {
      const angle = (2 * Math.PI * step) / count;
      return heightAt(near, x + Math.cos(angle) * radius, z + Math.sin(angle) * radius, y) - y;
    });
  }
}

function isWithin({ boxes }: TriangleTree, x: number, z: number, reach: number): boolean {
  return (
    Math.max(boxes[ROOT_BOX] - x, x - boxes[ROOT_BOX + 3], boxes[ROOT_BOX + 2] - z, z - boxes[ROOT_BOX + 5]) <= reach
  );
}

function heightAt(parts: readonly IPart[], x: number, z: number, near: number): number {
  let best = NaN;
  for (const { tree, areas } of parts) {
    tree.searchColumn(x, z, (corner) => {
      const height = heightOn(
        tree.positions,
        tree.vertexAt(corner),
        tree.vertexAt(corner + 1),
        tree.vertexAt(corner + 2),
        x,
        z,
      );
      const triangle = corner / tree.stride;
      if (!Number.isNaN(height) && areas[triangle] > (areas[triangle - 1] ?? 0))
        best = nearerHeight(best, height, near);
    });
  }
  return best;
}
