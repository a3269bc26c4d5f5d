import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { CloudburstBehavior } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { joinFrameLoop } from "../core/frameLoop.js";
import { perScene } from "../core/perScene.js";
import { TimedBehavior } from "../core/timedBehavior.js";
import { holdCompilingEffects } from "./materials/recompile.js";
import { holdMeshRecord } from "./meshes/changes/recordSlot.js";
import { overridesOf } from "./overrides.js";
import { warnOfNoFloatTargets, warnOfSnapshots } from "./unsupportedModes.js";

const snapshotWatchOf = /* @__PURE__ */ perScene(() => ({ users: 0, leave: (): void => {} }));

function attachToEngine(scene: Scene, cleanup: Cleanup, buildEffect: () => void): void {
  warnOfNoFloatTargets(scene);
  cleanup.add(overridesOf(scene).hold());
  cleanup.add(holdMeshRecord(scene));
  const watch = snapshotWatchOf(scene);
  if (watch.users++ === 0) watch.leave = joinFrameLoop(scene, { tick: () => warnOfSnapshots(scene) });
  cleanup.add(() => --watch.users === 0 && watch.leave());
  // Both attaching and detaching free shaders.
  holdCompilingEffects(scene);
  try {
    buildEffect();
  } finally {
    cleanup.add(() => holdCompilingEffects(scene));
  }
}

/** A behavior that draws, or changes how something is drawn. */
export abstract class EffectBehavior<Target extends Scene | Node> extends CloudburstBehavior<Target> {
  protected override build(target: Target, scene: Scene, cleanup: Cleanup): void {
    attachToEngine(scene, cleanup, () => super.build(target, scene, cleanup));
  }
}

/** An `EffectBehavior` with a clock. */
export abstract class TimedEffectBehavior<Target extends Scene | Node> extends TimedBehavior<Target> {
  protected override build(target: Target, scene: Scene, cleanup: Cleanup): void {
    attachToEngine(scene, cleanup, () => super.build(target, scene, cleanup));
  }
}
