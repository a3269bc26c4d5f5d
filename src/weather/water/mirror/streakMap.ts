import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type { Vector2, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../../core/cleanup.js";
import { hasPixels } from "../../../engine/capabilities.js";
import { FullPass } from "../../../render/shader/fullPass.js";
import { skyOf } from "../../../render/sky/sky.js";
import { MIP_SPREADS, MirrorArea, NEARNESS_ALPHA } from "./mirrorChunk.js";
import { Streak, streakShader, streakVertex } from "./streakShader.js";

const SPREADS = [0, ...MIP_SPREADS];
export const STREAK_DRAWS = SPREADS.length;
/** Under closed cloud, lamps glare this much more in each mip. */
const GLARES = [0, 12, 85];
/** The brightest cloud is this many times as bright as the horizon, and is no lamp. */
const BRIGHTEST_CLOUD = 22;
/** Under closed cloud, what is darker than this share of the horizon gains up to this much. */
const DARK_LIFT = { below: 0.33, gain: 1.2 };
/** A lookup reads this many texels of its mip beyond its place. */
const MARGIN = 2;

/** A mirror's image for rough water: sharp in its first mip, and drawn out into longer streaks in the next two. */
export class StreakMap {
  public readonly texture: RenderTargetTexture;

  private readonly pass: FullPass;
  private readonly streak = Streak.create();
  private readonly drawn = MirrorArea.create().value;

  public constructor(
    private readonly scene: Scene,
    private readonly image: RenderTargetTexture,
    cleanup: Cleanup,
  ) {
    this.pass = new FullPass(scene, streakShader, cleanup, streakVertex);
    this.texture = cleanup.own(
      new RenderTargetTexture("mirrorStreaks", 4, scene, {
        type: image.textureType,
        samplingMode: Constants.TEXTURE_TRILINEAR_SAMPLINGMODE,
        generateMipMaps: true,
        generateDepthBuffer: false,
      }),
    );
    this.texture.anisotropicFilteringLevel = 1;
  }

  /** Takes the image's size, and says whether it can be drawn. */
  public prepare(): boolean {
    const { texture } = this;
    const { width, height } = this.image.getSize();
    if (!hasPixels(this.scene.getEngine())) return false;
    if (Math.min(width, height) < 2 ** MIP_SPREADS.length || !this.isReady()) return false;
    if (!this.image.depthStencilTexture) this.image.createDepthStencilTexture(0, false);
    if (texture.getRenderWidth() !== width || texture.getRenderHeight() !== height) texture.resize({ width, height });
    return true;
  }

  public isReady(): boolean {
    return this.pass.isReady();
  }

  /** Within the image's drawn `area`. A radian of spread is `smear` in the texture. Without `depths`, all counts as far. */
  public draw(area: Vector4, smear: Vector2, samples: readonly number[], depths: Vector4 | null): void {
    const { scene, image, streak, drawn } = this;
    const { width, height } = image.getSize();
    const sky = skyOf(scene);
    const horizon = sky.color.toLuminance() ** 2.2;
    streak.set({
      white: Math.max(1, BRIGHTEST_CLOUD * horizon),
      lift: DARK_LIFT.gain * sky.sunHidden,
      dark: DARK_LIFT.below * horizon + 1e-4,
      leastFar: depths ? 0 : 1,
      depths: depths ?? [0, 0, 0, 0],
    });
    SPREADS.forEach((spread, mip) => {
      const [marginX, marginY] = [(MARGIN << mip) / width, (MARGIN << mip) / height];
      drawn.set(area.x - marginX, area.y - marginY, area.z + marginX, area.w + marginY);
      streak.set({
        smear: [smear.x * spread, smear.y * spread],
        samples: mip === 0 ? 1 : samples[mip - 1],
        glare: GLARES[mip] * sky.sunHidden,
        nearness: mip === 0 ? NEARNESS_ALPHA : 0,
        aside: [(mip >> 1) / width, 0],
      });
      this.pass.draw(
        this.texture.renderTarget!,
        (effect) => {
          effect.setVector4("drawn", drawn).setVector4("area", area).setMatrix("streak", streak.value);
          effect.setTexture("image", image);
          effect.setDepthStencilTexture("depth", image);
        },
        0,
        mip,
      );
    });
    scene.resetCachedMaterial();
  }
}
