import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Light } from "@babylonjs/core/Lights/light.js";
import type { SpotLight } from "@babylonjs/core/Lights/spotLight.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { weatherOf } from "../weather/weather.js";
import type { PuddleUniforms } from "./puddleGraph.js";

const GLINTS = 4;
/** Where lights that have only a direction are put, in scene units. */
const FAR = 1e9;
/** The linear albedo that is expected of a texture, or of ground whose material is unknown. */
const USUAL_ALBEDO = 0.2;

/** What standard and physical materials say of their colour. */
interface IGroundMaterial {
  readonly diffuseColor?: Color3;
  readonly diffuseTexture?: BaseTexture | null;
  readonly albedoColor?: Color3;
  readonly baseColor?: Color3;
  readonly albedoTexture?: BaseTexture | null;
  readonly usePhysicalLightFalloff?: boolean;
}

/** Gathers the light that one puddle mirrors and that falls on it. */
export class PuddleLighting {
  /** The environment map to sample, if there is one. */
  public environment: BaseTexture | null = null;

  private readonly strengths = new Float64Array(GLINTS);
  private readonly falling = new Color3();
  private readonly color = new Color3();
  private readonly place = new Vector3();
  private readonly aim = new Vector3();
  private count = 0;

  public constructor(
    private readonly scene: Scene,
    private readonly uniforms: PuddleUniforms,
  ) {}

  /** `lit` is the mesh whose lights count, and `material` tells how the ground takes them. */
  public update(origin: Vector3, lit: AbstractMesh, material: Material | null): void {
    const { scene, uniforms, falling, color } = this;
    const ground = material as IGroundMaterial | null;
    const physical = !!(ground?.albedoColor ?? ground?.baseColor);
    this.count = 0;
    falling.set(0, 0, 0);
    uniforms.glow.set(0, 0, 0);
    for (let index = 0; scene.lightsEnabled && index < lit.lightSources.length; index++) {
      this.addLight(lit.lightSources[index], origin, physical, physical && ground?.usePhysicalLightFalloff !== false);
    }
    // Standard materials add up their lights in gamma space.
    if (!physical) {
      falling.toLinearSpaceToRef(falling);
      uniforms.glow.toLinearSpaceToRef(uniforms.glow);
    }
    this.updateSky(physical);
    this.addFlash();
    for (let index = this.count; index < GLINTS; index++) uniforms.colors.setRowFromFloats(index, 0, 0, 0, -1);

    const processing = scene.imageProcessingConfiguration;
    uniforms.light.set(falling.r, falling.g, falling.b, Number(processing.applyByPostProcess && processing.isEnabled));
    const albedo = ground?.albedoColor ?? ground?.baseColor ?? ground?.diffuseColor?.toLinearSpaceToRef(color);
    falling.multiplyToRef(albedo ?? Color3.BlackReadOnly, uniforms.ground);
    if (!albedo) uniforms.ground.copyFrom(falling);
    if (!albedo || ground?.albedoTexture || ground?.diffuseTexture) uniforms.ground.scaleInPlace(USUAL_ALBEDO);
  }

  private addLight(light: Light, origin: Vector3, physical: boolean, inverseSquare: boolean): void {
    const { color, place, aim } = this;
    const type = light.getTypeID();
    const intensity = light.getScaledIntensity();
    if (type === Light.LIGHTTYPEID_HEMISPHERICLIGHT) {
      const { direction, groundColor } = light as HemisphericLight;
      Color3.LerpToRef(groundColor, light.diffuse, 0.5 + (0.5 * direction.y) / (direction.length() || 1), color);
      color.scaleAndAddToRef(intensity, this.falling);
      color.scaleAndAddToRef(intensity, this.uniforms.glow);
    }
    if (type >= Light.LIGHTTYPEID_HEMISPHERICLIGHT) return;

    const lamp = light as SpotLight;
    const parented = lamp.computeTransformedInformation();
    if (type === Light.LIGHTTYPEID_POINTLIGHT) aim.setAll(0);
    else aim.copyFrom(parented ? lamp.transformedDirection : lamp.direction).normalize();
    const directional = type === Light.LIGHTTYPEID_DIRECTIONALLIGHT;
    if (directional) aim.scaleToRef(-FAR, place);
    else (parented ? lamp.transformedPosition : lamp.position).subtractToRef(origin, place);
    const distance = place.length() || 1e-6;
    const falloff = directional ? 0 : inverseSquare ? 1 : 4 / light.range ** 2;
    const halfAngle = type === Light.LIGHTTYPEID_SPOTLIGHT ? lamp.angle / 2 : NaN;

    const inCone = !(-Vector3.Dot(place, aim) / distance < Math.cos(halfAngle));
    const reaching = inverseSquare ? 1 / (1 + falloff * distance ** 2) : Math.max(0, 1 - distance / light.range);
    const share = ((directional ? 1 : reaching) * Math.max(0, place.y / distance)) / (physical ? Math.PI : 1);
    if (inCone) light.diffuse.scaleAndAddToRef(intensity * share, this.falling);

    light.diffuse.multiplyToRef(light.specular, color);
    if (!physical) color.toLinearSpaceToRef(color);
    color.scaleInPlace(physical ? intensity / Math.PI : intensity);
    this.addGlint(falloff, halfAngle);
  }

