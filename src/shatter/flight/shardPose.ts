import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { clamp, lerp, smoothstep } from "../../core/math.js";
import { HULL } from "../chunks/chunkTable.js";
import { SHARD_FLOATS } from "../cutting/measure.js";
import type { IBreak } from "./flight.js";
import { SHAPE } from "./boneShader.js";
import type { Flight } from "./flight.js";
import { FLIGHT } from "./flightChunk.js";

// The bone shader once more, for `bake`: WebGPU cannot hand its result back at once, and NullEngine has none.

export interface IShardPose {
  /** In the whole model for a chunk, and otherwise in its mesh. */
  readonly number: number;
  /** From the mesh's space to the world's axes about `centre`. */
  readonly matrix: Matrix;
  readonly centre: Vector3;
  /** From the outer face to the inner one, at the shard's full thickness. */
  readonly inward: Vector3;
  readonly size: number;
}

/** `CbShard`, with a chunk's hull read out. `local` is its centre in the mesh's space. */
interface IShard extends Record<"radius" | "depth" | "thickness" | "number", number> {
  readonly local: Vector3;
  readonly normal: Vector3;
  readonly launch: number[];
  readonly sides?: Vector3[];
  readonly corners?: Vector3[];
}

/** `cbHash`. */
function hash(x: number, y: number, z: number): Vector3 {
  let bits = Math.imul(x, 0x9e3779b1) + Math.imul(y, 0x7feb352d) + Math.imul(z, 0x2c1b3c6d) + 0x51ed270b;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  bits ^= bits >>> 16;
  return Vector3.FromArray([1, 0x01000193, 0x27d4eb2f].map((factor) => (Math.imul(bits, factor) >>> 8) / 2 ** 24));
}

function about(vector: Vector3, middle: number): Vector3 {
  return vector.subtractFromFloats(middle, middle, middle);
}

/** The start of `cbBoneColumn`, and `hullChunk`. */
function readShard(table: Float32Array, index: number, { world, radiusScale }: IBreak, flight: Flight): IShard {
  const at = index * SHARD_FLOATS;
  const axes = [0, 4, 8].map((row) => Vector3.FromArray(world.m, row));
  const volume = axes[0].dot(axes[1].cross(axes[2]));
  const normalOf = ({ x, y, z }: Vector3): Vector3 =>
    [x, y, z]
      .reduce((sum, part, axis) => sum.add(axes[(axis + 1) % 3].cross(axes[(axis + 2) % 3]).scale(part)), new Vector3())
      .scale(volume < 0 ? -1 : 1);
  const [local, face] = [Vector3.FromArray(table, at), Vector3.FromArray(table, at + 4)];
  const radius = table[at + 3] * radiusScale;
  if (table[at + 7] >= 0) {
    const flat = face.length() > SHAPE.MIN_FLATNESS;
    const facing = normalOf(flat ? face : about(hash(index, index, index), 0.4999));
    const depth = flat ? (table[at + 7] * Math.abs(volume)) / (facing.length() || 1) : radius * SHAPE.LUMP_DEPTH_RADII;
    const thickness = Math.min(flight.thickness, radius * SHAPE.THICKEST_RADII) * face.length();
    return { local, radius, depth, thickness, normal: facing.normalize(), number: index, launch: [1, 1, 0, 0] };
  }
  const hull = -4 * table[at + 7];
  const texels = (first: number, count: number): Vector3[] =>
    Array.from({ length: count }, (_, texel) => Vector3.FromArray(table, hull + 4 * (first + texel)));
  return {
    local,
    radius,
    depth: table[hull + 2] * radiusScale * SHAPE.HULL_DEPTH_SHARE,
    thickness: 0,
    normal: Vector3.TransformNormal(face, world).normalize(),
    number: table[hull],
    launch: [...texels(HULL.LAUNCH, 1)[0].asArray(), table[hull + 3]],
    sides: texels(HULL.SIDES, HULL.CORNERS - HULL.SIDES).map((side) => normalOf(side).normalize()),
    corners: texels(HULL.CORNERS, table[hull + 1]).map((corner) => Vector3.TransformNormal(corner, world)),
  };
}

