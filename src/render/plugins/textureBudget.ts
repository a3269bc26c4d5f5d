import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { ISurfaceMaterial } from "../../engine/materials/materialKinds.js";
import { warnOnce } from "../../engine/unsupportedModes.js";
import { countSamplers, type IShaderChunk } from "../shader/shaderChunk.js";
import type { ShaderDefines } from "../shader/shaderVariant.js";

/** The textures that a fragment shader reads besides its material's own, by the define that brings them. */
const SCENE_TEXTURES: Readonly<Record<string, number>> = {
  ENVIRONMENTBRDF: 1,
  FUZZENVIRONMENTBRDF: 1,
  USEIRRADIANCEMAP: 1,
  IBL_CDF_FILTERING: 1,
  COLORGRADING: 1,
  DECAL: 1,
  AREALIGHTUSED: 2,
  ORDER_INDEPENDENT_TRANSPARENCY: 2,
  USE_IRRADIANCE_TEXTURE_FOR_SCATTERING: 2,
  REFRACTED_BACKGROUND: 1,
};
/** The same for each light, whose number follows the name. */
const LIGHT_TEXTURES: Readonly<Record<string, number>> = {
  SHADOW: 1,
  SHADOWPCSS: 1,
  PROJECTEDLIGHTTEXTURE: 1,
  IESLIGHTTEXTURE: 1,
  RECTAREALIGHTEMISSIONTEXTURE: 1,
  CLUSTLIGHT: 2,
};
/** With any of these, OpenPBR reads a noise. */
const NOISY = ["FUZZ", "REFRACTED_BACKGROUND", "USE_IRRADIANCE_TEXTURE_FOR_SCATTERING", "ANISOTROPIC_OPENPBR"];

/**
 * At least as many textures as the material's fragment shader reads without our plugins. It has to be known beforehand:
 * one too many fails the link on WebGL2, and loses the whole frame on WebGPU.
 */
function countTextures(material: ISurfaceMaterial, defines: MaterialDefines): number {
  const sum = (table: Readonly<Record<string, number>>, suffix: string | number): number =>
    Object.entries(table).reduce((total, [name, count]) => total + (defines[name + suffix] ? count : 0), 0);
  const { subSurface } = material as { subSurface?: { refractionTexture: unknown } };
  let count = material.getActiveTextures().length + sum(SCENE_TEXTURES, "");
  for (let light = 0; light < (material.maxSimultaneousLights ?? 0); light++) count += sum(LIGHT_TEXTURES, light);
  // The scene's environment stands in for these.
  if (defines.REFLECTION && !material.reflectionTexture) count++;
  if (defines.SS_REFRACTION && !subSurface?.refractionTexture) count++;
  return count + Number(NOISY.some((name) => defines[name]));
}

/** A plugin that reads textures in its material's fragment shader. */
export interface ITextureClaim {
  readonly spec: {
    readonly priority: number;
    readonly isExpendable?: boolean;
    readonly features: readonly string[];
    readonly chunk: IShaderChunk;
  };
  /** Null for a mesh that goes without. */
  wantedFor(mesh: AbstractMesh): ShaderDefines | null;
}

const claimsOf = /* @__PURE__ */ new WeakMap<Material, ITextureClaim[]>();

export function claimTextures(material: Material, claim: ITextureClaim): void {
  claimsOf.set(
    material,
    [...(claimsOf.get(material) ?? []), claim].sort((a, b) => a.spec.priority - b.spec.priority),
  );
}

/**
 * The defines with which a plugin fits into the device's limit, or null. The textures go first to each plugin's core, then
 * to their features, and last to the expendable plugins.
 */
export function grantTextures(
  claim: ITextureClaim,
  material: Material,
  mesh: AbstractMesh,
  defines: MaterialDefines,
): ShaderDefines | null {
  if (!claim.wantedFor(mesh)) return null;
  const scene = material.getScene();
  const limit = scene.getEngine().getCaps().maxTexturesImageUnits;
  let spare = limit - countTextures(material, defines);
  const take = ({ spec }: ITextureClaim, feature?: string): boolean => {
    const textures = countSamplers(spec.chunk, feature);
    const fits = textures <= Math.max(spare, 0);
    if (fits) spare -= textures;
    else
      warnOnce(
        scene,
        `the material "${material.name}" is near this device's limit of ${limit} textures, so it shows only part of the weather. Give it fewer textures or shadows.`,
      );
    return fits;
  };
  for (const isExpendable of [false, true]) {
    const asking = claimsOf
      .get(material)!
      .filter((each) => Boolean(each.spec.isExpendable) === isExpendable && each.wantedFor(mesh));
    for (const each of asking.filter((candidate) => take(candidate))) {
      const granted = { ...each.wantedFor(mesh) };
      for (const feature of each.spec.features) granted[`CB_NO_${feature}`] ||= !take(each, feature);
      if (each === claim) return granted;
    }
  }
  return null;
}
