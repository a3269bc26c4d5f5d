import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { SphericalPolynomial } from "@babylonjs/core/Maths/sphericalPolynomial.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { clamp } from "../core/math.js";
import type { Quality } from "../core/quality.js";
import { hasPixels } from "../engine/capabilities.js";
import { rebindFrozenMaterials } from "../engine/materials/recompile.js";
import { overridesOf } from "../engine/overrides.js";
import { overrideTexels } from "../engine/textureSwap.js";
import { FullPass } from "../render/shader/fullPass.js";
import { environmentLevelOf, environmentLightToRef, environmentTurnToRef } from "../render/sky/environment.js";
import { skyOf } from "../render/sky/sky.js";
import type { CloudDeck } from "./cloudDeck.js";
import { EnvironmentLook, environmentShader } from "./environmentShader.js";
import type { Overcast } from "./overcast.js";
import { SkyCube } from "./skyCube.js";
const CUBE_SIZE: Readonly<Record<Quality, number>> = { low: 64, medium: 128, high: 256 };
const DIFFUSE_CUBE_SIZE = 16;
/** The cube is drawn again when a colour has changed by this share, or the clouds have moved by about a texel. */
const COLOR_STEP = 0.02;
const DRIFT_STEPS_PER_TEXEL = 6;
/** The ground's light, as shares of the sky's diffuse light. */
const GROUND_LIMITS = [0.1, 0.25] as const;
/** How much more light comes from the side of the sun. */
const SUN_SIDE = 0.08;

function rounded(value: number): number {
  return value > 0 ? Math.exp(COLOR_STEP * Math.round(Math.log(value) / COLOR_STEP)) : 0;
}

/** While a frame is drawn, puts the storm's sky in the place of the scene's environment, for light and reflections. */
export class SkyEnvironment {
  private readonly pass: FullPass;
  private readonly look = EnvironmentLook.create();
  private readonly toCube = new Matrix();
  private readonly toWorld = new Matrix();
  private cubes: SkyCube[] = [];
  private irradiance: SphericalPolynomial | null = null;
  /** What the cubes show. */
  private drawnLook = "";
  private drawnDrift = "";

  public constructor(
    private readonly scene: Scene,
    private readonly quality: Quality,
    private readonly deck: CloudDeck,
    cleanup: Cleanup,
  ) {
    this.pass = new FullPass(scene, environmentShader, cleanup);
    cleanup.observe(scene.getEngine().onContextRestoredObservable, () => this.release());
    cleanup.add(() => this.release());
  }

  /** The environment, if it can be replaced. A probe cannot, since it is drawn into within the frame. */
  public get original(): BaseTexture | null {
    const { environmentTexture: texture } = this.scene;
    const isFit = texture?.isCube && !texture.isRenderTarget && texture.isReady() && texture.sphericalPolynomial?.yy;
    return isFit && hasPixels(this.scene.getEngine()) && environmentLevelOf(this.scene) > 0 && this.isReady()
      ? texture
      : null;
  }

  public isReady(): boolean {
    return this.pass.isReady();
  }

  /** For this frame, replaces `share` of it. Clouds hide `dimming` of what is behind them, and shed `diffuse` on the ground. */
  public replace(share: number, dimming: number, overcast: Overcast, toSun: Vector3, diffuse: Color3): void {
    const { scene, original, look, deck } = this;
    if (!original || share === 0) return this.release();
    const size = CUBE_SIZE[this.quality];
    const { irradianceTexture } = original;
    if (!this.cubes[0]?.standsFor(original) || (irradianceTexture && !this.cubes[1]?.standsFor(irradianceTexture))) {
      this.release();
      this.cubes.push(new SkyCube(scene, original, size, false));
      if (irradianceTexture?.isCube) this.cubes.push(new SkyCube(scene, irradianceTexture, DIFFUSE_CUBE_SIZE, true));
    }
    environmentTurnToRef(scene, original, this.toCube).transposeToRef(this.toWorld);
    const level = environmentLevelOf(scene);
    const [skyColor, sunColor, light] = [overcast.sky, overcast.sunGlow, diffuse].map((color) =>
      color.asArray().map(rounded),
    );
    look.set({
      ...{ skyColor, sunColor, diffuse: light, level: rounded(level) },
      toSun: toSun.asArray().map((part) => Math.round(part / COLOR_STEP) * COLOR_STEP),
      dimming: 1 - rounded(1 - dimming),
      share: 1 - rounded(1 - share),
      brightestGround: rounded(GROUND_LIMITS[1] * diffuse.toLuminance()),
    });
    const pattern = deck.patternAt(1 / (DRIFT_STEPS_PER_TEXEL * size));
    const drawnLook = [look.value.m, this.toCube.m, deck.weather.value.asArray().map((part) => part.toFixed(2))].join();
    const drawnDrift = [pattern.drift.asArray(), pattern.fineDrift.asArray()].join();
    const changed = drawnLook !== this.drawnLook;
    if (changed) {
      this.irradiance = this.irradianceOf(original, Color3.FromArray(light), toSun);
      rebindFrozenMaterials(scene);
    }
    for (const cube of changed || drawnDrift !== this.drawnDrift ? this.cubes : []) {
      cube.draw(this.pass, changed, (effect) => {
        effect.setMatrix("look", look.value);
        effect.setMatrix("toWorld", this.toWorld);
        effect.setVector4("drift", pattern.drift);
        effect.setVector2("fineDrift", pattern.fineDrift);
        effect.setVector2("weather", deck.weather.value);
        effect.setTexture("noise", deck.noise);
      });
    }
    Object.assign(this, { drawnLook, drawnDrift });
    for (const cube of this.cubes) overrideTexels(scene, cube.original, cube.target, this.irradiance);
    overridesOf(scene).set(skyOf(scene), "environmentShare", share);
  }

  /** For when no more frames will be replaced, for now. */
  public release(): void {
    if (this.cubes.length === 0) return;
    for (const cube of this.cubes) cube.dispose();
    this.cubes = [];
    this.drawnLook = "";
    rebindFrozenMaterials(this.scene);
  }

  /** An even sky over even ground lights a surface by its normal's height alone. */
  private irradianceOf(original: BaseTexture, sky: Color3, toSun: Vector3): SphericalPolynomial {
    const share = this.look.get("share");
    const ground = environmentLightToRef(this.scene, -1, new Color3()).addInPlaceFromFloats(1e-9, 1e-9, 1e-9);
    const [darkest, brightest] = GROUND_LIMITS.map((limit) => limit * sky.toLuminance());
    ground.scaleInPlace(clamp(ground.toLuminance(), darkest, brightest) / ground.toLuminance());
    const [above, below] = [sky, ground].map((color) =>
      Vector3.FromArray(color.asArray()).scale(share / (2 * this.look.get("level"))),
    );
    const lean = Vector3.TransformNormal(new Vector3(2 * SUN_SIDE * toSun.x, 1, 2 * SUN_SIDE * toSun.z), this.toCube);
    const result = new SphericalPolynomial();
    for (const term of ["x", "y", "z", "xx", "yy", "zz", "xy", "yz", "zx"] as const)
      original.sphericalPolynomial![term].scaleToRef(1 - share, result[term]);
    for (const axis of ["x", "y", "z"] as const) {
      result[axis].addInPlace(above.subtract(below).scale(lean[axis]));
      result[`${axis}${axis}` as "xx"].addInPlace(above.add(below));
    }
    return result;
  }
}
