import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { clamp } from "../../core/math.js";
import type { IBody } from "./body.js";
import { areaVectorOf } from "./outline.js";

/** The plane that most of a body's surface is parallel to. */
export interface IPane {
  /** Towards the front, if it is a sheet. */
  readonly normal: Vector3;
  readonly across: Vector3;
  readonly up: Vector3;
  /** The body's box, along `across`, `up` and `normal`. */
  readonly min: Vector3;
  readonly max: Vector3;
}

/** `sideways` is any direction that is not the normal. The cracks turn with it. */
export function findPane({ points, corners, sources }: IBody, sideways: Vector3): IPane {
  // The main axis of the triangles' normals, by area, whichever way each points.
  const rows = [new Vector3(), new Vector3(), new Vector3()];
  const front = new Vector3();
  sources.forEach((source, triangle) => {
    const area = areaVectorOf(points, corners, triangle * 3, 3);
    const length = area.length() || 1;
    area.asArray().forEach((part, axis) => area.scaleAndAddToRef(part / length, rows[axis]));
    if (source >= 0) front.addInPlace(area);
  });
  const normal = rows.reduce((best, row) => (row.length() > best.length() ? row : best)).clone();
  for (let step = 0; step < 32; step++) normal.fromArray(rows.map((row) => row.dot(normal))).normalize();
  if (normal.dot(front) < 0) normal.negateInPlace();
  const up = normal.cross(sideways).normalize();
  const min = new Vector3(Infinity, Infinity, Infinity);
  const pane = { normal, up, across: up.cross(normal), min, max: min.negate() };
  const point = new Vector3();
  for (const corner of corners) {
    const place = inPane(pane, point.fromArray(points, corner * 3));
    pane.min.minimizeInPlace(place);
    pane.max.maximizeInPlace(place);
  }
  return pane;
}

function inPane({ across, up, normal }: IPane, point: Vector3): Vector3 {
  return point.set(point.dot(across), point.dot(up), point.dot(normal));
}

/** Where a blow from `origin` lands on the pane, and which way it pushes. With no origin, on the middle of its front. */
export function findHit(
  { points, corners }: IBody,
  pane: IPane,
  origin: Vector3 | null,
): [hit: Vector3, push: Vector3] {
  const { across, up, normal, min, max } = pane;
  const from = origin ? inPane(pane, origin.clone()) : new Vector3((min.x + max.x) / 2, (min.y + max.y) / 2, max.z);
  const [x, y] = [clamp(from.x, min.x, max.x), clamp(from.y, min.y, max.y)];
  let [side, depth, nearest] = [from.z * 2 >= min.z + max.z ? 1 : -1, (min.z + max.z) / 2, Infinity];
  const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
  const place = (to: Vector3, corner: number): Vector3 =>
    inPane(pane, to.fromArray(points, corners[corner] * 3)).addInPlaceFromFloats(-x, -y, 0);
  for (let at = 0; at < corners.length; at += 3) {
    const shareC = place(a, at).x * place(b, at + 1).y - a.y * b.x;
    const shareA = b.x * place(c, at + 2).y - b.y * c.x;
    const shareB = c.x * a.y - c.y * a.x;
    const whole = shareA + shareB + shareC;
    if (whole === 0 || Math.min(shareA / whole, shareB / whole, shareC / whole) < -1e-9) continue;
    const z = (shareA * a.z + shareB * b.z + shareC * c.z) / whole;
    if (Math.abs(z - from.z) < nearest) [side, depth, nearest] = [Math.sign(whole), z, Math.abs(z - from.z)];
  }
  return [across.scale(x).addInPlace(up.scale(y)).addInPlace(normal.scale(depth)), normal.scale(-side)];
}
