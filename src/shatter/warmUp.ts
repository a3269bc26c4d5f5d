import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type {} from "@babylonjs/core/Rendering/outlineRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { StandIn } from "./standIn.js";

/**
 * Has each of the scene's render targets compile what it will need for the stand-ins of the meshes that it draws, and
 * says whether all have. They would otherwise do so at the moment of the burst, and miss its first frames.
 */
export function warmUpPasses(scene: Scene, standIns: readonly StandIn[]): boolean {
  const outlined = standIns.filter((standIn) => standIn.renderOutline || standIn.renderOverlay);
  let ready = outlined.every(({ subMeshes }) =>
    subMeshes.every((part) => scene.getOutlineRenderer().isReady(part, false)),
  );
  for (const target of [...scene.textures] as RenderTargetTexture[]) {
    if (!target.isReadyForRendering || !(target.activeCamera ?? scene.activeCamera)) continue;
    const { renderList, getCustomRenderList } = target;
    const drawn = standIns.filter(({ original }) => getCustomRenderList || (renderList?.includes(original) ?? true));
    if (drawn.length === 0) continue;
    for (const standIn of drawn) standIn.exposed = true;
    target.getCustomRenderList = (): StandIn[] => drawn;
    try {
      ready = target.isReadyForRendering() && ready;
    } finally {
      target.getCustomRenderList = getCustomRenderList;
      for (const standIn of drawn) standIn.exposed = false;
    }
  }
  return ready;
}
