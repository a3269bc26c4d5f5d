import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ramp, smoothstep } from "../core/math.js";
import { rebindFrozenMaterials } from "../engine/materials/recompile.js";
import { overridesOf } from "../engine/overrides.js";
import { levelSurveyOf } from "../render/levelSurvey.js";
import { shiningLights } from "../render/sceneLights.js";
import { environmentLightToRef } from "../render/sky/environment.js";
import { skyOf } from "../render/sky/sky.js";
import { isFilmic } from "../render/toneCurve.js";
import { fadeShadows } from "./sunShadows.js";

/** The most that is taken of daylight, and the level below which it is night and there is little left to dim. */
const PLAIN = { deepest: 0.76, night: 0.2 };
/** A filmic curve would crush a dim level to black, so there all are dimmed towards one exposed level. */
const FILMIC = { deepest: 0.82, half: 1.8, power: 1.9 };
/** Hemispheric lights that give this share of the daylight can do without the sun. */
const ENOUGH_SKY_LIGHT = 0.25;
/** Without those, the sun stays as between these shares of the level come to need it. */
const NEEDING_SUN = [0.03, 0.25];

/** The share of daylight at `level` that is left when it is dimmed by `amount`, from 0 to 1. */
export function keptOf(scene: Scene, level: number, amount: number): number {
  if (!isFilmic(scene)) return 1 - (amount * PLAIN.deepest * level) / (level + PLAIN.night);
  const excess = ((level * scene.imageProcessingConfiguration.exposure) / FILMIC.half) ** FILMIC.power;
  return 1 - amount * Math.min(FILMIC.deepest, excess / (1 + excess));
}

/** Measures a scene's daylight, which is its directional and hemispheric lights and its environment, and dims it. */
export class Daylight {
  /** The colour of all of it on level ground, as the user set it. Its luminance is about 1.5 on a sunny day. */
  public readonly total = new Color3();
  /** The strongest directional light. */
  public readonly sunColor = new Color3();
  public readonly toSun = new Vector3(0, 1, 0);

  private readonly direct = new Color3();
  private hemispheric = 0;
  private environmentShare = 1;

  public constructor(private readonly scene: Scene) {}

  public measure(): void {
    const { scene, total, direct, sunColor } = this;
    environmentLightToRef(scene, 1, total);
    this.hemispheric = 0;
    direct.setAll(0);
    sunColor.setAll(0);
    for (const { kind, color, direction } of shiningLights(scene)) {
      if (kind === "hemispheric") {
        total.addInPlace(color);
        this.hemispheric += color.toLuminance();
      }
      if (kind !== "directional") continue;
      // Between what Standard and PBR materials make of it. A low sun still lights walls; one that has set, nothing.
      const share = Math.max(0, Math.min(0.15 - direction.y, 0.2 - 0.25 * direction.y));
      color.scaleAndAddToRef(share, direct);
      if (share * color.toLuminance() <= sunColor.toLuminance()) continue;
      color.scaleToRef(share, sunColor);
      direction.negateToRef(this.toSun);
    }
    total.addInPlace(direct);
    // A scene with no daylight at all is baked or lit by lamps: its background says what the hour is.
    const { r, g, b } = scene.clearColor;
    if (!(total.toLuminance() > 0)) total.set(2 * r * r, 2 * g * g, 2 * b * b);
    const unseen = Math.max(0, levelSurveyOf(scene).bakedLight - total.toLuminance());
    total.addInPlaceFromFloats(unseen, unseen, unseen);
  }

  /**
   * Dims the measured light for this frame, by `amount` from 0 to 1. The sun goes first, and its shadows with it: all of it
   * as `veil` reaches 1, if the sky can light the scene alone. Returns the light that is left for the environment to give.
   */
  public dim(amount: number, veil: number, hasEnvironment: boolean): number {
    const { scene, hemispheric } = this;
    const level = this.total.toLuminance();
    const direct = this.direct.toLuminance();
    const kept = keptOf(scene, level, amount);
    const sunny = Math.min(1, direct / (level || 1));
    // A sun that is the only light has to stay, and only physical materials take the environment's.
    const byEnvironment = hasEnvironment ? 1 - ramp(NEEDING_SUN, levelSurveyOf(scene).needsLights) : 0;
    const sunGone = veil * Math.max(byEnvironment, smoothstep(hemispheric / (ENOUGH_SKY_LIGHT * level || 1)));
    const directShare = kept ** Math.min(2.2, 1 + 6 * (1 - sunny)) * (1 - sunGone);
    // The sky makes up for some of the sun.
    const ambientShare = kept + (0.2 + 0.5 * sunGone) * sunny * (1 - kept);
    this.setEnvironmentShare(amount > 0 ? ambientShare : 1);
    if (amount === 0 && veil === 0) return level - direct - hemispheric;
    const overrides = overridesOf(scene);
    for (const { kind, isLamp, source } of shiningLights(scene)) {
      if (isLamp) continue;
      overrides.set(source, "intensity", source.intensity * (kind === "directional" ? directShare : ambientShare));
      if (kind === "directional") fadeShadows(source, sunGone);
      // Black would make materials compile without highlights.
      overrides.set(source, "specular", source.specular.scale(Math.max(1 - veil, 1e-4)));
    }
    overrides.set(skyOf(scene), "sunHidden", veil);
    overrides.set(scene, "environmentIntensity", scene.environmentIntensity * ambientShare);
    return Math.max(0, kept * level - direct * directShare - hemispheric * ambientShare);
  }

  /** For when no more frames will be dimmed. */
  public release(): void {
    this.setEnvironmentShare(1);
  }

  private setEnvironmentShare(share: number): void {
    if (share !== this.environmentShare) rebindFrozenMaterials(this.scene);
    this.environmentShare = share;
  }
}
