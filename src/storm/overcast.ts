import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { overridesOf } from "../engine/overrides.js";
import { skyOf } from "../render/sky/sky.js";
import { weatherOf } from "../weather/weather.js";
import { HORIZON_SHADE } from "./cloudBlocks.js";
import type { ISkyColors } from "./cloudDeck.js";
import type { Daylight } from "./daylight.js";

/** How much of the daylight's own hue the clouds take. */
const HUE_SHARE = 0.3;

/** Finds the colours of an overcast sky from the scene's daylight, and carries them into its fog and background. */
export class Overcast implements ISkyColors {
  public readonly sky = new Color3();
  public readonly sunGlow = new Color3();

  private readonly horizon = new Color3();
  private readonly fogColor = new Color3();
  private readonly skyColor = new Color3();

  public constructor(private readonly scene: Scene) {}

  public follow({ total, sunColor }: Daylight, gloom: number, tint: Color3): void {
    const level = total.toLuminance() || 1e-9;
    // In proportion to the light by day, in whatever units. At night it falls off faster, but stays just visible.
    const radiance = ((0.6 - 0.42 * gloom) * level * (level + 0.1)) / (level + 0.45);
    // The filmic tone curves, types 1 and 2, would crush clouds this dark to black.
    const { toneMappingEnabled, toneMappingType } = this.scene.imageProcessingConfiguration;
    const brightness = (radiance * (toneMappingEnabled && toneMappingType > 0 ? 2.5 : 1)) ** (1 / 2.2);
    const grey = brightness * (1 - HUE_SHARE);
    total.scaleToRef((brightness * HUE_SHARE) / level, this.sky).addInPlaceFromFloats(grey, grey, grey);
    this.sky.multiplyInPlace(tint);
    sunColor.scaleToRef((0.45 * brightness) / level, this.sunGlow).multiplyInPlace(tint);
    this.horizon.set(HORIZON_SHADE[0], HORIZON_SHADE[1], HORIZON_SHADE[2]).multiplyInPlace(this.sky);
  }

  /** For this frame, takes the fog and the sky these shares of the way to the horizon's colour. */
  public blend(fogShare: number, skyShare: number): void {
    const { scene, horizon, fogColor, skyColor } = this;
    const overrides = overridesOf(scene);
    Color3.LerpToRef(scene.fogColor, horizon, fogShare, fogColor);
    if (fogShare > 0) overrides.set(scene, "fogColor", fogColor);
    if (skyShare === 0) return;
    Color3.LerpToRef(skyOf(scene).color, horizon, skyShare, skyColor);
    overrides.set(skyOf(scene), "stormColor", skyColor);
    // What shows between the clouds, or without them.
    overrides.set(scene, "clearColor", skyColor.toColor4(scene.clearColor.a ?? 1));
  }

  /** Lights the fog with this frame's flash. */
  public addFlash(): void {
    weatherOf(this.scene).flash.color.scaleAndAddToRef(0.3, this.fogColor);
  }
}
