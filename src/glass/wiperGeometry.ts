import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";
import { restingPositionsOf } from "../render/restingPositions.js";

/** Its two ends. */
export type Blade = readonly Vector3[];

/** A blade's ends go straight over a turn of up to this many radians. */
const STRAIGHT_TURN = 0.3;
const MARGIN_METRES = 0.05;

function verticesOf(mesh: AbstractMesh): Vector3[] {
  const positions = restingPositionsOf(sourceOf(mesh)) ?? [0, 0, 0];
  return Array.from({ length: positions.length / 3 }, (_, vertex) => Vector3.FromArray(positions, 3 * vertex));
}

const knownEnds = /* @__PURE__ */ new WeakMap<AbstractMesh, Blade>();

/** Two vertices that lie about as far apart as any, in the mesh's own space. */
export function endsOf(mesh: AbstractMesh): Blade {
  if (!knownEnds.has(mesh)) {
    const vertices = verticesOf(mesh);
    const farthestFrom = (from: Vector3): Vector3 =>
      vertices.reduce((a, b) => (Vector3.DistanceSquared(b, from) > Vector3.DistanceSquared(a, from) ? b : a));
    const tip = farthestFrom(vertices[0]);
    knownEnds.set(mesh, [farthestFrom(tip), tip]);
  }
  return knownEnds.get(mesh)!;
}

/** A blade's way between two frames, in steps that follow its arc however low the frame rate. */
export function strokeSteps(from: Blade, to: Blade): [Blade, Blade][] {
  const [before, after] = [from, to].map(([root, tip]) => tip.subtract(root).normalize());
  const turn = Math.acos(Math.min(before.dot(after), 1));
  const axis = before.cross(after).normalize();
  if (!(turn > STRAIGHT_TURN) || axis.lengthSquared() === 0) return [[from, to]];
  const halfway = from.map((end, index) => {
    const halfChord = to[index].subtract(end).scale(0.5);
    const turned = halfChord.applyRotationQuaternion(Quaternion.RotationAxis(axis, -turn / 4));
    return end.add(turned.scale(1 / Math.cos(turn / 4)));
  });
  return [...strokeSteps(from, halfway), ...strokeSteps(halfway, to)];
}

/** The plane of the glass near a blade: the matrix from the pane's own metres to a corner of it, and its size. */
export function sweptFrameOf(pane: AbstractMesh, scale: Vector3, [root, tip]: Blade): [Matrix, Vector3] {
  const vertices = verticesOf(pane).map((vertex) => vertex.multiplyInPlace(scale));
  const indices = sourceOf(pane).isUnIndexed ? null : sourceOf(pane).getIndices();
  const middle = Vector3.Center(root, tip);
  const normal = new Vector3(0, 0, 1e-12);
  for (let corner = 0; corner + 2 < (indices ?? vertices).length; corner += 3) {
    const [a, b, c] = [0, 1, 2].map((next) => vertices[indices?.[corner + next] ?? corner + next]);
    const face = b.subtract(a).cross(c.subtract(a));
    const squared = Vector3.DistanceSquared(
      a
        .add(b)
        .addInPlace(c)
        .scaleInPlace(1 / 3),
      middle,
    );
    face.scaleAndAddToRef((face.dot(normal) < 0 ? -1 : 1) / (squared + 0.05) ** 2, normal);
  }
  const toPlane = Matrix.LookAtLH(middle, middle.add(normal.normalize()), tip.subtract(root));
  const [low, high] = [new Vector3().setAll(Infinity), new Vector3().setAll(-Infinity)];
  for (const vertex of vertices) Vector3.CheckExtends(Vector3.TransformCoordinates(vertex, toPlane), low, high);
  toPlane.addTranslationFromFloats(MARGIN_METRES - low.x, MARGIN_METRES - low.y, 0);
  return [toPlane, high.subtract(low).addInPlaceFromFloats(2 * MARGIN_METRES, 2 * MARGIN_METRES, 0)];
}
