import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { sum } from "../core/math.js";
import { checkOptionNames, integerOption, numberOption, parseOption } from "../core/optionRules.js";
import { seededRandom } from "../core/random.js";
import { sceneOfTarget } from "../core/targets.js";
import { unitsPerMeter } from "../core/units.js";
import { LevelGround } from "./ground/levelGround.js";
import { oneOfMany, PuddleDecal, type IPuddleDecalOptions } from "./puddleDecal.js";
import { puddleRules } from "./puddleRules.js";

/** The options of `scatterPuddles`. Those of `PuddleDecal` are given to every puddle. */
export interface IScatterPuddlesOptions extends Omit<IPuddleDecalOptions, "position" | "size" | "angle" | "seed"> {
  /** Picks the places and shapes: any finite number. Default 1. */
  seed?: number | undefined;
  /** The length of the smallest puddles in metres, from 0.001 to 10⁶. Default 1, or `maxSize` if that is less. */
  minSize?: number | undefined;
  /** The length of the largest, from `minSize` to 10⁶. Default 3, or `minSize` if that is more. */
  maxSize?: number | undefined;
}

const OWNER = "scatterPuddles";
/** The steepest slope from a puddle's centre to its rim. */
const MAX_SLOPE = 0.1;
const CANDIDATES = 12;
const MAX_TRIES = 400;
const RIM_POINTS = 8;
/** Making more puddles would take several frames, and is done in slices. */
const MADE_AT_ONCE = 16;

interface ISpot {
  readonly position: Vector3;
  readonly length: number;
}

function isLevel(ground: LevelGround, { position, length }: ISpot): boolean {
  return ground
    .risesAround(position, length / 2, RIM_POINTS)
    .every((rise) => Math.abs(rise) <= (MAX_SLOPE * length) / 2);
}

/** How far a spot lies under the ground around it, most of all under the lowest, where its water would spill. */
function hollowness(ground: LevelGround, { position, length }: ISpot): number {
  const rim = ground.risesAround(position, length, RIM_POINTS).map((rise) => rise || 0);
  return (Math.min(...rim) + sum(rim) / rim.length) / 2;
}

/**
 * Adds `count` varied puddles (0 to 1,000) to the level hollows of a mesh, or of the meshes under a node, clear of each other and of its
 * edges, and returns them. Where there is no room for all, it warns and returns fewer.
 * @example
 * const puddles = scatterPuddles(ground, 12, { seed: 7, followRain: true });
 */
export function scatterPuddles(mesh: TransformNode, count: number, options?: IScatterPuddlesOptions): PuddleDecal[] {
  const units = unitsPerMeter(sceneOfTarget(OWNER, mesh, { TransformNode }));
  const shared = Object.keys(puddleRules()).filter((name) => !["position", "size", "angle"].includes(name));
  checkOptionNames(OWNER, options, [...shared, "minSize", "maxSize", "enabled", "time", "timeScale"]);
  const { seed, minSize, maxSize, ...common } = options ?? {};
  parseOption(OWNER, "count", integerOption(0, 0, 1000), count ?? null, false);
  const least = parseOption(OWNER, "minSize", numberOption(Math.min(1, maxSize || 1), 0.001, 1e6), minSize, false);
  const most = parseOption(
    OWNER,
    "maxSize",
    numberOption(Math.max(3, least), Math.max(least, 0.001), 1e6),
    maxSize,
    false,
  );
  const random = seededRandom(parseOption(OWNER, "seed", numberOption(1), seed, false));

  const ground = new LevelGround(mesh);
  const spots: ISpot[] = [];
  const isClear = ({ position, length }: ISpot): boolean =>
    spots.every((other) => Vector3.Distance(other.position, position) > 0.5 * (other.length + length));
  while (spots.length < count && !ground.isEmpty) {
    const wanted = least + (most - least) * random() ** 1.5;
    let lowest: ISpot | null = null;
    let deepest = -Infinity;
    for (let tries = 0, found = 0; tries < MAX_TRIES && found < CANDIDATES; tries++) {
      // Where a large puddle finds no room, a smaller one may.
      const metres = Math.max(least, wanted * Math.min(1, 2 - (3 * tries) / MAX_TRIES));
      const spot = { position: ground.pick(random), length: metres * units };
      if (!isClear(spot) || !isLevel(ground, spot)) continue;
      found++;
      const depth = hollowness(ground, spot);
      const isLower = lowest !== null && spot.position.y < lowest.position.y - 1e-3 * units;
      // Of equal hollows, the lower.
      if (depth > deepest + (isLower ? -1e-3 : 1e-3) * units) [lowest, deepest] = [spot, depth];
    }
    if (!lowest) break;
    spots.push(lowest);
  }
  if (spots.length < count) {
    Logger.Warn(`${OWNER}: "${mesh.name}" has level room for ${spots.length} of ${count} puddles. Lower minSize.`);
  }
  return spots.map(({ position, length }) => {
    const size = new Vector2(length, length * (0.55 + 0.4 * random())).scaleInPlace(1 / units);
    size.maximizeInPlaceFromFloats(0.001, 0.001).minimizeInPlaceFromFloats(1e6, 1e6);
    const shape = { position, size, angle: 2 * Math.PI * random(), seed: Math.floor(random() * 1e6) };
    const puddle = new PuddleDecal({ ...common, ...shape });
    if (spots.length > MADE_AT_ONCE) oneOfMany.add(puddle);
    mesh.addBehavior(puddle);
    return puddle;
  });
}
