import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../core/cleanup.js";
import { joinFrameLoop } from "../core/frameLoop.js";
import { removeFrom } from "../core/lists.js";
import { integerOption, nullable, parseOption } from "../core/optionRules.js";
import { perScene } from "../core/perScene.js";
import type { Quality } from "../core/quality.js";
import { checkScene } from "../core/targets.js";
import { watchUploads } from "../engine/meshes/bufferVersions.js";
import { ShaderVariant } from "../render/shader/shaderVariant.js";
import { mirrorsOf } from "../weather/water/mirror/mirrors.js";
import { createWaterNoise } from "../weather/water/waterNoise.js";
import { createWaveShader } from "../weather/water/waveShader.js";
import { Droplets } from "./droplets.js";
import { Puddle, PUDDLE_FEATURES, type IPuddleOwner, type IPuddleSettings, type IPuddleShared } from "./puddle.js";
import { PuddleLook } from "./puddleLook.js";
import { Overlaps } from "./shape/overlaps.js";

/** More puddles than this share for a while each answer to whether the shelter or the mirrors are ready. */
const FEW_PUDDLES = 4;
const ANSWER_MS = 50;

/** The puddles of one scene. It updates them together, since they share mirrors and may overlap. */
export class PuddleSet {
  public readonly puddles: Puddle[] = [];

  private shared: IPuddleShared | null = null;
  private readonly variant = new ShaderVariant(PUDDLE_FEATURES);
  private readonly overlaps = new Overlaps();
  private readonly cleanup = new Cleanup();
  /** By the puddle that has one to itself, or by the quality of those that share one. */
  private readonly looks = new Map<Puddle | Quality, PuddleLook>();
  private readonly answers = new Map<string, { readonly ready: boolean; readonly until: number }>();

  public constructor(private readonly scene: Scene) {}

  /** Makes a puddle, which lasts until `cleanup` runs. */
  public add(
    settings: IPuddleSettings,
    owner: IPuddleOwner,
    host: TransformNode | null,
    sharesLook: boolean,
    cleanup: Cleanup,
  ): Puddle {
    const { puddles } = this;
    cleanup.add(() => puddles.length === 0 && this.cleanup.run());
    const puddle = new Puddle(
      settings,
      owner,
      (this.shared ??= this.share(owner.fail)),
      this.scene,
      host,
      sharesLook,
      cleanup,
    );
    puddles.push(puddle);
    this.answers.clear();
    cleanup.add(() => removeFrom(puddles, puddle));
    return puddle;
  }

  private share(onError: (message: string) => void): IPuddleShared {
    const { scene, cleanup, puddles, variant } = this;
    cleanup.add(joinFrameLoop(scene, { update: () => this.update() }));
    cleanup.add(watchUploads(scene.getEngine()));
    cleanup.add(() => (this.shared = null));
    return {
      puddles,
      variant,
      noise: cleanup.own(createWaterNoise(scene)),
      waveShader: createWaveShader(scene, cleanup),
      droplets: new Droplets(scene, cleanup, onError),
      lookFor: (puddle, own) => this.lookFor(puddle, own),
      isReady: (what, ask) => this.isReady(what, ask),
    };
  }

  private lookFor(puddle: Puddle, cleanup: Cleanup): PuddleLook {
    const { looks, puddles } = this;
    const { quality, sharesLook } = puddle;
    const key = sharesLook ? quality : puddle;
    const fail = (message: string): void => {
      for (const { owner } of sharesLook ? puddles.filter((each) => each.sharesLook) : [puddle]) owner.fail(message);
    };
    const look = looks.get(key) ?? new PuddleLook(this.scene, puddle, quality, sharesLook, this.shared!.noise, fail);
    looks.set(key, look);
    look.users++;
    cleanup.add(() => --look.users === 0 && looks.delete(key) && look.dispose());
    return look;
  }

  private isReady(what: string, ask: () => boolean): boolean {
    const known = this.answers.get(what);
    if (known && this.puddles.length > FEW_PUDDLES && performance.now() < known.until) return known.ready;
    const ready = ask();
    this.answers.set(what, { ready, until: performance.now() + ANSWER_MS });
    return ready;
  }

  private update(): void {
    const { puddles } = this;
    mirrorsOf(this.scene).update();
    this.answers.clear();
    for (const look of this.looks.values()) look.beginFrame();
    this.overlaps.update(puddles);
    for (const puddle of puddles) puddle.update();
    this.shared!.droplets.update();
  }
}

export const puddleSetOf = /* @__PURE__ */ perScene((scene) => new PuddleSet(scene));

/**
 * Caps the mirror passes that puddles add for each camera: a whole number from 0 to 32. Puddles at one height share a
 * pass, and those left over reflect the environment. Null, the default, goes by their best `quality`: 1, 2 or 4.
 * @example
 * setMaxPuddleMirrors(scene, 1);
 */
export function setMaxPuddleMirrors(scene: Scene, passes: number | null): void {
  const owner = "setMaxPuddleMirrors";
  checkScene(owner, scene);
  mirrorsOf(scene).limit = parseOption(owner, "passes", nullable(integerOption(2, 0, 32)), passes, false);
}
