import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { seededRandom } from "../core/random.js";

export const MAX_SEGMENTS = 900;

/** A straight piece of a bolt, in metres from its foot. */
export interface IBoltSegment {
  readonly from: Vector3;
  readonly to: Vector3;
  /** From 0 to 1. */
  readonly strength: number;
  /** The channel reaches the ground and carries every stroke. Branches light only once. A halo has no core. */
  readonly kind: "channel" | "branch" | "halo";
}

const CHANNEL_HALVINGS = 7;
const HALO_STRIDE = 8;

/** A forked bolt from `top` down to the origin. */
export function traceBolt(seed: number, top: Vector3): IBoltSegment[] {
  const random = seededRandom(seed);
  const scatter = (size: number): Vector3 =>
    new Vector3(random() - 0.5, (random() - 0.5) * 0.5, random() - 0.5).scaleInPlace(size);
  const zigzag = (from: Vector3, to: Vector3, halvings: number): Vector3[] => {
    if (halvings === 0) return [to];
    const middle = Vector3.Center(from, to).addInPlace(scatter(Vector3.Distance(from, to) * (0.6 - 0.045 * halvings)));
    return [...zigzag(from, middle, halvings - 1), ...zigzag(middle, to, halvings - 1)];
  };
  const height = top.length();
  const outOfCloud = (point: Vector3): number => Math.min(1, Math.max(0, 1 - point.y / top.y) * 6) ** 2;
  const segments: IBoltSegment[] = [];

  const channel = [top, ...zigzag(top, Vector3.Zero(), CHANNEL_HALVINGS)];
  for (let index = 1; index < channel.length; index++) {
    const to = channel[index];
    segments.push({ from: channel[index - 1], to, strength: outOfCloud(to), kind: "channel" });
    if (index % HALO_STRIDE > 0) continue;
    segments.push({ from: channel[index - HALO_STRIDE], to, strength: 0.3 + 0.7 * outOfCloud(to), kind: "halo" });
  }

  // Twigs join the end of the list, so they are what is left out when the segments run out.
  const forks = Array.from({ length: 6 + Math.floor(random() * 3) }, (_, index) => ({
    from: channel[Math.floor(10 + (index + random()) * 10)],
    length: height * (0.16 + 0.36 * random() ** 2),
    heading: new Vector3(0, -0.5, 0),
    strength: 0.28 + 0.27 * random(),
  }));
  for (const { from, length, heading, strength } of forks) {
    const halvings = Math.max(3, Math.min(5, Math.round(Math.log2((110 * length) / height))));
    if (segments.length + 2 ** halvings > MAX_SEGMENTS) break;
    const angle = random() * 2 * Math.PI;
    const course = new Vector3(Math.cos(angle) * 0.8, -0.2, Math.sin(angle) * 0.8).addInPlace(heading).normalize();
    const reach = Math.min(length, (0.85 * from.y) / Math.max(0.1, -course.y));
    if (reach <= 0) continue;
    const points = [from, ...zigzag(from, from.add(course.scale(reach)), halvings)];
    for (let index = 1; index < points.length; index++) {
      const to = points[index];
      const left = strength * (1 - index / points.length) ** 0.6;
      segments.push({ from: points[index - 1], to, strength: left * outOfCloud(to), kind: "branch" });
      if (left > 0.12 && random() < 0.15)
        forks.push({ from: to, length: reach * (0.25 + 0.3 * random()), heading: course, strength: left * 0.7 });
    }
  }
  return segments;
}
