import type { Material } from "@babylonjs/core/Materials/material.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";

export type MaterialKind =
  "standard" | "pbr" | "openPbr" | "node" | "multi" | "sky" | "background" | "shader" | "other";

/** The kinds whose shaders have hooks for a material plugin. */
export type PluginHostKind = "standard" | "pbr" | "openPbr";

const KINDS: Readonly<Record<string, MaterialKind | undefined>> = {
  StandardMaterial: "standard",
  PBRBaseMaterial: "pbr",
  OpenPBRMaterial: "openPbr",
  NodeMaterial: "node",
  MultiMaterial: "multi",
  SkyMaterial: "sky",
  BackgroundMaterial: "background",
  ShaderMaterial: "shader",
};

/** The members by which Babylon's materials say how they take light. Each kind has only some. */
export interface ISurfaceMaterial extends Material {
  readonly disableLighting?: boolean;
  readonly unlit?: boolean;
  readonly reflectionTexture?: BaseTexture | null;
  readonly emissiveColor?: Color3;
  readonly diffuseColor?: Color3;
  readonly diffuseTexture?: BaseTexture | null;
  readonly albedoColor?: Color3;
  readonly albedoTexture?: BaseTexture | null;
  readonly baseColor?: Color3;
  readonly mainColor?: Color3;
  readonly sheen?: { readonly isEnabled: boolean };
  readonly fuzzWeight?: number;
  readonly emissiveTexture?: BaseTexture | null;
  readonly lightmapTexture?: BaseTexture | null;
  maxSimultaneousLights?: number;
}

/** The members by which Babylon's materials give their relief. Each kind has only some. */
export interface IReliefMaterial extends Material {
  readonly ambientTexture?: BaseTexture | null;
  readonly ambientTextureStrength?: number;
  readonly occlusionTexture?: BaseTexture | null;
  readonly occlusionStrength?: number;
  readonly metallicTexture?: BaseTexture | null;
  readonly useAmbientOcclusionFromMetallicTextureRed?: boolean;
  readonly bumpTexture?: BaseTexture | null;
  readonly normalTexture?: BaseTexture | null;
  readonly geometryNormalTexture?: BaseTexture | null;
  readonly useObjectSpaceNormalMap?: boolean;
  readonly useParallax?: boolean;
}

/** The members by which Babylon's materials say where they are see-through. Each kind has only some. */
export interface ISeeThroughMaterial extends Material {
  readonly alphaCutOff?: number;
  readonly opacityTexture?: BaseTexture | null;
  readonly geometryOpacityTexture?: BaseTexture | null;
  readonly useAlphaFromDiffuseTexture?: boolean;
  readonly useAlphaFromAlbedoTexture?: boolean;
  readonly useAlphaFromBaseColorTexture?: boolean;
}

const kindsByClass = /* @__PURE__ */ new WeakMap<object, MaterialKind>();

/** Classes are told by their names and those of their bases, so that none is pulled into a bundle. */
export function materialKindOf(material: Material | null): MaterialKind {
  if (!material) return "other";
  let kind = kindsByClass.get(material.constructor);
  if (kind) return kind;
  for (let type = Object.getPrototypeOf(material); !kind && type?.getClassName; type = Object.getPrototypeOf(type)) {
    kind = KINDS[type.getClassName.call(material)];
  }
  kindsByClass.set(material.constructor, (kind ??= "other"));
  return kind;
}

export function isNodeMaterial(material: Material | null): material is NodeMaterial {
  return materialKindOf(material) === "node";
}

/** Whether it adds up its lights in linear space, and in physical units. */
export function isPhysical(material: Material | null): boolean {
  return materialKindOf(material) === "pbr" || materialKindOf(material) === "openPbr";
}

export function canHostPlugin(material: Material | null): boolean {
  return isPhysical(material) || materialKindOf(material) === "standard";
}

/** Whether it goes on drawing with its last shader while the next compiles. */
export function swapsShaders(material: Material | null): boolean {
  return canHostPlugin(material) || isNodeMaterial(material);
}

export function isUnlit(material: ISurfaceMaterial | null): boolean {
  return Boolean(material?.disableLighting || material?.unlit);
}

/** Whether it is known to take light from the scene's lights. */
export function isLit(material: ISurfaceMaterial): boolean {
  return material.maxSimultaneousLights !== undefined && !isUnlit(material);
}

/** False for what may never be ready: a graph that was never built, a shader of the user's own, or a video that has not begun. */
export function willCompile(material: Material | null): boolean {
  if (material?.getActiveTextures().some((texture) => "video" in texture && !texture.isReady())) return false;
  return isNodeMaterial(material) ? material.attachedBlocks.length > 0 : materialKindOf(material) !== "shader";
}
