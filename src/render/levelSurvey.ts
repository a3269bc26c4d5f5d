import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../core/perScene.js";
import { unitsPerMeter } from "../core/units.js";
import { viewpointOf } from "../engine/cameras.js";
import { isLit, isPhysical, isUnlit, type ISurfaceMaterial } from "../engine/materials/materialKinds.js";
import { isEffectMesh } from "./effectMesh.js";
import { isSkyBox } from "./sky/skyBoxes.js";

/** What a texture's unknown texels are taken to be, and the share of its light that a baked surface shows. Both linear. */
const USUAL_TEXEL = 0.2;
const USUAL_ALBEDO = 0.25;
/** No mesh counts for more than one of this radius, in metres. */
const LARGEST_RADIUS = 20;
const FRAMES_BETWEEN_SURVEYS = 30;

/** The linear light that is painted into a material. */
function bakedInto(material: ISurfaceMaterial | null): number {
  if (!material) return 0;
  if (material.lightmapTexture) return (USUAL_TEXEL * material.lightmapTexture.level) / USUAL_ALBEDO;
  if (!isUnlit(material)) return 0;
  const { unlit, albedoColor, baseColor, emissiveColor, albedoTexture, diffuseTexture, emissiveTexture } = material;
  const color = unlit
    ? (albedoColor ?? baseColor)
    : isPhysical(material)
      ? emissiveColor
      : emissiveColor?.toLinearSpace();
  // A standard material adds its emissive texture to the colour.
  const level = Math.max(color?.toLuminance() ?? 0, emissiveTexture && !isPhysical(material) ? 1 : 0);
  return Math.min(
    1,
    (level * ((unlit ? albedoTexture : diffuseTexture) || emissiveTexture ? USUAL_TEXEL : 1)) / USUAL_ALBEDO,
  );
}

/** What the visible meshes of a level are like, each counted by its size. */
export interface ILevelSurvey {
  /** About how much linear light is baked into unlit or light-mapped ones, which no light of the scene tells. */
  readonly bakedLight: number;
  /** The share that takes light from lights alone, and none from the environment. */
  readonly needsLights: number;
}

function survey(scene: Scene): ILevelSurvey {
  const viewpoint = viewpointOf(scene);
  const largest = LARGEST_RADIUS * unitsPerMeter(scene);
  let light = 0;
  let needing = 0;
  let area = 1e-30;
  for (const mesh of scene.meshes) {
    if (!mesh.subMeshes?.length || !mesh.isVisible || !mesh.isEnabled() || isEffectMesh(mesh)) continue;
    const material = mesh.subMeshes[0].getMaterial();
    const baked = bakedInto(material);
    const needsLights = material !== null && isLit(material) && !isPhysical(material);
    if ((baked > 0 || needsLights) && isSkyBox(mesh, viewpoint)) continue;
    const weight = Math.min(mesh.getBoundingInfo().boundingSphere.radiusWorld, largest) ** 2;
    light += baked * weight;
    needing += Number(needsLights) * weight;
    area += weight;
  }
  return { bakedLight: light / area, needsLights: needing / area };
}

const surveysOf = /* @__PURE__ */ perScene(() => ({
  frame: -Infinity,
  meshes: 0,
  survey: { bakedLight: 0, needsLights: 0 },
}));

export function levelSurveyOf(scene: Scene): ILevelSurvey {
  const last = surveysOf(scene);
  if (scene.getFrameId() - last.frame >= FRAMES_BETWEEN_SURVEYS || scene.meshes.length !== last.meshes)
    Object.assign(last, { frame: scene.getFrameId(), meshes: scene.meshes.length, survey: survey(scene) });
  return last.survey;
}
