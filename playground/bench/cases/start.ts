import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import {
  InflateBehavior,
  Lightning,
  PuddleDecal,
  RainSystem,
  ShatterBehavior,
  Storm,
  WetSurfaces,
} from "../../../src/index.js";
import { addStatue, addYard } from "../props.js";
import { milliseconds, type IRow } from "../report.js";
import type { Rig } from "../rig.js";

interface IEffect {
  readonly name: string;
  attach(target: unknown): void;
  whenReadyAsync(): Promise<void>;
}

const EFFECTS: ((ground: Mesh, statue: Mesh) => [IEffect, unknown])[] = [
  (ground) => [new RainSystem(), ground.getScene()],
  (ground) => [new PuddleDecal({ position: new Vector3(0, 0, 6) }), ground],
  (ground) => [new WetSurfaces({ wetness: 1 }), ground.getScene()],
  (ground) => [new Lightning(), ground.getScene()],
  (ground) => [new Storm(), ground.getScene()],
  (_ground, statue) => [new InflateBehavior({ amount: 0.1 }), statue],
  (_ground, statue) => [new ShatterBehavior({ progress: 0.1 }), statue],
];

/** The time from `attach` to the first finished picture, in a scene that is running already. */
export default async function start(rig: Rig): Promise<IRow[]> {
  const rows: IRow[] = [];
  for (const make of EFFECTS) {
    const scene = rig.scene();
    const [effect, target] = make(addYard(scene), addStatue(scene, 5000));
    await rig.warmUp(scene);
    const began = performance.now();
    effect.attach(target);
    const attached = performance.now();
    await effect.whenReadyAsync();
    rig.draw(scene);
    await rig.finish();
    const figures = `${milliseconds(performance.now() - began)}, of which attach ${milliseconds(attached - began)}`;
    rows.push({ what: `${effect.name}: attach to first picture`, figures });
    scene.dispose();
  }
  return rows;
}
