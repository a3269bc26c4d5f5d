import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { rebindFrozenMaterials } from "../engine/materials/recompile.js";
import { overridesOf } from "../engine/overrides.js";
import { environmentLightToRef, shiningLights } from "../render/sceneLights.js";

/** Below about this much light it is night, and there is little left to dim. */
const NIGHT_LEVEL = 0.2;
const DEEPEST_DIMMING = 0.76;

/** Measures a scene's daylight, which is its directional and hemispheric lights and its environment, and dims it. */
export class Daylight {
  /** The colour of all of it on level ground, as the user set it. Its luminance is about 1.5 on a sunny day. */
  public readonly total = new Color3();
  /** The strongest directional light. */
  public readonly sunColor = new Color3();
  public readonly toSun = new Vector3(0, 1, 0);

  private readonly direct = new Color3();
  private environmentShare = 1;

  public constructor(private readonly scene: Scene) {}

  public measure(): void {
    const { scene, total, direct, sunColor } = this;
    environmentLightToRef(scene, 1, total);
    direct.setAll(0);
    sunColor.setAll(0);
    for (const { kind, color, direction } of shiningLights(scene)) {
      if (kind === "hemispheric") total.addInPlace(color);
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
  }

  /** Dims the measured light for this frame, by `amount` from 0 to 1. The sun goes first, and its shadows with it. */
  public dim(amount: number): void {
    const { scene } = this;
    const level = this.total.toLuminance();
    const kept = 1 - (DEEPEST_DIMMING * amount * level) / (level + NIGHT_LEVEL);
    const sunny = Math.min(1, this.direct.toLuminance() / (level || 1));
    // The sky makes up for a little of the sun. A sun that is the only light has to stay.
    const ambientShare = kept + 0.2 * sunny * (1 - kept);
    const directShare = kept ** Math.min(2.2, 1 + 6 * (1 - sunny));
    this.setEnvironmentShare(amount > 0 ? ambientShare : 1);
    if (amount === 0) return;
    const overrides = overridesOf(scene);
    for (const { kind, isLamp, source } of shiningLights(scene)) {
      if (!isLamp)
        overrides.set(source, "intensity", source.intensity * (kind === "directional" ? directShare : ambientShare));
    }
    overrides.set(scene, "environmentIntensity", scene.environmentIntensity * ambientShare);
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
