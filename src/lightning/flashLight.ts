import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Material } from "@babylonjs/core/Materials/material.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { isEffectMesh } from "../core/effectMesh.js";
import type { IFlash } from "../weather/weather.js";
import { loansOf } from "./frameLoans.js";

type LitMaterial = Material & { maxSimultaneousLights?: number };

const USUAL_LIGHT_LIMIT = 4;
/** Each light is a uniform buffer, and with more than this some devices run out. */
const DEVICE_LIGHT_LIMIT = 8;

/**
 * Lights the scene's materials with a flash. Two hemispheric lights add up to very nearly one, so the flash rides on
 * the user's sky light, for nothing. Only a scene without one gets a light of ours, dark between flashes.
 */
export class FlashLight {
  private carrier: HemisphericLight | null = null;
  private own: HemisphericLight | null = null;
  private spare: HemisphericLight | null = null;
  /** The user's limits of the materials that were given room for one more light. */
  private readonly limits = new Map<LitMaterial, number>();
  private readonly diffuse = new Color3();
  private readonly specular = new Color3();
  private readonly groundColor = new Color3();
  private readonly direction = new Vector3();

  public constructor(private readonly scene: Scene) {}

  /** Follows the scene's lights and materials, so that whatever has to be compiled is compiled before a strike. */
  public prepare(): void {
    this.carrier = this.findSkyLight();
    if (this.carrier || this.own?.isDisposed()) this.release();
    if (this.carrier) return;
    this.carrier = this.own ??= this.addLight();
    const { meshes } = this.scene;
    for (let index = 0; index < meshes.length; index++) this.makeRoom(meshes[index], this.carrier);
  }

  /** Adds the flash for this frame. */
  public shine({ color, direction }: IFlash): void {
    const light = this.carrier;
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

    const loans = loansOf(this.scene);
    loans.set(light, "intensity", 1);
    loans.set(light, "diffuse", diffuse);
    loans.set(light, "groundColor", groundColor);
    loans.set(light, "specular", this.specular);
    loans.set(light, "direction", this.direction);
  }

  /** Takes our light out of the scene, and gives materials their limits back. */
  public release(): void {
    if (!this.own) return;
    // Disposing it would make every mesh vanish until its new shader has compiled. So it is kept for the next time.
    this.scene.removeLight(this.own);
    this.spare = this.own.isDisposed() ? null : this.own;
    this.own = null;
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
    light.canAffectMesh = (mesh): boolean => !mesh || !isEffectMesh(mesh);
    this.scene.addLight(light);
    this.refreshFrozenMaterials();
    return light;
  }

  /** Puts our light right after the last of the user's that the mesh shows, and raises its limit to include it. */
  private makeRoom(mesh: AbstractMesh, light: HemisphericLight): void {
    const sources = mesh.lightSources;
    const place = sources.indexOf(light);
    if (place < 0 || !mesh.subMeshes) return;
    let wanted = 0;
    for (let index = 0; index < mesh.subMeshes.length; index++) {
      wanted = Math.max(wanted, Math.min(sources.length - 1, this.limitOf(mesh.subMeshes[index].getMaterial())));
    }
    if (place !== wanted) sources.splice(wanted, 0, sources.splice(place, 1)[0]);
    for (let index = 0; index < mesh.subMeshes.length; index++) {
      const material: LitMaterial | null = mesh.subMeshes[index].getMaterial();
      if (!material) continue;
      const full = material.maxSimultaneousLights === wanted && wanted > 0 && wanted < DEVICE_LIGHT_LIMIT;
      if (full) {
        this.limits.set(material, wanted);
        material.maxSimultaneousLights = wanted + 1;
      }
      if (!full && place === wanted) continue;
      material.markAsDirty(Material.LightDirtyFlag);
      if (material.isFrozen) material.markDirty();
    }
  }

  private limitOf(material: LitMaterial | null): number {
    const limit = material?.maxSimultaneousLights ?? USUAL_LIGHT_LIMIT;
    return material && this.limits.get(material) === limit - 1 ? limit - 1 : limit;
  }

  /** A frozen material would go on with a shader for the old set of lights. */
  private refreshFrozenMaterials(): void {
    for (const material of this.scene.materials) if (material.isFrozen) material.markDirty();
  }
}
