import type { ClusteredLightContainer } from "@babylonjs/core/Lights/Clustered/clusteredLightContainer.js";
import type { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Light } from "@babylonjs/core/Lights/light.js";
import type { RectAreaLight } from "@babylonjs/core/Lights/rectAreaLight.js";
import type { SpotLight } from "@babylonjs/core/Lights/spotLight.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import "@babylonjs/core/Materials/Textures/baseTexture.polynomial.js";

export type LightKind = "point" | "directional" | "spot" | "hemispheric";

/** By Babylon's type id. An area light counts as a spot light that shines over a hemisphere. */
const KINDS: readonly LightKind[] = ["point", "directional", "spot", "hemispheric", "spot"];
const AREA_LIGHT = 4;
const CLUSTERED_LIGHTS = 5;
/** What Babylon's physical falloff leaves at the edge of a cone. */
const SOFT_CONE_EDGE = 0.01;

/** A light of the scene as it shines now, in world space. */
export class SceneLight {
  /** Its diffuse colour times its intensity. */
  public readonly color = new Color3();
  public intensity = 0;
  public readonly position = new Vector3();
  /** A unit vector along which it shines, or zero for a point light. That of a hemispheric light points at its sky. */
  public readonly direction = new Vector3();

  public constructor(
    public readonly source: Light,
    public readonly kind: LightKind,
  ) {}

  public get isLamp(): boolean {
    return this.kind === "point" || this.kind === "spot";
  }

  /** Half the angle of its cone, and of the part that is fully lit. Without a cone, π. */
  public get halfAngle(): number {
    return this.kind === "spot" ? ((this.source as SpotLight).angle ?? Math.PI) / 2 : Math.PI;
  }

  public get innerHalfAngle(): number {
    return this.kind === "spot" ? ((this.source as SpotLight).innerAngle ?? 0) / 2 : Math.PI;
  }

  /** Whether it falls off linearly over its range, whatever the material. */
  public get fallsLinearly(): boolean {
    return this.source.falloffType === Light.FALLOFF_STANDARD;
  }

  /** The share of a spot light that a material takes, by the cosine of the angle to its axis. */
  public shareAt(cosine: number, physical: boolean): number {
    const offAxis = Math.max(0, 1 - cosine) / (1 - Math.cos(this.halfAngle));
    const { falloffType } = this.source;
    const isSoft = falloffType === Light.FALLOFF_PHYSICAL || (physical && falloffType === Light.FALLOFF_DEFAULT);
    return offAxis <= 1 ? (isSoft && this.source.getTypeID() !== AREA_LIGHT ? SOFT_CONE_EDGE ** offAxis : 1) : 0;
  }

  /** What a hemispheric light gives to something that sees `skyShare` of its sky, and otherwise its ground. */
  public hemisphereToRef(skyShare: number, result: Color3): Color3 {
    const { groundColor, diffuse } = this.source as HemisphericLight;
    Color3.LerpToRef(groundColor, diffuse, skyShare, result);
    return result.scaleInPlace(this.intensity);
  }

  public read(): this {
    if (this.source.getTypeID() === AREA_LIGHT) return this.readArea(this.source as RectAreaLight);
    const light = this.source as SpotLight;
    this.intensity = Math.max(0, light.getScaledIntensity());
    light.diffuse.scaleToRef(this.intensity, this.color);
    const parented = this.kind !== "hemispheric" && light.computeTransformedInformation();
    if (this.isLamp) this.position.copyFrom(parented ? light.transformedPosition : light.position);
    if (this.kind !== "point") (parented ? light.transformedDirection : light.direction).normalizeToRef(this.direction);
    return this;
  }

  private readArea(light: RectAreaLight): this {
    const world = light.parent?.getWorldMatrix() ?? Matrix.IdentityReadOnly;
    const [width, height] = [new Vector3(light.width, 0, 0), new Vector3(0, light.height, 0)].map((side) =>
      Vector3.TransformNormal(side, world),
    );
    Vector3.TransformCoordinatesToRef(light.position, world, this.position);
    Vector3.CrossToRef(height, width, this.direction);
    this.intensity = Math.max(0, light.getScaledIntensity()) * this.direction.length();
    this.direction.normalize();
    light.diffuse.scaleToRef(this.intensity, this.color);
    return this;
  }
}

const known = /* @__PURE__ */ new WeakMap<Light, SceneLight>();

/** Reads lights, switched on or not, and those that shine in a clustered container. Other kinds are left out. */
export function readLights(lights: readonly Light[]): SceneLight[] {
  const found: SceneLight[] = [];
  for (const light of lights) {
    if (light.getTypeID() === CLUSTERED_LIGHTS)
      found.push(...readLights((light as ClusteredLightContainer).lights.filter((each) => each.isEnabled())));
    const kind = KINDS[light.getTypeID()];
    if (kind && !known.has(light)) known.set(light, new SceneLight(light, kind));
    if (kind) found.push(known.get(light)!.read());
  }
  return found;
}

/** The lights that are switched on: all of the scene's, or those whose lists and layer masks let them shine on `mesh`. */
export function shiningLights(scene: Scene, mesh?: AbstractMesh): SceneLight[] {
  if (!scene.lightsEnabled) return [];
  return readLights(scene.lights.filter((light) => light.isEnabled() && (!mesh || light.canAffectMesh(mesh))));
}
