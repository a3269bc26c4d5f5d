import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";

interface IRefracting {
  readonly subSurface?: { readonly isRefractionEnabled: boolean };
  readonly refractionTexture?: unknown;
  readonly transmissionWeight?: number;
}

/** Whether it shows what lies behind it without blending. */
export function refracts(material: Material): boolean {
  const { subSurface, refractionTexture, transmissionWeight } = material as IRefracting;
  return Boolean(subSurface?.isRefractionEnabled || refractionTexture || transmissionWeight);
}

export function isSeeThrough(material: Material, mesh: AbstractMesh): boolean {
  return material.needAlphaBlendingForMesh(mesh) || refracts(material);
}
