import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { GlowLayer } from "@babylonjs/core/Layers/glowLayer.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateTorusKnot } from "@babylonjs/core/Meshes/Builders/torusKnotBuilder.js";
import { Scene } from "@babylonjs/core/scene.js";
import { setEnvironment } from "../../playground/shared/environment.js";
import { ShatterBehavior, type IShatterBehaviorOptions } from "../../src/index.js";
import type { Stage } from "../../test/harness/stage.js";

function paint(scene: Scene, color: string, roughness: number): PBRMaterial {
  const albedoColor = Color3.FromHexString(color).toLinearSpace();
  return Object.assign(new PBRMaterial("paint", scene), { albedoColor, roughness, metallic: 0 });
}

/** A dark floor under a low, warm sun. Returns how to put a model on it. */
function buildStudio(scene: Scene): (model: AbstractMesh, options: IShatterBehaviorOptions) => ShatterBehavior {
  setEnvironment(scene, ({ y }) => Color3.Lerp(new Color3(0.3, 0.3, 0.34), new Color3(0.66, 0.76, 0.95), (y + 1) / 2));
  const night = new Color3(0.13, 0.16, 0.22);
  Object.assign(scene, { clearColor: night.toColor4(), fogColor: night, fogMode: Scene.FOGMODE_LINEAR });
  Object.assign(scene, { fogStart: 8, fogEnd: 34 });
  const sun = new DirectionalLight("sun", new Vector3(0.6, -0.8, 0.3), scene);
  Object.assign(sun, { intensity: 2.9, diffuse: new Color3(1, 0.88, 0.72), position: sun.direction.scale(-20) });
  Object.assign(sun, { shadowFrustumSize: 20, shadowMinZ: 1, shadowMaxZ: 40 });
  const shadows = Object.assign(new ShadowGenerator(2048, sun), { usePercentageCloserFiltering: true, bias: 0.002 });
  const floor = CreateGround("floor", { width: 200, height: 200 }, scene);
  Object.assign(floor, { material: paint(scene, "#434a57", 0.9), receiveShadows: true });
  return (model, options) => {
    shadows.addShadowCaster(model);
    for (const mesh of [model, ...model.getChildMeshes()]) if (!mesh.isAnInstance) mesh.receiveShadows = true;
    const behavior = new ShatterBehavior({ floor: 0, ...options });
    model.addBehavior(behavior);
    return behavior;
  };
}

export default async (stage: Stage): Promise<void> => {
  const scene = await stage.scene({ width: 800, height: 450, antialias: true });
  const camera = scene.activeCamera as FreeCamera;
  const add = buildStudio(scene);
  new GlowLayer("glow", scene).intensity = 0.6;

  const [ship] = (await ImportMeshAsync("/assets/ship.glb", scene)).meshes;
  ship.position.y = 1.6;
  ship.rotate(Vector3.Up(), 0.95);
  const origin = new Vector3(1.3, 0.9, 1);
  const burst = add(ship, { shardSize: 0.4, duration: 3, origin, speed: 9, spin: 1, progress: 0.1 });
  camera.position.set(0, 4.4, -7.6);
  camera.setTarget(new Vector3(0, 1.7, 0));
  await stage.capture(scene);
  stage.keep("shatter-ship", await stage.capture(scene));
  Object.assign(burst, { origin: null, speed: 2.2, spin: 1.5, progress: 1 });
  camera.position.set(0, 5, -9.5);
  camera.setTarget(new Vector3(0, -0.4, 0));
  stage.keep("shatter-floor", await stage.capture(scene));
  ship.dispose();

  const crate = CreateBox("crate", { size: 2.2 }, scene);
  const statue = CreateTorusKnot("statue", { radius: 1, tube: 0.36, radialSegments: 704, tubularSegments: 71 }, scene);
  crate.position.set(-2.5, 1.6, 0);
  crate.rotation.y = 0.35;
  statue.position.set(2.3, 2.1, 0);
  crate.material = paint(scene, "#d2762f", 0.6);
  statue.material = paint(scene, "#58b5a4", 0.25);
  for (const model of [crate, statue]) {
    add(model, { shardSize: 0.45, speed: 1, spin: 0.15, gravity: Vector3.Zero(), progress: 0.08 });
  }
  camera.position.set(0, 4, -7.2);
  camera.setTarget(new Vector3(0, 1.7, 0));
  await stage.capture(scene);
  stage.keep("shatter-sizes", await stage.capture(scene));
};
