import type { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Light } from "@babylonjs/core/Lights/light.js";
import type { SpotLight } from "@babylonjs/core/Lights/spotLight.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { lerp } from "../core/math.js";
import "@babylonjs/core/Materials/Textures/baseTexture.polynomial.js";

export type LightKind = "point" | "directional" | "spot" | "hemispheric";

/** By Babylon's type id. */
const KINDS: readonly LightKind[] = ["point", "directional", "spot", "hemispheric"];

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
    return this.kind === "spot" ? (this.source as SpotLight).angle / 2 : Math.PI;
  }

  public get innerHalfAngle(): number {
    return this.kind === "spot" ? (this.source as SpotLight).innerAngle / 2 : Math.PI;
  }

  /** Whether it falls off linearly over its range, whatever the material. */
  public get fallsLinearly(): boolean {
    return this.source.falloffType === Light.FALLOFF_STANDARD;
  }

  /** What a hemispheric light gives to something that sees `skyShare` of its sky, and otherwise its ground. */
  public hemisphereToRef(skyShare: number, result: Color3): Color3 {
    const { groundColor, diffuse } = this.source as HemisphericLight;
    Color3.LerpToRef(groundColor, diffuse, skyShare, result);
    return result.scaleInPlace(this.intensity);
  }

  public read(): this {
    const light = this.source as SpotLight;
    this.intensity = Math.max(0, light.getScaledIntensity());
    light.diffuse.scaleToRef(this.intensity, this.color);
    const parented = this.kind !== "hemispheric" && light.computeTransformedInformation();
    if (this.isLamp) this.position.copyFrom(parented ? light.transformedPosition : light.position);
    if (this.kind !== "point") (parented ? light.transformedDirection : light.direction).normalizeToRef(this.direction);
    return this;
  }
}

const known = /* @__PURE__ */ new WeakMap<Light, SceneLight>();

/** Reads lights, switched on or not. Those of other kinds are left out. */
export function readLights(lights: readonly Light[]): SceneLight[] {
  const found: SceneLight[] = [];
  for (const light of lights) {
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

/** What the environment texture's texels are multiplied by. */
export function environmentLevelOf(scene: Scene): number {
  return Math.max(0, (scene.environmentTexture?.level ?? 0) * scene.environmentIntensity * scene.iblIntensity);
}

/** An environment's irradiance is worked out on the first request, and arrives later. */
export function isEnvironmentReady({ environmentTexture: environment }: Scene): boolean {
  return !environment?.isCube || !environment.isReady() || environment.sphericalPolynomial !== null;
}

/** The environment's diffuse light, blended from that on level ground (`upShare` 1) to its mean from all round (0). */
export function environmentLightToRef(scene: Scene, upShare: number, result: Color3): Color3 {
  const environment = scene.environmentTexture;
  const harmonics = environment?.isReady() ? environment.sphericalPolynomial : null;
  if (!harmonics?.yy) return result.setAll(0);
  const { xx, yy, zz, y } = harmonics;
  const level = environmentLevelOf(scene);
  const along = (axis: "x" | "y" | "z"): number =>
    level * Math.max(0, lerp((xx[axis] + yy[axis] + zz[axis]) / 3, yy[axis] + y[axis], upShare));
  return result.set(along("x"), along("y"), along("z"));
}
