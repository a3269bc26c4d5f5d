import { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** Ground within this many metres counts as one plane, and more so the further off it is. */
const SAME_HEIGHT = 0.06;
const SLACK_PER_RANGE = 0.01;
/** The plane that is held stays until another has more votes by this. */
const HYSTERESIS = 1.25;
/** Pools are level, and show a wrong plane more than a film does. */
const LEVEL_BIAS = 2;
/** Heights of the normal: from which ground counts as level, and below which it mirrors nothing. */
const LEVEL_UP = 0.9994;
const STEEPEST_UP = 0.93;
/** Ground that only crosses a plane, beyond the angle of this cosine, gives it this share of a vote. */
const CROSSING = { cosine: 0.995, share: 0.25 };

/** Where a ray has met the ground, in metres. */
export interface IVote {
  readonly point: Vector3;
  readonly normal: Vector3;
  readonly range: number;
}

/** Of a plane, over a place. */
export function heightOn({ normal, d }: Plane, { x, z }: Vector3): number {
  return -(d + normal.x * x + normal.z * z) / normal.y;
}

function supportOf(plane: Plane, votes: readonly IVote[]): number {
  let support = 0;
  for (const { point, normal, range } of votes) {
    if (Math.abs(plane.dotCoordinate(point)) >= SAME_HEIGHT + SLACK_PER_RANGE * range) continue;
    // Near ground counts for more, since far ground may lie further off the plane.
    support += (normal.dot(plane.normal) > CROSSING.cosine ? 1 : CROSSING.share) / (range + 1);
  }
  return support;
}

/** The plane on which most of the ground in view lies, in metres, or null if none is in view. */
export function electPlane(votes: readonly IVote[], held: Plane | null): Plane | null {
  const isTilted = held !== null && held.normal.y < 1;
  // A tilt that is held stands for itself, or each poll would turn it a little.
  let bestScore = isTilted ? HYSTERESIS * supportOf(held, votes) : 0;
  let best = bestScore > 0 ? held : null;
  for (const { point, normal } of votes) {
    for (const tilt of normal.y < LEVEL_UP && normal.y > STEEPEST_UP ? [Vector3.Up(), normal] : [Vector3.Up()]) {
      const plane = Plane.FromPositionAndNormal(point, tilt);
      const isHeld = held && !isTilted && tilt !== normal && Math.abs(held.dotCoordinate(point)) < SAME_HEIGHT;
      const score = supportOf(plane, votes) * (tilt === normal ? 1 : LEVEL_BIAS) * (isHeld ? HYSTERESIS : 1);
      if (score <= bestScore) continue;
      best = plane;
      bestScore = score;
    }
  }
  if (best?.normal.y !== 1) return best;
  // The lowest of that ground, so that the feet of things on any of it are mirrored.
  const { d } = best;
  best.d = Math.max(...votes.map(({ point }) => -point.y).filter((other) => Math.abs(other - d) < SAME_HEIGHT));
  return best;
}
