import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { removeFrom } from "../../core/lists.js";
import { perScene } from "../../core/perScene.js";
import { frameSeconds } from "../../core/frameLoop.js";
import { ramp } from "../../core/math.js";
import { unitsPerMeter } from "../../core/units.js";
import { groundWaterOf } from "../groundWater.js";
import { sprayOf } from "./spray.js";

/** Spray begins at the first speed, in m/s, and is at its fullest from the second. */
const SPEEDS = { first: 3, full: 16 };
/** Puffs follow each other no closer than this, and no sooner: large ones are dear to draw. */
const PUFF_SPACING = { metres: 0.35, seconds: 1 / 36 };
const MAX_PUFFS_A_FRAME = 3;
const PUFF_ALPHA = { faintest: 0.05, added: 0.3, most: 0.6 };

const wakeNodesOf = /* @__PURE__ */ perScene((): Node[] => []);

/** Says that the node makes the wake of its model, until the returned function is called. */
export function claimWake(node: Node): () => void {
  const nodes = wakeNodesOf(node.getScene());
  nodes.push(node);
  return () => removeFrom(nodes, node);
}

/** Whether a wake has been claimed for the node, for what it hangs on, or for another part of that. */
export function hasOwnWake(node: Node): boolean {
  const holder = node.parent ?? node;
  return wakeNodesOf(node.getScene()).some(
    (claimed) => claimed === node || claimed.isDescendantOf(holder) || node.isDescendantOf(claimed),
  );
}

/** What one fast wheel or foot leaves behind it on wet ground: spray in the air, and a track in the water. */
export class Wake {
  /** Metres since the last puff. */
  private travelled = 0;

  public constructor(private readonly scene: Scene) {}

  /** For a frame in which it made the `move` that ended at `point`. `amount` is 1 on soaked ground. */
  public add(point: Vector3, move: Vector3, amount: number): void {
    const { scene } = this;
    const velocity = new Vector3(move.x, 0, move.z).scaleInPlace(1 / (unitsPerMeter(scene) * frameSeconds(scene)));
    const speed = velocity.length();
    if (speed < SPEEDS.first || amount === 0) return;
    groundWaterOf(scene).track(point.subtract(move), point);
    this.travelled += speed * frameSeconds(scene);
    const spacing = Math.max(PUFF_SPACING.metres, PUFF_SPACING.seconds * speed);
    const puffs = Math.min(MAX_PUFFS_A_FRAME, Math.floor(this.travelled / spacing));
    this.travelled %= spacing;
    const alpha = amount * (PUFF_ALPHA.faintest + PUFF_ALPHA.added * ramp([SPEEDS.first, SPEEDS.full], speed));
    for (let puff = 0; puff < puffs; puff++)
      sprayOf(scene).add(point.subtract(move.scale(puff / puffs)), velocity, Math.min(alpha, PUFF_ALPHA.most));
  }
}
