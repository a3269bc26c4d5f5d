import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { uniform, uniforms, type Source } from "../../render/graph/nodeGraph.js";
import type { SceneLight } from "../../render/sceneLights.js";
import { environmentLevelOf, environmentLightToRef, environmentTurnToRef } from "../../render/sky/environment.js";
import { skyOf } from "../../render/sky/sky.js";
import type { IPoolLook } from "../groundWater.js";
import { weatherOf } from "../weather.js";
import { GlintAxis, GlintColor, GlintPosition, MAX_GLINTS } from "./glintBlock.js";
import { MirroredSky, SkyLoss } from "./reflectionBlock.js";

/** Where lights that have only a direction are put, in scene units. */
const FAR = 1e9;
/** How bright the sky is in a flash, for the light that this casts. */
const FLASH_IN_SKY = 0.8;
/** A lamp is seen from this many times as far off its axis as it lights. */
const SEEN_CONE = 1.7;
/** A standard material would be burnt out by a brighter lamp, so such a one is meant for physical ones. */
const BRIGHTEST_STANDARD_LAMP = 4;
/** The `SkyLoss` of pools, which mirror the sky as their material does: its environment, or else the sky's colour. */
const POOL_SKY_LOSS = {
  environment: { clear: 0.6, storm: { always: 0.25, fromAbove: 0 } },
  color: { clear: 0.8, storm: { always: 0, fromAbove: 0.95 } },
};

interface IGlint {
  readonly light: SceneLight;
  readonly offset: Vector3;
  readonly color: Color3;
  readonly squareFalloff: number;
  readonly strength: number;
}

/** The light that a body of water mirrors, and the light that falls on it. */
export class WaterLighting {
  /** The environment map to sample, if there is one. */
  public environment: BaseTexture | null = null;
  /** The linear light on level ground there. */
  public readonly falling = new Color3();
  /** The even part of the mirrored sky. */
  public readonly skyColor = new Color3();

  private readonly sky = MirroredSky.create();
  private readonly loss = SkyLoss.create();
  private readonly glow = new Color3();
  private readonly toSky = Matrix.Zero();
  private readonly positions = Matrix.Zero();
  private readonly colors = Matrix.Zero();
  private readonly axes = Matrix.Zero();
  private readonly color = new Color3();

  public constructor(private readonly scene: Scene) {}

  /** For a `WaterReflectionBlock`. */
  public skyInputs(): Record<string, Source> {
    return uniforms({ sky: this.sky, glow: this.glow, toSky: this.toSky, loss: this.loss });
  }

  /** For a `WaterGlintBlock`. */
  public glintInputs(): Record<string, Source> {
    return {
      positions: uniform("places", this.positions),
      colors: uniform("colors", this.colors),
      axes: uniform("aims", this.axes),
    };
  }

  /**
   * For water at `origin`, on ground that takes `lights` as a `physical` material does, or as a standard one. As that gets
   * `soaked`, it mirrors the sky no more than the `pools` there do.
   */
  public update(
    origin: Vector3,
    lights: readonly SceneLight[],
    physical: boolean,
    soaked: number,
    pools: IPoolLook | null,
  ): void {
    const { falling, glow, color } = this;
    falling.setAll(0);
    glow.setAll(0);
    const glints: IGlint[] = [];
    for (const light of lights) {
      if (light.kind !== "hemispheric") glints.push(this.addLight(light, origin, physical));
      else glow.addInPlace(light.hemisphereToRef(0.5 + 0.5 * light.direction.y, color));
    }
    falling.addInPlace(glow);
    // Standard materials add up their lights in gamma space.
    if (!physical) for (const sum of [falling, glow]) sum.toLinearSpaceToRef(sum);
    this.packGlints(
      glints.filter(({ strength }) => strength > 0).sort((first, second) => second.strength - first.strength),
    );
    this.updateSky();
    glow.scaleInPlace(1 - soaked);
    const { clear, storm } = POOL_SKY_LOSS[physical && this.environment ? "environment" : "color"];
    const { sunHidden } = skyOf(this.scene);
    // Pools that have the mirror see all of a storm's clouds in it.
    const dimmed = pools?.hasMirror ? 0 : soaked * sunHidden;
    this.loss.set({
      always: dimmed * storm.always,
      fromAbove: soaked * (1 - sunHidden) * clear + dimmed * storm.fromAbove,
    });
    if (physical && this.environment) falling.addInPlace(environmentLightToRef(this.scene, 1, color));
  }

