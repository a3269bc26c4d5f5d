import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../../core/perScene.js";

/** The sky of a scene, about which all that is lit, mirrored or hazed agrees. A storm writes it in a frame's advance step. */
export class Sky {
  /** The share of it that a deck of clouds hides, from 0 to 1. What mirrors the environment shows that share of `color`. */
  public cloudCover = 0;
  /** The colour that a storm gives it, or null. */
  public stormColor: Color3 | null = null;

  private readonly ownColor = new Color3();

  public constructor(private readonly scene: Scene) {}

  /** Its colour at the horizon, in gamma space: a storm's, or else the scene's own background. */
  public get color(): Color3 {
    const { r, g, b } = this.scene.clearColor;
    return this.stormColor ?? this.ownColor.set(r, g, b);
  }
}

export const skyOf = /* @__PURE__ */ perScene((scene) => new Sky(scene));
