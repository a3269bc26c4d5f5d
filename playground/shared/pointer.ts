import "@babylonjs/core/Culling/ray.js";
import { PointerEventTypes } from "@babylonjs/core/Events/pointerEvents.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** Calls `action` for a click or a tap, but not for a drag. */
export function onTap(scene: Scene, action: () => void): void {
  scene.skipPointerMovePicking = scene.skipPointerDownPicking = scene.skipPointerUpPicking = true;
  scene.onPointerObservable.add(action, PointerEventTypes.POINTERTAP);
}
