import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Triple } from "./kit.js";

const FIELD_OF_VIEW = 0.72;
const LOWEST_EYE = 0.35;

/** Keeps a vertical field of view on a wide screen, and widens it on an upright one. */
export function fitFieldOfView(camera: Camera, radians: number): void {
  camera.getScene().onBeforeAnimationsObservable.add(() => {
    const aspect = camera.getEngine().getAspectRatio(camera, true);
    camera.fov = 2 * Math.atan(Math.tan(radians / 2) * Math.max(1, 0.95 / aspect));
  });
}

/** Makes an orbiting camera the active one. It stays above the ground, and sees more on an upright screen. */
export function createOrbitCamera(scene: Scene, eye: Triple, target: Triple): ArcRotateCamera {
  const camera = new ArcRotateCamera("camera", 0, 0, 1, new Vector3(...target), scene);
  camera.setPosition(new Vector3(...eye));
  Object.assign(camera, { minZ: 0.3, maxZ: 1500, lowerRadiusLimit: 4, upperRadiusLimit: 26, panningSensibility: 0 });
  camera.wheelDeltaPercentage = camera.pinchDeltaPercentage = 0.01;
  fitFieldOfView(camera, FIELD_OF_VIEW);
  scene.onBeforeAnimationsObservable.add(() => {
    camera.upperBetaLimit = Math.acos((LOWEST_EYE - camera.target.y) / camera.radius);
  });
  return (scene.activeCamera = camera);
}
