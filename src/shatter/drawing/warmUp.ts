import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { overridesOf } from "../../engine/overrides.js";
import type { ShardMesh } from "./shardMesh.js";
import type {} from "@babylonjs/core/Rendering/outlineRenderer.js";

/**
 * Has each of the scene's render targets compile what it will need for the shard meshes of the meshes that it draws, and
 * says whether all have. They would otherwise do so at the moment of the burst, and miss its first frames.
 */
export function warmUpPasses(scene: Scene, pieces: readonly { mesh: AbstractMesh; shardMesh: ShardMesh }[]): boolean {
  const overrides = overridesOf(scene);
  const outlined = pieces.filter(({ shardMesh }) => shardMesh.renderOutline || shardMesh.renderOverlay);
  let ready = outlined.every(({ shardMesh }) =>
    shardMesh.subMeshes.every((part) => scene.getOutlineRenderer().isReady(part, false)),
  );
  for (const target of [...scene.textures] as RenderTargetTexture[]) {
    if (!target.isReadyForRendering || !(target.activeCamera ?? scene.activeCamera)) continue;
    const { renderList, getCustomRenderList } = target;
    const drawn = pieces
      .filter(({ mesh }) => getCustomRenderList || (renderList?.includes(mesh) ?? true))
      .map(({ shardMesh }) => shardMesh);
    if (drawn.length === 0) continue;
    overrides.during(() => {
      for (const shardMesh of drawn) overrides.set(shardMesh, "exposed", true);
      overrides.set(target, "getCustomRenderList", () => drawn);
      ready = target.isReadyForRendering() && ready;
    });
  }
  return ready;
}
