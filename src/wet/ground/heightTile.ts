import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { FloatArray } from "@babylonjs/core/types.js";
import { thinInstanceMatricesOf } from "../../engine/meshes/meshState.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { triangleTreeOf } from "../../render/meshTrees.js";
import type { TriangleTree } from "../../render/triangleTree.js";
import { isOpenWater } from "../../weather/shelter/openWater.js";
import { isTerrain } from "./groundMeshes.js";

export const TILE_CELLS = 32;

/** In metres: a surface with less room over it than this is covered, and a thin one with more under it is a roof. */
const HEADROOM = 0.6;
const ROOF = { clearance: 2, thickness: 1.5 };

/** The ground on a square of cells that is fixed in the world. */
export interface IHeightTile {
  /** In metres. NaN where there is none. */
  readonly heights: Float32Array;
  readonly meshes: (AbstractMesh | undefined)[];
  /** 1 under a sea or a lake. */
  readonly submerged: Uint8Array;
}

interface ILayer {
  readonly height: number;
  readonly mesh: AbstractMesh;
}

const normalsOf = /* @__PURE__ */ new WeakMap<TriangleTree, FloatArray | null>();

/** Calls `add` for each cell whose middle lies under an upward face. `toTile` leads to cells across, and metres up. */
function rasterise(mesh: Mesh, { m }: Matrix, add: (cell: number, height: number) => void): void {
  const tree = triangleTreeOf(mesh);
  if (!tree) return;
  if (!normalsOf.has(tree)) normalsOf.set(tree, mesh.getVerticesData(VertexBuffer.NormalKind));
  const normals = normalsOf.get(tree);
  const along = (values: ArrayLike<number>, at: number, axis: number): number =>
    values[at] * m[axis] + values[at + 1] * m[4 + axis] + values[at + 2] * m[8 + axis];
  const overlaps = (boxes: Float32Array, at: number): boolean =>
    [0, 2].every((axis) => {
      let [low, high] = [m[12 + axis], m[12 + axis]];
      for (let part = 0; part < 3; part++) {
        const [first, second] = [boxes[at + part] * m[4 * part + axis], boxes[at + 3 + part] * m[4 * part + axis]];
        low += Math.min(first, second);
        high += Math.max(first, second);
      }
      return high >= 0 && low <= TILE_CELLS;
    });
  tree.visit(overlaps, (...corners) => {
    // Winding differs between files and handedness, so only the normals can tell a top from an underside.
    if (normals && along(normals, corners[0], 1) + along(normals, corners[1], 1) + along(normals, corners[2], 1) < 0)
      return;
    const [x, y, z] = [0, 1, 2].map((axis) => corners.map((at) => along(tree.positions, at, axis) + m[12 + axis]));
    const area = (x[1] - x[0]) * (z[2] - z[0]) - (x[2] - x[0]) * (z[1] - z[0]);
    const [left, bottom] = [x, z].map((values) => Math.max(0, Math.ceil(Math.min(...values) - 0.501)));
    const [right, top] = [x, z].map((values) => Math.min(TILE_CELLS - 1, Math.max(...values) - 0.499));
    for (let row = bottom; row <= top; row++) {
      for (let column = left; column <= right; column++) {
        const second = ((column + 0.5 - x[0]) * (z[2] - z[0]) - (x[2] - x[0]) * (row + 0.5 - z[0])) / area;
        const third = ((x[1] - x[0]) * (row + 0.5 - z[0]) - (column + 0.5 - x[0]) * (z[1] - z[0])) / area;
        if (Math.min(second, third, 1 - second - third) > -1e-4)
          add(row * TILE_CELLS + column, y[0] + second * (y[1] - y[0]) + third * (y[2] - y[0]));
      }
    }
  });
}

/** The lowest surface with room over it, or a terrain, a bridge or a terrace above that. Never a roof. */
function groundAmong(layers: ILayer[], meter: number): ILayer {
  return layers
    .sort((first, second) => first.height - second.height)
    .reduce((ground, layer) => {
      const gap = layer.height - ground.height;
      const isThin = 2 * layer.mesh.getBoundingInfo().boundingBox.extendSizeWorld.y < ROOF.thickness * meter;
      return gap < HEADROOM || (isTerrain(layer.mesh) && !(isThin && gap > ROOF.clearance)) ? layer : ground;
    });
}

/** Finds the ground among `meshes`, on the tile whose first cell lies that many cells of `cell` metres from the origin. */
export function buildTile(
  meshes: readonly AbstractMesh[],
  column: number,
  row: number,
  cell: number,
  meter: number,
): IHeightTile {
  const layers = Array.from({ length: TILE_CELLS ** 2 }, (): ILayer[] => []);
  const sea = new Float32Array(layers.length).fill(-Infinity);
  const across = 1 / (cell * meter);
  const worldToTile = Matrix.Scaling(across, 1 / meter, across).setTranslationFromFloats(-column, 0, -row);
  for (const mesh of meshes) {
    const { minimumWorld: low, maximumWorld: high } = mesh.getBoundingInfo().boundingBox;
    if (
      high.x * across < column ||
      low.x * across > column + TILE_CELLS ||
      high.z * across < row ||
      low.z * across > row + TILE_CELLS
    )
      continue;
    const source = sourceOf(mesh);
    const copies = thinInstanceMatricesOf(mesh);
    const toTile = mesh.getWorldMatrix().multiply(worldToTile);
    const add = isOpenWater(mesh)
      ? (at: number, height: number): number => (sea[at] = Math.max(sea[at], height))
      : (at: number, height: number): number => layers[at].push({ height, mesh });
    if (!copies) rasterise(source, toTile, add);
    for (let copy = 0; copies && copy < source.thinInstanceCount; copy++)
      rasterise(source, Matrix.FromArray(copies, 16 * copy).multiply(toTile), add);
  }
  const ground = layers.map((list) => (list.length > 1 ? groundAmong(list, meter) : list.at(0)));
  const heights = Float32Array.from(ground, (layer) => layer?.height ?? NaN);
  return {
    heights,
    meshes: ground.map((layer) => layer?.mesh),
    submerged: Uint8Array.from(heights, (height, at) => Number(sea[at] > height)),
  };
}
