import type { Material } from "@babylonjs/core/Materials/material.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { PrePassRenderer } from "@babylonjs/core/Rendering/prePassRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { joinFrameLoop } from "../../core/frameLoop.js";
import { removeFrom } from "../../core/lists.js";
import { perScene } from "../../core/perScene.js";

/** Members that a scene has only once the user has imported their modules. */
interface IPrePassScene {
  prePassRenderer?: PrePassRenderer | null;
  geometryBufferRenderer?: object | null;
}

/** Whether the scene draws its depth and normals for post-processes to read. */
export function hasGeometryPass(scene: Scene): boolean {
  const { prePassRenderer, geometryBufferRenderer } = scene as IPrePassScene;
  return Boolean(prePassRenderer?.enabled || geometryBufferRenderer);
}

const effectMaterials = /* @__PURE__ */ new WeakSet<Material>();

/** All of a frame's effects share one search. */
const depthOf = /* @__PURE__ */ perScene(() => ({ frame: NaN, isLogarithmic: false }));

function usesLogarithmicDepth(scene: Scene, inFrame: boolean): boolean {
  const known = depthOf(scene);
  if (!inFrame || known.frame !== scene.getFrameId())
    known.isLogarithmic = scene.materials.some(
      (material) => material.useLogarithmicDepth && !effectMaterials.has(material),
    );
  if (inFrame) known.frame = scene.getFrameId();
  return known.isLogarithmic;
}

/**
 * Keeps an effect's material out of the prepass's depth and normals, and its depth logarithmic whenever the scene's
 * is, until the returned function is called.
 */
export function followRenderModes(material: NodeMaterial): () => void {
  const scene = material.getScene();
  const excluded = (): Material[] | undefined => (scene as IPrePassScene).prePassRenderer?.excludedMaterials;
  effectMaterials.add(material);
  const update = (inFrame = true): void => {
    if (excluded()?.includes(material) === false) excluded()!.push(material);
    if (material.buildIsInProgress || Boolean(material.useLogarithmicDepth) === usesLogarithmicDepth(scene, inFrame))
      return;
    material.useLogarithmicDepth = !material.useLogarithmicDepth;
    if (material.attachedBlocks.length > 0) material.build();
  };
  const leave = joinFrameLoop(scene, { update });
  update(false);
  return () => {
    leave();
    removeFrom(excluded(), material);
  };
}
