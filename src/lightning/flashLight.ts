import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { haveSameItems } from "../core/lists.js";
import type { ISurfaceMaterial } from "../engine/materials/materialKinds.js";
import { recompile } from "../engine/materials/recompile.js";
import { meshRecordOf } from "../engine/meshes/changes/meshRecord.js";
import { mix } from "../engine/meshes/changes/signatures.js";
import { overridesOf } from "../engine/overrides.js";
import { wrapMethod } from "../engine/wrapMethod.js";
import { isEffectMesh } from "../render/effectMesh.js";
import type { IFlash } from "../weather/weather.js";

const USUAL_LIGHT_LIMIT = 4;
/** Each light is a uniform buffer, and with more than this some devices run out. */
const DEVICE_LIGHT_LIMIT = 8;

/**
 * Lights the scene's materials with the ambient part of a flash. Two hemispheric lights add up to very nearly one, so the flash rides on
 * the user's sky light, for nothing. Only a scene without one gets a light of ours, dark between flashes.
 */
export class FlashLight {
  private skyLight: HemisphericLight | null = null;
  private own: HemisphericLight | null = null;
  private spare: HemisphericLight | null = null;
  /** The user's limits of the materials that were given room for one more light. */
  private readonly limits = new Map<ISurfaceMaterial, number>();
  /** What the order of each mesh's lights last depended on. */
  private lights: number[] = [];
  private readonly diffuse = new Color3();
  private readonly specular = new Color3();
  private readonly groundColor = new Color3();
  private readonly direction = new Vector3();

  public constructor(private readonly scene: Scene) {}

  /** Follows the scene's lights and materials, so that whatever has to be compiled is compiled before a strike. */
  public prepare(): void {
    this.skyLight = this.findSkyLight();
    if (this.skyLight || this.own?.isDisposed()) this.release();
    if (this.skyLight) return;
    this.skyLight = this.own ??= this.addLight();
    const { scene } = this;
    const record = meshRecordOf(scene).update();
    // Babylon sorts a mesh's lights anew whenever one comes, goes or is switched.
    const lights = scene.lights
      .flatMap((light) => [
        light.uniqueId,
        Number(light.isEnabled()),
        Number(light.shadowEnabled),
        light.renderPriority,
        light.includedOnlyMeshes.length,
        light.excludedMeshes.length,
        light.includeOnlyWithLayerMask,
        light.excludeWithLayerMask,
      ])
      .concat(
        scene.materials.reduce((hash, material: ISurfaceMaterial) => mix(hash, material.maxSimultaneousLights ?? 0), 0),
      );
    const changed = record.changesFor(this);
    const stale = new Set<Material>();
    for (const mesh of (haveSameItems(lights, this.lights) && changed) || scene.meshes)
      this.makeRoom(mesh, this.skyLight, stale);
    this.lights = lights;
    recompile(scene, stale);
  }

  /** Adds the flash for this frame. */
  public shine({ color, direction }: IFlash): void {
    const light = this.skyLight;
    if (!light) return;
    const intensity = light.getScaledIntensity();
    // Such a light gives a surface its mean colour, plus or minus a swing along its direction.
    const { diffuse, groundColor } = this;
    light.diffuse.scaleToRef(intensity, diffuse);
    light.groundColor.scaleToRef(intensity, groundColor);
    const swing = diffuse.toLuminance() - groundColor.toLuminance();
    light.direction.normalizeToRef(this.direction).scaleInPlace(swing);
    direction.scaleAndAddToRef(color.toLuminance(), this.direction);
    // Where the two directions disagree, their swings partly cancel.
    const kept = this.direction.length() / (swing + color.toLuminance() || 1);
    Color3.LerpToRef(groundColor, diffuse.addInPlace(color), (1 + kept) / 2, this.specular);
    groundColor.addInPlace(diffuse).subtractToRef(this.specular, groundColor);
    diffuse.copyFrom(this.specular);
    light.specular.scaleToRef(intensity, this.specular).addInPlace(color);

    const overrides = overridesOf(this.scene);
    overrides.set(light, "intensity", 1);
    overrides.set(light, "diffuse", diffuse);
    overrides.set(light, "groundColor", groundColor);
    overrides.set(light, "specular", this.specular);
    overrides.set(light, "direction", this.direction);
  }

  /** Takes our light out of the scene, and gives materials their limits back. */
  public release(): void {
    if (!this.own) return;
    // Disposing it would make every mesh vanish until its new shader has compiled. So it is kept for the next time.
    this.scene.removeLight(this.own);
    this.spare = this.own.isDisposed() ? null : this.own;
    this.own = null;
    this.lights = [];
    for (const [material, limit] of this.limits) {
      if (material.maxSimultaneousLights === limit + 1) material.maxSimultaneousLights = limit;
    }
    this.limits.clear();
    this.refreshFrozenMaterials();
  }

  private findSkyLight(): HemisphericLight | null {
    const { lights } = this.scene;
    for (let index = 0, place = 0; index < lights.length && place < USUAL_LIGHT_LIMIT; index++) {
      const light = lights[index];
      if (light === this.own || !light.isEnabled()) continue;
      const forAll = light.includedOnlyMeshes.length === 0 && light.includeOnlyWithLayerMask === 0;
      if (light instanceof HemisphericLight && forAll) return light;
      place++;
    }
    return null;
  }

  private addLight(): HemisphericLight {
    const light = this.spare ?? new HemisphericLight("lightning", Vector3.Up(), this.scene, true);
    light.intensity = 0;
    light.doNotSerialize = true;
    light.shadowEnabled = false;
    // Effects take the flash from the weather.
    if (!this.spare) wrapMethod(light, "canAffectMesh", () => (mesh) => !mesh || !isEffectMesh(mesh));
    this.scene.addLight(light);
    this.refreshFrozenMaterials();
    return light;
  }

  /** Puts our light right after the last of the user's that the mesh shows, and raises its limit to include it. */
  private makeRoom(mesh: AbstractMesh, light: HemisphericLight, stale: Set<Material>): void {
    const sources = mesh.lightSources;
    const place = sources.indexOf(light);
    if (place < 0 || !mesh.subMeshes) return;
    let wanted = 0;
    for (const subMesh of mesh.subMeshes) {
      wanted = Math.max(wanted, Math.min(sources.length - 1, this.limitOf(subMesh.getMaterial())));
    }
    if (place !== wanted) sources.splice(wanted, 0, sources.splice(place, 1)[0]);
    for (const subMesh of mesh.subMeshes) {
      const material: ISurfaceMaterial | null = subMesh.getMaterial();
      if (!material) continue;
      const full = material.maxSimultaneousLights === wanted && wanted > 0 && wanted < DEVICE_LIGHT_LIMIT;
      if (full) {
        this.limits.set(material, wanted);
        material.maxSimultaneousLights = wanted + 1;
      }
      if (full || place !== wanted) stale.add(material);
    }
  }

  private limitOf(material: ISurfaceMaterial | null): number {
    const limit = material?.maxSimultaneousLights ?? USUAL_LIGHT_LIMIT;
    return material && this.limits.get(material) === limit - 1 ? limit - 1 : limit;
  }

  /** A frozen material would go on with a shader for the old set of lights. */
  private refreshFrozenMaterials(): void {
    if (!this.scene.isDisposed)
      recompile(this.scene, new Set(this.scene.materials.filter((material) => material.isFrozen)));
  }
}
