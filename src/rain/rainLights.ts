import type { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Light } from "@babylonjs/core/Lights/light.js";
import type { ShadowLight } from "@babylonjs/core/Lights/shadowLight.js";
import type { SpotLight } from "@babylonjs/core/Lights/spotLight.js";
import "@babylonjs/core/Materials/Textures/baseTexture.polynomial.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { weatherOf } from "../weather/weather.js";
import type { RainView } from "./rainView.js";

/** A drop is a lens onto most of the sky, so it shows more of that than of the ground. */
const SKY_SHARE = 0.75;
const SUN_SHARE = 0.5;
/** A point light reaches all the rain in sight, so it may not be as bright in it as a cone. */
const BULB_SHARE = 0.4;
/** Scenes give their lamps intensities from 1 to 1,000. In the rain all are drawn somewhat towards this one. */
const STREET_LAMP = 20;
/** Most of a flash reaches the rain through the hemispheric light that it brightens. */
const FLASH_SHARE = 0.15;
/** The fourth distant light is lightning. */
const MAX_SUNS = 3;

/** Four lamps, as `RainLampLightBlock` takes them. A new 64-bit matrix is empty, so these start as zeros. */
export class LampGroup {
  public readonly places = Matrix.Zero();
  public readonly cones = Matrix.Zero();
  public readonly colors = Matrix.Zero();
}

function isLamp(light: Light): boolean {
  return light.getTypeID() === Light.LIGHTTYPEID_POINTLIGHT || light.getTypeID() === Light.LIGHTTYPEID_SPOTLIGHT;
}

function setColumn(matrix: Matrix, column: number, value: Vector3, w: number): void {
  const numbers = matrix.asArray() as number[];
  numbers[column] = value.x;
  numbers[column + 4] = value.y;
  numbers[column + 8] = value.z;
  numbers[column + 12] = w;
  matrix.markAsUpdated();
}

/** Gathers the scene's lights for the rain's shaders. Adding, removing or changing one compiles nothing. */
export class RainLights {
  public readonly ambient = new Vector3();
  public readonly sunDirections = Matrix.Zero();
  public readonly sunColors = Matrix.Zero();
  public readonly groups: readonly LampGroup[];
  public lampCount = 0;

  /** The lamps that matter most to this view, best first, and the next best. */
  private readonly lamps: (ShadowLight | null)[];
  private readonly weights: Float64Array;
  private readonly vector = new Vector3();

  public constructor(
    private readonly scene: Scene,
    private readonly maxLamps: number,
  ) {
    this.groups = Array.from({ length: maxLamps / 4 }, () => new LampGroup());
    this.lamps = Array.from({ length: maxLamps + 1 }, () => null);
    this.weights = new Float64Array(maxLamps + 1);
  }

  /** An environment's irradiance is worked out on the first request, and arrives later. */
  public isReady(): boolean {
    const environment = this.scene.environmentTexture;
    return !environment?.isCube || !environment.isReady() || environment.sphericalPolynomial !== null;
  }

  /** The scene's point and spot lights, lit or not. */
  public countLamps(): number {
    return this.scene.lights.filter(isLamp).length;
  }

  /** Takes the lights that would shine on `mesh`, so that their lists and layer masks hold for the rain too. */
  public gather(view: RainView, radius: number, mesh: AbstractMesh): void {
    const { scene, vector, weights } = this;
    this.gatherEnvironment();
    weights.fill(0);
    let suns = 0;
    for (let index = 0; scene.lightsEnabled && index < scene.lights.length; index++) {
      const light = scene.lights[index];
      if (!light.isEnabled() || !(light.intensity > 0) || !light.canAffectMesh(mesh)) continue;
      const type = light.getTypeID();
      if (isLamp(light)) {
        this.weigh(light as ShadowLight, view, radius);
      } else if (type === Light.LIGHTTYPEID_HEMISPHERICLIGHT) {
        this.addHemisphere(light as HemisphericLight);
      } else if (type === Light.LIGHTTYPEID_DIRECTIONALLIGHT) {
        if (suns === MAX_SUNS) {
          this.ambient.addInPlace(this.colorOf(light, SUN_SHARE / 2));
          continue;
        }
        setColumn(this.sunDirections, suns, this.directionOf(light as ShadowLight), 0);
        setColumn(this.sunColors, suns++, this.colorOf(light, SUN_SHARE), 0);
      }
    }
    while (suns < MAX_SUNS) setColumn(this.sunColors, suns++, Vector3.ZeroReadOnly, 0);
    const { color, direction } = weatherOf(scene).flash;
    setColumn(this.sunDirections, MAX_SUNS, direction.negateToRef(vector), 0);
    setColumn(this.sunColors, MAX_SUNS, vector.set(color.r, color.g, color.b).scaleInPlace(FLASH_SHARE), 0);
    const filled = this.lampCount;
    this.lampCount = 0;
    for (let slot = 0; slot < this.maxLamps && (slot < filled || weights[slot] > 0); slot++) this.packLamp(slot, view);
    this.lamps.fill(null);
  }

