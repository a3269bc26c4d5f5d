import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { sum } from "../core/math.js";
import { checkTriangleCount, MAX_TRIANGLES, triangleCountOf } from "../deform/modelMeshes.js";
import { worldMatrixNow } from "../engine/meshes/meshState.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";
import {
  axisLengthsOf,
  cutIntoCells,
  cutIntoTriangles,
  estimateShards,
  estimateTriangles,
  measureWork,
  roundScale,
  type IWork,
  type Triple,
} from "./cutting/cut.js";
import { checkShardSize, countText, MAX_CELL_SHARDS } from "./cutting/limits.js";
import { contentKey, copiesOf, fixedShapeKey, readShape, type IShape } from "./cutting/shape.js";
import { skinShards } from "./cutting/shards.js";
import { keySpeller } from "./keySpeller.js";
import { ShardSet, shardSetsOf } from "./shardSet.js";
import { bonesPerPageOf } from "./drawing/shardSkeleton.js";

/** Throws where meshes have too many triangles between them, counting every instance. */
export function checkDrawnTriangles(owner: string, meshes: readonly AbstractMesh[]): void {
  const countOf = (mesh: AbstractMesh): number => copiesOf(mesh) * sum(sourceOf(mesh).subMeshes.map(triangleCountOf));
  checkTriangleCount(owner, sum(meshes.map(countOf)));
}

/** `drawn` has an entry for each mesh, and meshes that share their shards share it. */
function checkWork(owner: string, drawn: IWork[], knownTriangles: number, size: number, units: number): void {
  const shardsAt = (tried: number): number => sum([...new Set(drawn)].map((work) => estimateShards(work, tried)));
  const trianglesAt = (tried: number): number =>
    knownTriangles + sum(drawn.map((work) => estimateTriangles(work, tried)));
  const fits = (tried: number): boolean => shardsAt(tried) <= MAX_CELL_SHARDS && trianglesAt(tried) <= MAX_TRIANGLES;
  const excess = (): string =>
    `about ${countText(shardsAt(size))} shards and ${countText(trianglesAt(size))} triangles, ` +
    `and the limits are ${countText(MAX_CELL_SHARDS)} and ${countText(MAX_TRIANGLES)}`;
  checkShardSize(owner, size, units, fits, excess);
}

function cutScaleOf(lengths: Triple, size: number): Triple {
  const unit = size || Math.max(lengths[0], lengths[1], lengths[2]);
  return [roundScale(lengths[0] / unit), roundScale(lengths[1] / unit), roundScale(lengths[2] / unit)];
}

const spellKey = /* @__PURE__ */ keySpeller();

function keyOf(shapeKey: string, scale: Triple, size: number): string {
  return spellKey([shapeKey, scale[0], scale[1], scale[2], size > 0]);
}

/** As `holdShards` for one mesh, if a copy of it has been cut, and so has passed all checks. */
export function holdKnownShards(mesh: AbstractMesh, size: number): ShardSet | undefined {
  const fixedKey = fixedShapeKey(mesh);
  if (!fixedKey) return undefined;
  const scale = cutScaleOf(axisLengthsOf(worldMatrixNow(mesh)), size);
  return shardSetsOf(mesh.getScene())
    .get(keyOf(fixedKey, scale, size))
    ?.hold();
}

/**
 * The shards of each mesh as it is drawn now, to be released by the caller. `size` is in scene units, or 0 for single
 * triangles. Throws, before anything is cut if it can, where there would be too many shards or triangles.
 */
export function holdShards(owner: string, meshes: readonly AbstractMesh[], size: number, units: number): ShardSet[] {
  const blamed = size > 0 ? `${owner}, at this shardSize` : owner;
  const shapes = new Map<string, { shape: IShape; work: IWork | null }>();
  let knownTriangles = 0;
  const keys = meshes.map((mesh) => {
    const lengths = axisLengthsOf(mesh.computeWorldMatrix(true));
    const scale = cutScaleOf(lengths, size);
    const fixedKey = fixedShapeKey(mesh);
    let shape = fixedKey ? null : readShape(mesh, scale);
    const key = keyOf(fixedKey ?? contentKey(shape!), scale, size);
    const known = shardSetsOf(mesh.getScene()).get(key);
    if (!known && !shapes.has(key)) {
      shape ??= readShape(mesh, scale);
      // In scene units: in shard sizes, an absurd size would overflow.
      shapes.set(key, { shape, work: size > 0 ? measureWork({ ...shape, scale: lengths }) : null });
    }
    knownTriangles += known?.shards.triangleCount ?? 0;
    return key;
  });
  const drawn = keys.flatMap((key) => shapes.get(key)?.work ?? []);
  if (drawn.length > 0) checkWork(owner, drawn, knownTriangles, size, units);

  const held: ShardSet[] = [];
  let triangles = 0;
  try {
    keys.forEach((key, index) => {
      const scene = meshes[index].getScene();
      let set = shardSetsOf(scene).get(key);
      if (!set) {
        const { shape } = shapes.get(key)!;
        const cut =
          size > 0
            ? cutIntoCells(shape, (made) => checkTriangleCount(blamed, triangles + made))
            : cutIntoTriangles(shape);
        set = new ShardSet(scene, key, skinShards(shape, cut, size > 0 ? 2 : 1, bonesPerPageOf(scene)));
      }
      held.push(set.hold());
      checkTriangleCount(blamed, (triangles += set.shards.triangleCount));
    });
  } catch (error) {
    for (const set of held) set.release();
    throw error;
  }
  return held;
}
