import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { isPhysical, isUnlit } from "../../engine/materials/materialKinds.js";
import { isEffectMesh } from "../../render/effectMesh.js";
import { isOpenWater } from "../../weather/shelter/openWater.js";
import { BEADING_ROUGHNESS } from "../../weather/water/drops/dropPlugin.js";
import { refracts } from "../../weather/water/drops/dropSurfaces.js";
import { drawHoldsWater } from "../ground/groundMeshes.js";

/** The members by which Babylon's materials say how smooth they are. Each kind has only some. */
interface IFinish {
  readonly specularPower?: number;
  readonly metallic?: number | null;
  readonly roughness?: number | null;
  readonly specularRoughness?: number;
  readonly microSurface?: number;
  readonly glossiness?: number;
  readonly clearCoat?: { readonly isEnabled: boolean };
  readonly metallicTexture?: unknown;
  readonly metallicRoughnessTexture?: unknown;
  readonly specularRoughnessTexture?: unknown;
}

/** A standard material is smooth from twice the default specular power on. */
const SMOOTH_POWER = 128;

/** Whether beads can stand anywhere on it. What does not is spared their code. */
export function takesBeads(material: Material, mesh: AbstractMesh): boolean {
  const finish = material as IFinish;
  if (isUnlit(material) || isEffectMesh(mesh)) return false;
  let isSmooth = material.alpha < 1 || refracts(material) || Boolean(finish.clearCoat?.isEnabled);
  if (isPhysical(material)) {
    const gloss = finish.glossiness ?? (typeof finish.metallic === "number" ? 0 : (finish.microSurface ?? 0));
    isSmooth ||= (finish.specularRoughness ?? finish.roughness ?? 1 - gloss) < BEADING_ROUGHNESS[1];
    // A map may make any part smooth. On the ground, which fills the view, that part holds a pool.
    const hasMap = finish.metallicTexture ?? finish.metallicRoughnessTexture ?? finish.specularRoughnessTexture;
    isSmooth ||= Boolean(hasMap) && !drawHoldsWater(mesh as Mesh);
  } else isSmooth ||= finish.specularPower! >= SMOOTH_POWER;
  return isSmooth && !isOpenWater(mesh);
}