  private addFlash(): void {
    const { flash } = weatherOf(this.scene);
    flash.color.scaleAndAddToRef(0.7, this.uniforms.glow);
    flash.color.scaleAndAddToRef(0.3, this.falling);
    flash.color.scaleToRef(0.1, this.color);
    flash.direction.scaleToRef(FAR, this.place);
    this.addGlint(0, NaN);
  }

  /** Keeps the light in `color`, `place` and `aim` if it is among the strongest. `halfAngle` is NaN without a cone. */
  private addGlint(falloff: number, halfAngle: number): void {
    const { color, place, aim, strengths, uniforms } = this;
    const strength = (color.r + color.g + color.b) / (1 + falloff * place.lengthSquared());
    if (!(strength > 0)) return;
    let slot = this.count;
    if (slot < GLINTS) this.count++;
    else {
      slot = 0;
      for (let index = 1; index < GLINTS; index++) if (strengths[index] < strengths[slot]) slot = index;
      if (strengths[slot] >= strength) return;
    }
    strengths[slot] = strength;
    // A lamp is seen from well outside the cone that it lights.
    const end = halfAngle < Math.PI ? Math.cos(Math.min(1.7 * halfAngle, Math.PI)) - 1e-3 : -3;
    uniforms.places.setRowFromFloats(slot, place.x, place.y, place.z, end);
    uniforms.colors.setRowFromFloats(slot, color.r, color.g, color.b, falloff);
    uniforms.aims.setRowFromFloats(slot, aim.x, aim.y, aim.z, halfAngle < Math.PI ? Math.cos(halfAngle) : -2);
  }

  private updateSky(lightsGround: boolean): void {
    const { scene, color } = this;
    const { sky, glow, toSky } = this.uniforms;
    const map = scene.environmentTexture;
    this.environment = map?.isCube && map.isReady() ? map : null;
    if (!map || !this.environment) {
      color.set(scene.clearColor.r, scene.clearColor.g, scene.clearColor.b);
      if (!scene.imageProcessingConfiguration.applyByPostProcess) color.toLinearSpaceToRef(color);
      sky.set(color.r, color.g, color.b, 0);
      // A bright clear colour is a sky already.
      glow.scaleInPlace(Math.max(0, 1 - 1.5 * color.g));
      return;
    }
    const level = map.level * scene.environmentIntensity;
    sky.set(level, level, level, map.gammaSpace ? 2 : 1);
    glow.set(0, 0, 0);
    toSky.copyFrom(map.getReflectionTextureMatrix());
    const flipY = map.coordinatesMode === Constants.TEXTURE_INVCUBIC_MODE ? -1 : 1;
    const flipZ = map.invertZ === scene.useRightHandedSystem ? 1 : -1;
    for (let row = 0; row < 12; row += 4) toSky.multiplyAtIndex(row + 1, flipY).multiplyAtIndex(row + 2, flipZ);
    const harmonics = lightsGround ? map.sphericalPolynomial : null;
    if (!harmonics) return;
    const { y, yy } = harmonics;
    color.set(Math.max(0, y.x + yy.x), Math.max(0, y.y + yy.y), Math.max(0, y.z + yy.z));
    color.scaleAndAddToRef(level, this.falling);
  }
}
