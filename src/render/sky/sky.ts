import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { lerp } from "../../core/math.js";
import { perScene } from "../../core/perScene.js";

const OVERCAST_GAIN = 9;
/** From far above, mirrored clouds look like dirt, so this share of their exaggeration goes. */
const PLAIN_FROM_AFAR = 0.8;

/** The sky of a scene, about which all that is lit, mirrored or hazed agrees. A storm writes it in a frame's advance step. */
export class Sky {
  /** The share of it that a deck of clouds hides, from 0 to 1. */
  public cloudCover = 0;
  /** The share by which the clouds have taken the place of the environment's own picture. */
  public environmentShare = 0;
  /** The share by which daylight comes from the whole sky and not from one direction, so that nothing glints with it. */
  public sunHidden = 0;
  /** From 0 to 1: how far water's mirror, while it is drawn, shows clouds as bright as the light that they shed. */
  public waterLift = 0;
  /** Towards where the clouds are brightest. Its length is by how much, as a share of `color`. */
  public glow = new Vector3();
  /** The user's sky boxes while clouds hide all of them, and the layers of those clouds. */
  public hidden: { readonly boxes: readonly AbstractMesh[]; readonly layerMask: number } | null = null;
  /** What a storm's clouds are made of, or null. See `cloudNoise`. */
  public cloudNoise: BaseTexture | null = null;
  /** The colour that a storm gives it, or null. */
  public stormColor: Color3 | null = null;

  private readonly ownColor = new Color3();

  public constructor(private readonly scene: Scene) {}

  /** The share of `color` that must be mixed into a reflection of the environment, for clouds that this does not show. */
  public get unmirroredCover(): number {
    return this.environmentShare < 1
      ? Math.max(0, this.cloudCover - this.environmentShare) / (1 - this.environmentShare)
      : 0;
  }

  /** The sky boxes that need not be drawn for a camera. */
  public hiddenFrom({ layerMask }: Camera): readonly AbstractMesh[] {
    return this.hidden && this.hidden.layerMask & layerMask ? this.hidden.boxes : [];
  }

  /**
   * What water mirrors when seen from above, given its `own` reflectance. A storm's clouds are drawn darker than the
   * light that they shed, so that a level stays playable, and under them true reflections would drown. `farAbove` is that of
   * the camera's focus.
   */
  public reflectanceOf(own: number, farAbove: number): number {
    const gain = 1 + OVERCAST_GAIN * this.sunHidden;
    return lerp((own * gain) / (1 + own * (gain - 1)), own, PLAIN_FROM_AFAR * farAbove);
  }

  /** Its colour at the horizon, in gamma space: a storm's, or else the scene's own background. */
  public get color(): Color3 {
    const { r, g, b } = this.scene.clearColor;
    return this.stormColor ?? this.ownColor.set(r, g, b);
  }
}

export const skyOf = /* @__PURE__ */ perScene((scene) => new Sky(scene));
