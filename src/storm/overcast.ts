import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { overridesOf } from "../engine/overrides.js";
import { skyOf } from "../render/sky/sky.js";
import { isFilmic } from "../render/toneCurve.js";
import { weatherOf } from "../weather/weather.js";
import { HORIZON_SHADE } from "./cloudBlocks.js";
import type { ISkyColors } from "./cloudDeck.js";
import { keptOf, type Daylight } from "./daylight.js";

/** How much of the daylight's own hue the clouds take. */
const HUE_SHARE = 0.3;
/** The horizon's radiance, as a share of the light on the ground: with a filmic tone curve, which darkens it, and without. */
const HORIZON_SHARE = { filmic: 0.31, plain: 0.197 };
/** The sky sheds at most this many times the horizon's radiance, or wet ground would outshine what it mirrors. */
const MAX_DIFFUSE = 2.85;
/** How much brighter the clouds are towards a sun that is all of the daylight. */
const SUN_GLOW = 0.4;

/** Finds the colours of an overcast sky from the scene's daylight, and carries them into its fog and background. */
export class Overcast implements ISkyColors {
  public readonly sky = new Color3();
  public readonly sunGlow = new Color3();

  /** What the night leaves of the clouds' brightness. */
  private dusk = 1;
  private readonly hue = new Color3();
  private readonly glow = new Vector3();
  private readonly horizon = new Color3();
  private readonly fogColor = new Color3();
  private readonly skyColor = new Color3();

  public constructor(private readonly scene: Scene) {}

  public follow({ total, sunColor }: Daylight, gloom: number, tint: Color3): void {
    const level = total.toLuminance() || 1e-9;
    const { exposure } = this.scene.imageProcessingConfiguration;
    // In proportion to the light by day, in whatever units. At night it falls off faster, but stays just visible.
    // A filmic curve darkens it enough by itself.
    this.dusk = isFilmic(this.scene) ? (level + 0.22) / (level + 0.06) : (level + 0.016) / (level + 0.46);
    const light = keptOf(this.scene, level, gloom) * level * this.dusk;
    const radiance = light * HORIZON_SHARE[isFilmic(this.scene) ? "filmic" : "plain"];
    // Bright cloud levels off short of white.
    const brightness = (radiance / (1 + 0.55 * radiance * exposure)) ** (1 / 2.2) / HORIZON_SHADE[1];
    const grey = 1 - HUE_SHARE;
    total
      .scaleToRef(HUE_SHARE / level, this.hue)
      .addInPlaceFromFloats(grey, grey, grey)
      .multiplyInPlace(tint);
    this.hue.scaleToRef(brightness, this.sky);
    sunColor.scaleToRef((SUN_GLOW * brightness) / level, this.sunGlow).multiplyInPlace(tint);
    this.horizon.set(HORIZON_SHADE[0], HORIZON_SHADE[1], HORIZON_SHADE[2]).multiplyInPlace(this.sky);
  }

  /** The linear light that the clouds shed on level ground: of the `wanted` luminance, as far as they are bright enough. */
  public diffuseLight(wanted: number): Color3 {
    const color = this.horizon.toLinearSpace();
    // A filmic curve would crush a night's ground to black.
    const lift = Math.max(this.dusk, 1);
    const [most, lifted] = [(MAX_DIFFUSE * lift ** 0.7) / Math.min(this.dusk, 1) ** 0.5, wanted * lift ** 2.6];
    return color.scaleInPlace(Math.min(most, lifted / (color.toLuminance() || 1)));
  }

  /** For this frame, takes the fog and the sky these shares of the way to the horizon's colour. */
  public blend(fogShare: number, skyShare: number, toSun: Vector3): void {
    const { scene, horizon, fogColor, skyColor } = this;
    const overrides = overridesOf(scene);
    Color3.LerpToRef(scene.fogColor, horizon, fogShare, fogColor);
    if (fogShare > 0) overrides.set(scene, "fogColor", fogColor);
    if (skyShare === 0) return;
    Color3.LerpToRef(skyOf(scene).color, horizon, skyShare, skyColor);
    overrides.set(skyOf(scene), "stormColor", skyColor);
    const glow = (skyShare * this.sunGlow.toLuminance()) / (this.sky.toLuminance() || 1);
    overrides.set(skyOf(scene), "glow", toSun.scaleToRef(glow / 2, this.glow));
    // What shows between the clouds, or without them.
    overrides.set(scene, "clearColor", skyColor.toColor4(scene.clearColor.a ?? 1));
  }

  /** Lights the fog with this frame's flash. */
  public addFlash(): void {
    weatherOf(this.scene).flash.color.scaleAndAddToRef(0.3, this.fogColor);
  }
}
