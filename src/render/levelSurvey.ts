import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { unitsPerMeter } from "../core/units.js";
import { viewpointOf } from "../engine/cameras.js";
import { isLit, isPhysical, isUnlit, type ISurfaceMaterial } from "../engine/materials/materialKinds.js";
import { perMeshRecord } from "../engine/meshes/changes/meshRecord.js";
import { MeshTable } from "../engine/meshes/changes/meshTable.js";
import { isEffectMesh } from "./effectMesh.js";
import { isSkyBox, skyCandidatesOf } from "./sky/skyBoxes.js";

/** What a texture's unknown texels are taken to be, and the share of its light that a baked surface shows. Both linear. */
const USUAL_TEXEL = 0.2;
const USUAL_ALBEDO = 0.25;
/** No mesh counts for more than one of this radius, in metres. */
const LARGEST_RADIUS = 20;
/** It is surveyed again after this many frames, or once this share of its meshes has come or gone. */
const FRAMES_BETWEEN_SURVEYS = 30;
const NOTABLE_SHARE = 0.01;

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

/** A visible mesh: what it counts for, and its first material. */
interface IPart {
  readonly weight: number;
  readonly material: Material | null;
}

function partOf(mesh: AbstractMesh, before: IPart | undefined): IPart | undefined {
  if (!mesh.subMeshes?.length || !mesh.isVisible || !mesh.isEnabled() || isEffectMesh(mesh)) return undefined;
  const material = mesh.subMeshes[0].getMaterial();
  const largest = LARGEST_RADIUS * unitsPerMeter(mesh.getScene());
  const weight = Math.min(mesh.getBoundingInfo().boundingSphere.radiusWorld, largest) ** 2 || 0;
  return before?.weight === weight && before.material === material ? before : { weight, material };
}

function survey(scene: Scene, parts: ReadonlyMap<AbstractMesh, IPart>): ILevelSurvey {
  const needsLights = (material: Material | null): boolean =>
    material !== null && isLit(material) && !isPhysical(material);
  const viewpoint = viewpointOf(scene);
  const skies = new Set<IPart | undefined>();
  for (const mesh of skyCandidatesOf(scene).keys()) if (isSkyBox(mesh, viewpoint)) skies.add(parts.get(mesh));
  const weights = new Map<Material | null, { sum: number }>();
  for (const part of parts.values()) {
    const { material, weight } = part;
    if (skies.has(part) && (bakedInto(material) > 0 || needsLights(material))) continue;
    if (!weights.has(material)) weights.set(material, { sum: 0 });
    weights.get(material)!.sum += weight;
  }
  let [light, needing, area] = [0, 0, 1e-30];
  for (const [material, { sum }] of weights) {
    light += bakedInto(material) * sum;
    needing += Number(needsLights(material)) * sum;
    area += sum;
  }
  return { bakedLight: light / area, needsLights: needing / area };
}

const surveysOf = /* @__PURE__ */ perMeshRecord((scene) => ({
  parts: new MeshTable(scene, partOf),
  frame: -Infinity,
  meshes: 0,
  survey: { bakedLight: 0, needsLights: 0 },
}));

export function levelSurveyOf(scene: Scene): ILevelSurvey {
  const last = surveysOf(scene);
  const [frame, meshes] = [scene.getFrameId(), scene.meshes.length];
  if (frame - last.frame >= FRAMES_BETWEEN_SURVEYS || Math.abs(meshes - last.meshes) > NOTABLE_SHARE * meshes)
    Object.assign(last, { frame, meshes, survey: survey(scene, last.parts.update().rows) });
  return last.survey;
}
