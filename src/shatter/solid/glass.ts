import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { lerp } from "../../core/math.js";
import { seededRandom } from "../../core/random.js";
import type { Faces, IBody } from "./body.js";
import type { IPane } from "./pane.js";
import { split } from "./split.js";

const SPOKES = 18;
/** In plates: the first ring's radius, the widest gap between rings, and how far a spoke may miss the hit. */
const CORE = 0.12;
const WIDEST_GAP = 1.7;
const SPOKE_MISS = 0.02;
/** Each ring is this much further out than the last, as a share of its radius. */
const RING_GROWTH = 0.8;
/** How far a ring's stretch between two spokes strays, as a share of the gap, and how far it slants, in radians. */
const RING_STRAY = 0.3;
const RING_SLANT = 0.45;
/** The chance that a ring skips a wedge, which leaves a long dagger. */
const SKIP = 0.25;
/** The chance that a piece within a plate's width of the hit splits lengthwise into slivers. */
const SLIVERS = 0.75;

/** About how many shards `crackGlass` makes of a pane with this area on each side. */
export function estimateGlassShards(area: number, plate: number): number {
  return SPOKES * 8 + area / plate / plate;
}

/** Cracks a pane along spokes from `hit` and rings around it, into plates about `plate` wide far from it. */
export function crackGlass({ points, corners, sources }: IBody, pane: IPane, hit: Vector3, plate: number): Faces[] {
  const random = seededRandom(7);
  const between = (low: number, high: number): number => lerp(low, high, random());
  const towards = (angle: number): Vector3 =>
    pane.across.scale(Math.cos(angle)).addInPlace(pane.up.scale(Math.sin(angle)));
  /** Along the line that is square to `angle`, at `distance` from the hit. */
  const crack = (faces: Faces, angle: number, distance: number): Faces[] => {
    const normal = towards(angle);
    return split(points, faces, normal, normal.dot(hit) + distance);
  };
  const spoke = (faces: Faces, angle: number): Faces[] =>
    crack(faces, angle + Math.PI / 2, between(-1, 1) * SPOKE_MISS * plate);
  const shards: Faces[] = [];

  const crackWedge = (faces: Faces, from: number, to: number, inner: number): void => {
    for (let radius = inner; faces.length > 0;) {
      const gap = radius > 0 ? Math.min(RING_GROWTH * radius, WIDEST_GAP * plate) : CORE * plate;
      const middle = lerp(from, to, between(0.35, 0.65));
      if ((to - from) * radius > plate) {
        const [before, after] = spoke(faces, middle);
        crackWedge(before, from, middle, radius);
        return crackWedge(after, middle, to, radius);
      }
      radius += gap;
      if (radius > CORE * plate && random() < SKIP) continue;
      const slant = between(-1, 1) * RING_SLANT;
      const reach = radius + between(-1, 1) * RING_STRAY * gap;
      const [piece, rest] = crack(faces, middle + slant, reach * Math.cos(slant));
      faces = rest;
      if (radius > plate || random() > SLIVERS) shards.push(piece);
      else {
        // From corner to corner, nearly.
        const lean = between(-1.5, 1.5) * (to - from);
        shards.push(...crack(piece, middle + lean + Math.PI / 2, -Math.sin(lean) * (reach - gap / 2)));
      }
    }
  };
  const fan = (faces: Faces, from: number, to: number, wedges: number): void => {
    if (wedges === 1) return crackWedge(faces, from, to, 0);
    const first = wedges >> 1;
    const middle = lerp(from, to, (first + between(-0.45, 0.45)) / wedges);
    const [before, after] = spoke(faces, middle);
    fan(before, from, middle, first);
    fan(after, middle, to, wedges - first);
  };

  const whole: Faces = [];
  sources.forEach((source, at) => whole.push(source, 3, corners[at * 3], corners[at * 3 + 1], corners[at * 3 + 2]));
  const start = between(0.3, 0.6);
  const [below, above] = spoke(whole, start);
  fan(below, start - Math.PI, start, SPOKES / 2);
  fan(above, start, start + Math.PI, SPOKES / 2);
  return shards;
}