  /** Dims a lamp as the best one outside the first `kept` catches up with it, so that they change places unseen. */
  public lead(slot: number, kept: number): number {
    return Math.min(1, 4 * (1 - this.weights[kept] / this.weights[slot])) || 0;
  }

  private gatherEnvironment(): void {
    const { ambient, scene } = this;
    const environment = scene.environmentTexture;
    const light = environment?.isReady() ? environment.sphericalPolynomial : null;
    if (!light) return void ambient.setAll(0);
    // Half the irradiance from above, and half the mean from all round.
    ambient
      .copyFrom(light.xx)
      .addInPlace(light.zz)
      .scaleInPlace(1 / 6);
    light.yy.scaleAndAddToRef(2 / 3, ambient);
    light.y.scaleAndAddToRef(0.5, ambient);
    ambient
      .maximizeInPlaceFromFloats(0, 0, 0)
      .scaleInPlace(Math.max(0, scene.environmentIntensity * environment!.level));
  }

  private addHemisphere(light: HemisphericLight): void {
    const sky = 0.5 + ((SKY_SHARE - 0.5) * light.direction.y) / (light.direction.length() || 1);
    const ground = light.getScaledIntensity() * (1 - sky);
    const { r, g, b } = light.groundColor;
    this.ambient.addInPlace(this.colorOf(light, sky)).addInPlaceFromFloats(r * ground, g * ground, b * ground);
  }

  /** Sorts a lamp into the list by its light in the middle of the drawn rain. */
  private weigh(light: ShadowLight, view: RainView, radius: number): void {
    const { lamps, weights } = this;
    view.forward.scaleAndAddToRef(-radius / 2, this.placeOf(light, view));
    const squared = this.vector.lengthSquared() + (radius * radius) / 4;
    const { x, y, z } = this.colorOf(light, 1);
    const weight = (x + y + z) / squared;
    let slot = this.maxLamps;
    if (!(weight > weights[slot])) return;
    for (; slot > 0 && weights[slot - 1] < weight; slot--) {
      weights[slot] = weights[slot - 1];
      lamps[slot] = lamps[slot - 1];
    }
    weights[slot] = weight;
    lamps[slot] = light;
  }

  private packLamp(slot: number, view: RainView): void {
    const { places, cones, colors } = this.groups[slot >> 2];
    const light = this.lamps[slot];
    const column = slot & 3;
    if (!light) return setColumn(colors, column, Vector3.ZeroReadOnly, 0);
    this.lampCount++;
    setColumn(places, column, this.placeOf(light, view), view.unitsPerMeter / Math.max(light.range, 1e-6));
    const spot = light.getTypeID() === Light.LIGHTTYPEID_SPOTLIGHT;
    const lead = this.lead(slot, this.maxLamps) * (spot ? 1 : BULB_SHARE);
    const physical = light.falloffType !== Light.FALLOFF_STANDARD;
    const strength = light.getScaledIntensity() / view.unitsPerMeter ** 2;
    const evened = physical ? (STREET_LAMP / strength) ** 0.4 / view.unitsPerMeter ** 2 : 1;
    setColumn(colors, column, this.colorOf(light, lead * evened), Number(physical));
    if (!spot) return setColumn(cones, column, Vector3.ZeroReadOnly, 1);
    const { angle, innerAngle } = light as SpotLight;
    const outer = Math.cos(angle / 2);
    const steepness = 1 / Math.max(Math.cos(Math.max(innerAngle, 0.5 * angle) / 2) - outer, 1e-4);
    setColumn(cones, column, this.directionOf(light).scaleInPlace(steepness), -outer * steepness);
  }

  private colorOf(light: Light, share: number): Vector3 {
    const { r, g, b } = light.diffuse;
    return this.vector.set(r, g, b).scaleInPlace(light.getScaledIntensity() * share);
  }

  private directionOf(light: ShadowLight): Vector3 {
    const direction = light.computeTransformedInformation() ? light.transformedDirection : light.direction;
    return direction.normalizeToRef(this.vector);
  }

  /** In metres from the eye. */
  private placeOf(light: ShadowLight, view: RainView): Vector3 {
    const position = light.computeTransformedInformation() ? light.transformedPosition : light.position;
    return position.subtractToRef(view.origin, this.vector).scaleInPlace(1 / view.unitsPerMeter);
  }
}
