import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { removeFrom } from "../../core/lists.js";
import { perScene } from "../../core/perScene.js";
import { frameSeconds } from "../../core/frameLoop.js";
import { ramp } from "../../core/math.js";
import { unitsPerMeter } from "../../core/units.js";
import { groundWaterOf } from "../groundWater.js";
import { weatherOf } from "../weather.js";
import { sprayOf, type ILaunch } from "./spray.js";

/** Spray begins at the first speed, in m/s, and is at its fullest from the second. */
const SPEEDS = { first: 3, full: 16 };
/** Puffs follow each other no closer than this, and no sooner: large ones are dear to draw. */
const PUFF_SPACING = { metres: 0.08, seconds: 1 / 240 };
const MAX_PUFFS_A_FRAME = 8;
const PUFF_ALPHA = { faintest: 0.015, added: 0.18, most: 0.6 };
/** A fainter bow wave would take room from the plumes, and not show. */
const FAINTEST_BOW = 0.05;
const STRAIGHT_BACK: ILaunch = { side: 0, isBow: false };

const wakeNodesOf = /* @__PURE__ */ perScene((): Node[] => []);

/** Says that the node makes the wake of its model, until the returned function is called. */
export function claimWake(node: Node): () => void {
  const nodes = wakeNodesOf(node.getScene());
  nodes.push(node);
  return () => removeFrom(nodes, node);
}

export function rootOf(node: Node): Node {
  return node.parent ? rootOf(node.parent) : node;
}

/** Whether a wake has been claimed under the node's root, within `reach` scene units of a point of it. */
export function hasOwnWake(node: Node, point: Vector3, reach: number): boolean {
  return wakeNodesOf(node.getScene()).some(
    (claimed) =>
      rootOf(claimed) === rootOf(node) && Vector3.Distance(claimed.getWorldMatrix().getTranslation(), point) < reach,
  );
}

/** What one fast wheel or foot leaves behind it on wet ground: spray in the air, and a track in the water. */
export class Wake {
  /** Metres since the last puff. */
  private travelled = 0;
  /** A wheel that runs alone pushes its bow wave to either side in turn. */
  private turn = 1;

  public constructor(private readonly scene: Scene) {}

  /** For a `move` that ended at `point` and took `seconds`. `amount` is 1 on soaked ground. */
  public add(
    point: Vector3,
    move: Vector3,
    amount: number,
    launch = STRAIGHT_BACK,
    seconds = frameSeconds(this.scene),
  ): void {
    const { scene } = this;
    const velocity = new Vector3(move.x, 0, move.z).scaleInPlace(1 / (unitsPerMeter(scene) * seconds));
    const speed = velocity.length();
    if (speed < SPEEDS.first || amount <= (launch.isBow ? FAINTEST_BOW : 0) || weatherOf(scene).pace === 0) return;
    if (!launch.isBow) groundWaterOf(scene).track(point.subtract(move), point);
    this.travelled += speed * seconds;
    const coarseness = sprayOf(scene).isCrowded ? 2 : 1;
    const spacing = coarseness * Math.max(PUFF_SPACING.metres, PUFF_SPACING.seconds * speed);
    const puffs = Math.min(MAX_PUFFS_A_FRAME, Math.floor(this.travelled / spacing));
    this.travelled %= spacing;
    const alpha = amount * (PUFF_ALPHA.faintest + PUFF_ALPHA.added * ramp([SPEEDS.first, SPEEDS.full], speed));
    for (let puff = 0; puff < puffs; puff++)
      sprayOf(scene).add(
        point.subtract(move.scale(puff / puffs)),
        velocity,
        Math.min(coarseness * alpha, PUFF_ALPHA.most),
        launch.isBow && launch.side === 0 ? { isBow: true, side: (this.turn *= -1) } : launch,
      );
  }
}
