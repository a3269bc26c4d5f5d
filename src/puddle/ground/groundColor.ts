import type { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { lerp } from "../../core/math.js";
import { isPhysical, isUnlit, type ISurfaceMaterial } from "../../engine/materials/materialKinds.js";

/** The linear albedo that is expected of a texture, or of ground whose material is unknown. */
const USUAL_ALBEDO = 0.2;
/** The share of its albedo that soaked ground keeps. */
const SOAKED_SHARE = 0.5;

/** The material that a puddle lies on. A sheet with no known ground goes by the first physical one of the user's. */
export function groundMaterialOf(scene: Scene, ground: AbstractMesh | null): ISurfaceMaterial | null {
  if (!ground) return scene.materials.find(isPhysical) ?? null;
  return (ground.material as MultiMaterial | null)?.subMaterials?.[0] ?? ground.material;
}

/** The linear colour that ground is expected to have under `light`. A host without a material is white. */
export function groundColorToRef(
  material: ISurfaceMaterial | null,
  hasHost: boolean,
  soaked: number,
  light: Color3,
  result: Color3,
): Color3 {
  // A grid material has only a main colour.
  const unlit = isUnlit(material) || material?.mainColor !== undefined;
  const gamma = unlit ? (material!.mainColor ?? material!.emissiveColor) : material?.diffuseColor;
  const albedo = material?.albedoColor ?? material?.baseColor ?? gamma?.toLinearSpace();
  const known = (albedo || (!material && hasHost)) && !(material?.albedoTexture ?? material?.diffuseTexture);
  if (unlit) result.setAll(1);
  else result.copyFrom(light);
  return (albedo ? result.multiplyInPlace(albedo) : result).scaleInPlace(
    (known ? 1 : USUAL_ALBEDO) * lerp(1, SOAKED_SHARE, soaked),
  );
}