  private addLight(light: SceneLight, origin: Vector3, physical: boolean): IGlint {
    const { intensity, direction, isLamp, source } = light;
    const offset = isLamp ? light.position.subtract(origin) : direction.scale(-FAR);
    const distance = offset.length() || 1e-6;
    const inverseSquare = !light.fallsLinearly && (physical || intensity > BRIGHTEST_STANDARD_LAMP);
    const squareFalloff = !isLamp ? 0 : inverseSquare ? 1 : 4 / source.range ** 2;
    const diffuseScale = physical ? 1 / Math.PI : 1;
    const inCone = light.kind === "spot" ? light.shareAt(-offset.dot(direction) / distance, physical) : 1;
    const reaching = !isLamp ? 1 : inverseSquare ? 1 / (1 + distance ** 2) : Math.max(0, 1 - distance / source.range);
    light.color.scaleAndAddToRef(inCone * reaching * Math.max(0, offset.y / distance) * diffuseScale, this.falling);

    const color = source.diffuse.multiply(source.specular);
    if (!physical) color.toLinearSpaceToRef(color);
    color.scaleInPlace(intensity * diffuseScale);
    const strength = (color.r + color.g + color.b) / (1 + squareFalloff * distance ** 2);
    return { light, offset, color, squareFalloff, strength };
  }

  private packGlints(glints: readonly IGlint[]): void {
    const [positions, colors, axes] = [this.positions, this.colors, this.axes].map((matrix) => {
      matrix.markAsUpdated();
      return matrix.asArray();
    });
    for (let slot = 0; slot < MAX_GLINTS; slot++) {
      const { light, offset = [0, FAR, 0], color = [0, 0, 0], squareFalloff = 0 } = glints.at(slot) ?? {};
      const hasCone = light !== undefined && light.halfAngle < Math.PI;
      // Without a cone, both cosines lie below any that a ray can have.
      const coneEndCosine = hasCone ? Math.cos(Math.min(SEEN_CONE * light.halfAngle, Math.PI)) - 1e-3 : -3;
      const coneFullCosine = hasCone ? Math.cos(light.halfAngle) : -2;
      GlintPosition.write(positions, 4 * slot, { offset, coneEndCosine });
      GlintColor.write(colors, 4 * slot, { color, squareFalloff });
      GlintAxis.write(axes, 4 * slot, { direction: light?.direction ?? Vector3.ZeroReadOnly, coneFullCosine });
    }
  }

  private updateSky(): void {
    const { scene, skyColor: color, glow, toSky } = this;
    const { color: background, cloudCover, unmirroredCover } = skyOf(scene);
    const map = scene.environmentTexture;
    this.environment = map?.isCube && map.isReady() ? map : null;
    color.copyFrom(background);
    // The clouds are cool, lean to the sky's hue, and fade before one that is black, or bright enough to be a sky itself.
    const brightest = Math.max(color.r, color.g, color.b) + 0.01;
    const gain = Math.min(0.3 + 8 * brightest, Math.max(0.2, 3.5 - 3.8 * brightest)) / brightest;
    glow.r *= 0.5 * brightest + 0.4 * color.r;
    glow.g *= 0.6 * brightest + 0.4 * color.g;
    glow.b *= 0.6 * brightest + 0.4 * color.b;
    glow.scaleInPlace(gain * (1 - cloudCover));
    if (skyOf(scene).stormColor || !scene.imageProcessingConfiguration.applyByPostProcess)
      color.toLinearSpaceToRef(color);
    if (this.environment) color.scaleInPlace(unmirroredCover);
    weatherOf(scene).flash.color.scaleAndAddToRef(FLASH_IN_SKY, color);
    this.sky.set({
      color,
      environmentLevel: environmentLevelOf(scene) * (1 - unmirroredCover) * (map?.gammaSpace ? -1 : 1),
    });
    if (this.environment) environmentTurnToRef(scene, this.environment, toSky);
  }
}
