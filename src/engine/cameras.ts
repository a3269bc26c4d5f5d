import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { overridesOf } from "./overrides.js";

/** The layers that meshes are in unless told otherwise. A camera that sees none of them draws a user interface. */
export const WORLD_LAYERS = 0x0fffffff;

/** The cameras that the scene's frames are drawn with. A stereo rig counts as one. */
export function drawnCamerasOf(scene: Scene): Camera[] {
  const cameras: Camera[] = [];
  for (const task of scene.frameGraph?.tasks ?? []) {
    const { camera, objectRenderer } = task as { camera?: Camera; objectRenderer?: unknown };
    if (camera && objectRenderer && !task.disabled) cameras.push(camera);
  }
  const several = cameras.length > 0 ? cameras : scene.activeCameras;
  if (several?.length) return [...new Set(several.filter(Boolean).map(rigRootOf))];
  return scene.activeCamera ? [rigRootOf(scene.activeCamera)] : [];
}

/** The camera that stands for the viewer. */
export function mainCameraOf(scene: Scene): Camera | null {
  return drawnCamerasOf(scene)[0] ?? null;
}

/** Where the viewer is, or will be once there is an active camera. */
export function viewpointOf(scene: Scene): Vector3 {
  return (mainCameraOf(scene) ?? scene.cameras[0])?.globalPosition ?? Vector3.ZeroReadOnly;
}

export function rigRootOf(eye: Camera): Camera {
  return eye.rigParent ?? eye;
}

/** The eyes of a rig, or else the camera itself. */
export function eyesOf(camera: Camera): Camera[] {
  return camera.rigCameras.length > 0 ? camera.rigCameras : [camera];
}

/** Calls `work` in the render pass of each drawn camera, since a submesh keeps one shader for each pass. */
export function inCameraPasses<T>(scene: Scene, work: () => T): T[] {
  const overrides = overridesOf(scene);
  const cameras = drawnCamerasOf(scene);
  if (cameras.length === 0) return [work()];
  return cameras.map((camera) =>
    overrides.during(() => {
      overrides.set(scene.getEngine(), "currentRenderPassId", camera.renderPassId);
      return work();
    }),
  );
}

/** Whether a camera draws over another's picture, as one for a weapon or a HUD does. It must not add a second sky. */
export function isOverlay(camera: Camera | null): boolean {
  const cameras = camera?.getScene().activeCameras;
  if (!camera || !cameras || camera.outputRenderTarget) return false;
  const { x, y, width, height } = camera.viewport;
  for (let index = cameras.indexOf(camera) - 1; index >= 0; index--) {
    const under = cameras[index].viewport;
    const same = under.x === x && under.y === y && under.width === width && under.height === height;
    if (same && !cameras[index].outputRenderTarget) return true;
  }
  return false;
}

/** The ray through a place on the screen, from -1 to 1 each way. */
export function screenRayOf(camera: Camera, x: number, y: number): { origin: Vector3; direction: Vector3 } {
  const pose = camera.getWorldMatrix();
  const { m } = camera.getProjectionMatrix();
  const orthographic = m[11] === 0;
  const aside = new Vector3((x - (orthographic ? m[12] : 0)) / m[0], (y - (orthographic ? m[13] : 0)) / m[5], 0);
  const ahead = Vector3.Forward(camera.getScene().useRightHandedSystem);
  return {
    origin: Vector3.TransformCoordinates(orthographic ? aside : Vector3.ZeroReadOnly, pose),
    direction: Vector3.TransformNormal(orthographic ? ahead : ahead.add(aside), pose).normalize(),
  };
}