/** `cbShardPose`. */
export function shardPose(table: Float32Array, index: number, at: IBreak, flight: Flight): IShardPose {
  const { gravity, origin, floor } = flight;
  const { local, normal, radius, depth, thickness, number, launch, sides, corners } = readShard(
    table,
    index,
    at,
    flight,
  );
  const [speedShare, spinShare, delay, aimed] = launch;
  const start = Vector3.TransformCoordinates(local, at.world);
  const [first, second, random] = [0, 1, 2].map((draw) => hash(number, flight.seed + at.salt, draw));
  const [scatter, axis] = [about(first, 0.5), about(second, 0.4999).normalize()];
  const away = origin && !aimed ? start.subtract(origin) : null;
  const far = away ? clamp((away.length() - flight.nearest) / flight.waveLength, 0, 1) : 0;
  const time = Math.max(0, flight.seconds - (far + delay) * flight.waveSeconds);
  const aim = away?.add(normal.scale(radius * 0.01)).normalize() ?? normal;
  const speed = flight.speed * speedShare * (FLIGHT.SLOWEST + FLIGHT.SPEED_SPREAD * random.x ** 2);
  const velocity = aim.add(scatter.scale(FLIGHT.HEADING_SCATTER)).normalize();
  velocity.scaleInPlace(speed * (1 - FLIGHT.FAR_LOSS * far));
  let spin = flight.spin * spinShare * (FLIGHT.LEAST_SPIN + FLIGHT.SPIN_SPREAD * random.y);
  const centre = start.clone();
  let [angle, lastAngle, elapsed, landing] = [0, 0, 0, 0];
  let height = Math.max(0, start.y - (floor ?? 0) - depth);
  for (let arc = 0; arc < FLIGHT.ARCS; arc++) {
    const square = velocity.y ** 2 - 2 * gravity.y * height;
    const impact = Math.sqrt(Math.max(square, 0));
    let span = FLIGHT.NEVER;
    if (floor !== null && velocity.y < 0 && square >= 0) span = (2 * height) / (impact - velocity.y);
    else if (floor !== null && gravity.y < 0) span = Math.min(FLIGHT.NEVER, (impact + velocity.y) / -gravity.y);
    const part = clamp(time - elapsed, 0, span);
    centre.addInPlace(velocity.add(gravity.scale(part / 2)).scale(part));
    angle += spin * part;
    lastAngle += spin * span;
    elapsed += span;
    if (span >= FLIGHT.NEVER) break;
    if (arc === 0) landing = span;
    velocity.addInPlace(gravity.scale(span)).scaleInPlace(FLIGHT.SKID);
    velocity.y = impact * (FLIGHT.LEAST_BOUNCE + FLIGHT.BOUNCE_SPREAD * random.z);
    spin *= FLIGHT.SPIN_KEPT;
    height = 0;
  }
  let lean = Quaternion.Identity();
  if (elapsed < FLIGHT.NEVER) {
    let slide = clamp(time - elapsed, 0, FLIGHT.SLIDE_SECONDS);
    slide -= (slide * slide * 0.5) / FLIGHT.SLIDE_SECONDS;
    centre.addInPlaceFromFloats(velocity.x * slide, 0, velocity.z * slide);
    angle += spin * slide;
    const lastTurn = Quaternion.RotationAxis(axis, lastAngle + 0.5 * spin * FLIGHT.SLIDE_SECONDS);
    const turned = (sides ?? [normal]).map((side) => side.applyRotationQuaternion(lastTurn));
    const last = turned.reduce((best, side) => (side.y < best.y ? side : best));
    const tilt = sides ? 0 : FLIGHT.RESTING_TILT;
    const up = new Vector3(scatter.z * tilt, sides || last.y < 0 ? -1 : 1, scatter.x * tilt).normalize();
    const hinge = about(last.cross(up), -1e-9);
    const share = smoothstep((time - landing) / (elapsed + FLIGHT.SLIDE_SECONDS - landing));
    lean = Quaternion.RotationAxis(hinge, Math.atan2(hinge.length(), last.dot(up)) * share);
  }
  const fade = Math.max(flight.fade * lerp(FLIGHT.QUICKEST_FADE, 1, random.z), 1e-6);
  const size = 1 - smoothstep((flight.progress - 1 + flight.fade) / fade);
  const turn = lean.multiply(Quaternion.RotationAxis(axis, angle));
  if (floor !== null) {
    const down = Vector3.Down().applyRotationQuaternion(turn.conjugate());
    const tilt = -down.dot(normal);
    const rim = radius * Math.sqrt(Math.max(1e-4, 1 - tilt * tilt));
    const reachTo = (way: Vector3): number => Math.max(0, ...corners!.map((corner) => corner.dot(way)));
    const lying =
      floor + size * (corners ? reachTo(down) : rim + depth * Math.abs(tilt) + thickness * Math.max(tilt, 0));
    const sunk = Math.max(0, (corners ? floor + reachTo(Vector3.Down()) : lying) - start.y);
    centre.y = Math.max(centre.y - (1 - size) * depth, lying - sunk * (1 - smoothstep(time / FLIGHT.LIFT_SECONDS)));
  }
  const motion = Matrix.Compose(new Vector3(size, size, size), turn, Vector3.Zero());
  const axes = at.world.clone().setTranslation(Vector3.TransformNormal(local, at.world).negate());
  const inward = Vector3.TransformNormal(normal.scale(-thickness), motion);
  return { number, matrix: axes.multiply(motion), centre, inward, size };
}
