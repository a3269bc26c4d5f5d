import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";

/** In half sides of the bounding box: a sphere's faces lie at 1 from the middle, and a cone's at 0.45. */
const LEAST_FACE_DISTANCE = 0.4;
/** The cosine of the steepest face that counts as a roof. */
const ROOF_COSINE = 0.7;

/** For each geometry, the local axes that it has a roof along: +X, -X, +Y and so on, as bits. 0 unless it is hollow. */
const roofsOf = /* @__PURE__ */ new WeakMap<VertexBuffer, number>();

function findRoofs(positions: ArrayLike<number>, indices: ArrayLike<number> | null): number {
  const [low, high] = [new Vector3().setAll(Infinity), new Vector3().setAll(-Infinity)];
  const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
  for (let at = 0; at < positions.length; at += 3) {
    low.minimizeInPlace(a.fromArray(positions as number[], at));
    high.maximizeInPlace(a);
  }
  const [middle, half] = [Vector3.Center(low, high), high.subtract(low).scaleInPlace(0.5)];
  const place = (corner: number, result: Vector3): Vector3 =>
    result
      .fromArray(positions as number[], 3 * (indices?.[corner] ?? corner))
      .subtractInPlace(middle)
      .divideInPlace(half);
  let roofs = 0;
  for (let corner = 0; corner + 2 < (indices?.length ?? positions.length / 3); corner += 3) {
    place(corner, a);
    const normal = Vector3.CrossToRef(
      place(corner + 1, b).subtractInPlace(a),
      place(corner + 2, c).subtractInPlace(a),
      b,
    );
    if (!(normal.length() > 1e-6)) continue;
    const distance = normal.normalize().dot(a);
    if (Math.abs(distance) < LEAST_FACE_DISTANCE) return 0;
    normal
      .scaleInPlace(Math.sign(distance))
      .asArray()
      .forEach((part, axis) => {
        if (Math.abs(part) > ROOF_COSINE) roofs |= (part > 0 ? 1 : 2) << (2 * axis);
      });
  }
  return roofs;
}

/**
 * Whether the mesh is one hollow skin with a roof, as a box, a sphere and a dome are. A level or a terrain has faces
 * whose planes cut through its middle, and a bowl or a ring of hills has no roof.
 */
export function isVault(mesh: AbstractMesh): boolean {
  const source = sourceOf(mesh);
  const buffer = source.getVertexBuffer(VertexBuffer.PositionKind);
  if (!buffer) return false;
  if (!roofsOf.has(buffer)) {
    const positions = source.getVerticesData(VertexBuffer.PositionKind) ?? [];
    roofsOf.set(buffer, findRoofs(positions, source.isUnIndexed ? null : source.getIndices()));
  }
  const { directions } = mesh.getBoundingInfo().boundingBox;
  const rise = (axis: number): number => Math.abs(directions[axis].y) / directions[axis].length();
  const up = rise(1) >= Math.max(rise(0), rise(2)) ? 1 : rise(0) > rise(2) ? 0 : 2;
  return (roofsOf.get(buffer)! & ((directions[up].y > 0 ? 1 : 2) << (2 * up))) !== 0;
}
