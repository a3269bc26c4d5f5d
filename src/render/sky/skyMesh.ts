import type { Scene } from "@babylonjs/core/scene.js";
import { isOverlay } from "../../engine/cameras.js";
import { GraphMesh, type IGraphMeshOptions } from "../graphMesh.js";
import { definePacked } from "../shader/packed.js";

/** A mesh that is part of the sky. Water mirrors it, and a camera that draws over another does not show it again. */
export function createSkyMesh(name: string, scene: Scene, options: IGraphMeshOptions): GraphMesh {
  const sky = new GraphMesh(name, scene, {
    ...options,
    mirrored: true,
    prepare: (view, subMesh) => !isOverlay(view.camera) && options.prepare(view, subMesh),
  });
  sky.ownMaterial.disableDepthWrite = true;
  return sky;
}

export const SkyDepth = /* @__PURE__ */ definePacked("SkyDepth", "Vector2", {
  /** The distance at which far things are drawn. */
  radius: "x",
  /** The clip depth, over w, just inside the far plane. */
  farClip: "y",
});
