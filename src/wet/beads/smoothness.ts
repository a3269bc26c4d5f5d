import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { refracts } from "../../engine/materials/seeThrough.js";
import { unitsPerMeter } from "../../core/units.js";
import { isPhysical, isUnlit } from "../../engine/materials/materialKinds.js";
import { worldMatrixNow } from "../../engine/meshes/meshState.js";
import { isEffectMesh } from "../../render/effectMesh.js";
import { isOpenWater } from "../../weather/shelter/openWater.js";
import { BEADING_ROUGHNESS } from "../../weather/water/drops/dropPlugin.js";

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

const LARGEST_PROP_METRES = 8;

function isProp(mesh: AbstractMesh): boolean {
  worldMatrixNow(mesh);
  const { extendSize } = mesh.getRawBoundingInfo().boundingBox;
  const { x, y, z } = extendSize.multiply(mesh.absoluteScaling);
  return 2 * Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < LARGEST_PROP_METRES * unitsPerMeter(mesh.getScene());
}

/** Whether beads can stand anywhere on it. What does not is spared their code. */
export function takesBeads(material: Material, mesh: AbstractMesh): boolean {
  const finish = material as IFinish;
  if (isUnlit(material) || isEffectMesh(mesh)) return false;
  let isSmooth = material.alpha < 1 || refracts(material) || Boolean(finish.clearCoat?.isEnabled);
  if (isPhysical(material)) {
    const gloss = finish.glossiness ?? (typeof finish.metallic === "number" ? 0 : (finish.microSurface ?? 0));
    isSmooth ||= (finish.specularRoughness ?? finish.roughness ?? 1 - gloss) < BEADING_ROUGHNESS[1];
    // A map may make any part smooth. That is worth the cost on a car or a prop, but not on what fills the view.
    const hasMap = finish.metallicTexture ?? finish.metallicRoughnessTexture ?? finish.specularRoughnessTexture;
    isSmooth ||= Boolean(hasMap) && isProp(mesh);
  } else isSmooth ||= finish.specularPower! >= SMOOTH_POWER;
  return isSmooth && !isOpenWater(mesh);
}
