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
import { isEffectMesh } from "../core/effectMesh.js";
import { cloudCoverOf } from "../weather/cloudCover.js";
import { weatherOf } from "../weather/weather.js";
import type { PuddleUniforms } from "./puddleGraph.js";

const GLINTS = 4;
/** Where lights that have only a direction are put, in scene units. */
const FAR = 1e9;
/** The linear albedo that is expected of a texture, or of ground whose material is unknown. */
const USUAL_ALBEDO = 0.2;
/** How bright the sky is in a flash, for the light that this casts. */
const FLASH_IN_SKY = 0.8;
const WHITE = /* @__PURE__ */ new Color3(1, 1, 1);

/** What standard, physical and grid materials say of their colour. */
interface IGroundMaterial {
  readonly disableLighting?: boolean;
  readonly unlit?: boolean;
  readonly emissiveColor?: Color3;
  readonly diffuseColor?: Color3;
  readonly diffuseTexture?: BaseTexture | null;
  readonly albedoColor?: Color3;
  readonly baseColor?: Color3;
  readonly mainColor?: Color3;
  readonly albedoTexture?: BaseTexture | null;
}

/** Gathers the light that one puddle mirrors and that falls on it. */
export class PuddleLighting {
  /** The environment map to sample, if there is one. */
  public environment: BaseTexture | null = null;

  private readonly strengths = new Float64Array(GLINTS);
  private readonly falling = new Color3();
  private readonly expected = new Color3();
  // The light that is being added. `halfAngle` is NaN without a cone.
  private readonly color = new Color3();
  private readonly place = new Vector3();
  private readonly aim = new Vector3();
  private falloff = 0;
  private halfAngle = NaN;

  private count = 0;

  public constructor(
    private readonly scene: Scene,
    private readonly uniforms: PuddleUniforms,
  ) {}

  /** `lit` is the mesh whose lights count, and `material` tells how the ground takes them. */
  public update(origin: Vector3, lit: AbstractMesh, material: Material | null, opacity: number): void {
    const { scene, uniforms, falling, color, expected } = this;
    const ground = material as IGroundMaterial | null;
    const physical = !!(ground?.albedoColor ?? ground?.baseColor);
    this.count = 0;
    falling.set(0, 0, 0);
    uniforms.glow.set(0, 0, 0);
    for (let index = 0; scene.lightsEnabled && index < lit.lightSources.length; index++) {
      this.addLight(lit.lightSources[index], origin, physical);
    }
    // Standard materials add up their lights in gamma space.
    if (!physical) {
      falling.toLinearSpaceToRef(falling);
      uniforms.glow.toLinearSpaceToRef(uniforms.glow);
    }
    this.updateSky(physical);
    for (let index = this.count; index < GLINTS; index++) {
      uniforms.places.setRowFromFloats(index, 0, FAR, 0, -3);
      uniforms.colors.setRowFromFloats(index, 0, 0, 0, 0);
    }

    const unlit = ground?.disableLighting || ground?.unlit || ground?.mainColor;
    const gamma = unlit ? (ground.mainColor ?? ground.emissiveColor) : ground?.diffuseColor;
    const albedo = ground?.albedoColor ?? ground?.baseColor ?? gamma?.toLinearSpaceToRef(color);
    // A host without a material is white.
    const known = (albedo || (!ground && !isEffectMesh(lit))) && !(ground?.albedoTexture ?? ground?.diffuseTexture);
    (unlit ? WHITE : falling).scaleToRef(known ? 1 : USUAL_ALBEDO, expected).multiplyInPlace(albedo ?? WHITE);
    const { applyByPostProcess, isEnabled } = scene.imageProcessingConfiguration;
    uniforms.ground.set(expected.r, expected.g, expected.b, Number(applyByPostProcess && isEnabled));
    uniforms.light.set(falling.r, falling.g, falling.b, opacity ** 2);
  }

  private addLight(light: Light, origin: Vector3, physical: boolean): void {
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
    // A standard material would be burnt out by a lamp this bright, so it is meant for physical ones.
    const inverseSquare = light.falloffType !== Light.FALLOFF_STANDARD && (physical || intensity > 4);
    const falloff = directional ? 0 : inverseSquare ? 1 : 4 / light.range ** 2;
    const halfAngle = type === Light.LIGHTTYPEID_SPOTLIGHT ? lamp.angle / 2 : NaN;

    const inCone = !(-Vector3.Dot(place, aim) / distance < Math.cos(halfAngle));
    const reaching = inverseSquare ? 1 / (1 + falloff * distance ** 2) : Math.max(0, 1 - distance / light.range);
    const share = ((directional ? 1 : reaching) * Math.max(0, place.y / distance)) / (physical ? Math.PI : 1);
    if (inCone) light.diffuse.scaleAndAddToRef(intensity * share, this.falling);

    light.diffuse.multiplyToRef(light.specular, color);
    if (!physical) color.toLinearSpaceToRef(color);
    color.scaleInPlace(physical ? intensity / Math.PI : intensity);
    this.falloff = falloff;
    this.halfAngle = halfAngle;
    this.addGlint();
  }

  /** Keeps the light that is being added if it is among the strongest. */
  private addGlint(): void {
    const { color, place, aim, falloff, halfAngle, strengths, uniforms } = this;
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
    const { clearColor } = scene;
    color.set(clearColor.r, clearColor.g, clearColor.b);
    // The clouds are cool, lean to the clear colour's hue, and fade before one that is black, or bright enough to be a sky itself.
    const brightest = Math.max(color.r, color.g, color.b) + 0.01;
    const gain = Math.min(0.3 + 8 * brightest, Math.max(0.2, 3.5 - 3.8 * brightest)) / brightest;
    glow.r *= 0.5 * brightest + 0.4 * color.r;
    glow.g *= 0.6 * brightest + 0.4 * color.g;
    glow.b *= 0.6 * brightest + 0.4 * color.b;
    const overcast = cloudCoverOf(scene).share;
    glow.scaleInPlace(gain * (1 - overcast));
    if (!scene.imageProcessingConfiguration.applyByPostProcess) color.toLinearSpaceToRef(color);
    if (this.environment) color.scaleInPlace(overcast);
    weatherOf(scene).flash.color.scaleAndAddToRef(FLASH_IN_SKY, color);
    const level = map ? map.level * scene.environmentIntensity : 0;
    sky.set(color.r, color.g, color.b, level * (1 - overcast) * (map?.gammaSpace ? -1 : 1));
    if (!map || !this.environment) return;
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
