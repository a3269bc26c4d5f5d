import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import type { ISurfaceMaterial } from "../../engine/materials/materialKinds.js";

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
export function countTextures(material: ISurfaceMaterial, defines: MaterialDefines): number {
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

/** How many more textures the device lets that shader read. */
export function spareTextures(material: Material, defines: MaterialDefines): number {
  return material.getScene().getEngine().getCaps().maxTexturesImageUnits - countTextures(material, defines);
}
