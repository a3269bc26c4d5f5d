import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { checkTriangleCount, triangleCountOf } from "../deform/modelMeshes.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";
import { cutIntoCells, cutIntoTriangles, estimateTriangles, type Triple } from "./cutting/cut.js";
import { contentKey, copiesOf, fixedShapeKey, readShape, type IShape } from "./cutting/shape.js";
import { ShardSet, shardSetsOf } from "./shardSet.js";

export function axisLengthsOf({ m }: Matrix): Triple {
  return [0, 4, 8].map((at) => Vector3.FromArray(m, at).length()) as unknown as Triple;
}

/** The mesh's scale in shard sizes, rounded by up to 4% so that meshes of about one scale share their shards. */
function cuttingScaleOf(mesh: AbstractMesh, size: number): Triple {
  const lengths = axisLengthsOf(mesh.computeWorldMatrix(true));
  const unit = size || Math.max(...lengths);
  return lengths.map((length) => 2 ** (Math.round(8 * Math.log2(length / unit)) / 8)) as unknown as Triple;
}

/**
 * The shards of each mesh as it is drawn now, to be released by the caller. `size` is in scene units, or 0 for single
 * triangles. Throws, before anything is cut if it can, where they would have too many triangles between them.
 */
export function holdShards(owner: string, meshes: readonly AbstractMesh[], size: number): ShardSet[] {
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  checkTriangleCount(
    owner,
    sum(meshes.map((mesh) => copiesOf(mesh) * sum(sourceOf(mesh).subMeshes.map(triangleCountOf)))),
  );
  const blamed = size > 0 ? `${owner}, at this shardSize` : owner;
  const shapes = new Map<string, { shape: IShape; estimate: number }>();
  let estimate = 0;
  const keys = meshes.map((mesh) => {
    const scale = cuttingScaleOf(mesh, size);
    const fixedKey = fixedShapeKey(mesh);
    let shape = fixedKey ? null : readShape(mesh, scale);
    const key = `${fixedKey ?? contentKey(shape!)}/${scale}/${size > 0}`;
    const known = shardSetsOf(mesh.getScene()).get(key);
    if (!known && !shapes.has(key)) {
      shape ??= readShape(mesh, scale);
      shapes.set(key, { shape, estimate: size > 0 ? estimateTriangles(shape) : 0 });
    }
    estimate += known?.triangleCount ?? shapes.get(key)!.estimate;
    return key;
  });
  checkTriangleCount(blamed, estimate);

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
        set = new ShardSet(scene, key, shape, cut, size > 0 ? 2 : 1);
      }
      held.push(set.hold());
      checkTriangleCount(blamed, (triangles += set.triangleCount));
    });
  } catch (error) {
    for (const set of held) set.release();
    throw error;
  }
  return held;
}
