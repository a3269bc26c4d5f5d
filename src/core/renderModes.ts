import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { PrePassRenderer } from "@babylonjs/core/Rendering/prePassRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { joinFrameLoop } from "./frameLoop.js";
import { perScene } from "./perScene.js";

/** Members that a scene has only once the user has imported their modules. */
interface ISceneRenderers {
  selectionOctree?: { dynamicContent: unknown[] };
  prePassRenderer?: PrePassRenderer | null;
}

const ownMaterialsOf = /* @__PURE__ */ perScene(() => new WeakSet<object>());

function usesLogarithmicDepth(scene: Scene): boolean {
  for (let index = 0; index < scene.materials.length; index++) {
    const material = scene.materials[index];
    if (material.useLogarithmicDepth && !ownMaterialsOf(scene).has(material)) return true;
  }
  return false;
}

/** A selection octree would leave an effect's mesh out, since it follows the view or came later. */
export function keepInSelectionOctree(mesh: Mesh): void {
  const scene: ISceneRenderers = mesh.getScene();
  const update = (): void => {
    const alwaysSelected = scene.selectionOctree?.dynamicContent;
    if (alwaysSelected?.includes(mesh) === false) alwaysSelected.push(mesh);
  };
  mesh.onDisposeObservable.addOnce(joinFrameLoop(mesh.getScene(), { update }));
}

/**
 * Keeps an effect's material out of the prepass's depth and normals, and its depth logarithmic whenever the scene's
 * is.
 */
export function followRenderModes(material: NodeMaterial): void {
  const scene = material.getScene();
  const excluded = (): unknown[] | undefined => (scene as ISceneRenderers).prePassRenderer?.excludedMaterials;
  ownMaterialsOf(scene).add(material);
  if (usesLogarithmicDepth(scene)) material.useLogarithmicDepth = true;
  const follow = (): void => {
    if (excluded()?.includes(material) === false) excluded()!.push(material);
    if (material.buildIsInProgress || Boolean(material.useLogarithmicDepth) === usesLogarithmicDepth(scene)) return;
    material.useLogarithmicDepth = !material.useLogarithmicDepth;
    material.build();
  };
  const leave = joinFrameLoop(scene, { update: follow });
  material.onDisposeObservable.addOnce(() => {
    leave();
    if (excluded()?.includes(material)) excluded()!.splice(excluded()!.indexOf(material), 1);
  });
}
