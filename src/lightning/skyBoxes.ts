import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { isEffectMesh } from "../core/effectMesh.js";
import { isSkyBox, isUnlit } from "../weather/shelterCasters.js";

/** Whether clouds and bolts belong in front of the mesh. A shell that takes the scene's light may be a hall. */
export function isBackdrop(mesh: AbstractMesh, eye: Vector3): boolean {
  const { material } = mesh;
  if (!material || isEffectMesh(mesh) || !isSkyBox(mesh, eye) || !mesh.isEnabled()) return false;
  const lit = "maxSimultaneousLights" in material && !isUnlit(material);
  return !lit || mesh.infiniteDistance || material.getClassName() === "BackgroundMaterial" || SKY.test(mesh.name);
}

const SKY = /sky/i;
