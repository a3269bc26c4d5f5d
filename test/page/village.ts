import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { HDRCubeTexture } from "@babylonjs/core/Materials/Textures/hdrCubeTexture.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Scene } from "@babylonjs/core/scene.js";

const MODELS = [
  { file: "KayKitHome/building_home_A_blue.gltf", scale: 6, x: -3, z: 5, turn: 0.5 },
  { file: "KenneyCharacter/character.glb", scale: 1.5, x: 1, z: -0.5, turn: 0.3 },
  { file: "Fox/Fox.gltf", scale: 0.012, x: 3.2, z: 0.5, turn: 1.2 },
];

/** An ordinary level of public models, made with no thought of weather. Returns a function that sets its hour and sky. */
export async function build(scene: Scene) {
  const camera = scene.activeCamera as FreeCamera;
  camera.position.set(0.5, 1.7, -7);
  camera.setTarget(new Vector3(0, 2.7, 5));
  const sky = new HemisphericLight("sky", Vector3.Up(), scene);
  const sun = new DirectionalLight("sun", new Vector3(-0.6, -0.7, 0.5), scene);
  sun.position.set(12, 14, -10);
  const lamp = new PointLight("lamp", new Vector3(-1, 3, 0.5), scene);
  lamp.diffuse = new Color3(1, 0.7, 0.4);
  const shadows = new ShadowGenerator(512, sun);
  shadows.bias = 0.002;
  sun.autoCalcShadowZBounds = true;
  const ground = CreateGround("ground", { width: 300, height: 300 }, scene);
  const grass = (ground.material = new PBRMaterial("grass", scene));
  grass.albedoColor = new Color3(0.16, 0.24, 0.08);
  grass.metallic = 0;
  grass.roughness = 0.9;
  ground.receiveShadows = true;
  for (const { file, scale, x, z, turn } of MODELS) {
    const { meshes, animationGroups } = await ImportMeshAsync(`/models/${file}`, scene);
    meshes[0].scaling.scaleInPlace(scale);
    meshes[0].position.set(x, 0, z);
    meshes[0].rotation = new Vector3(0, turn, 0);
    shadows.addShadowCaster(meshes[0]);
    for (const group of animationGroups) group.stop();
  }
  let environment: HDRCubeTexture | undefined;

  return async (hour: "day" | "night", withSkyBox: boolean) => {
    const day = hour === "day";
    scene.clearColor = day ? new Color4(0.45, 0.68, 0.95, 1) : new Color4(0.01, 0.015, 0.04, 1);
    sky.intensity = day ? (withSkyBox ? 0.2 : 0.8) : 0.05;
    sun.intensity = day ? 3 : 0.1;
    sun.diffuse = day ? new Color3(1, 0.95, 0.85) : new Color3(0.6, 0.7, 1);
    lamp.intensity = day ? 0 : 12;
    scene.environmentIntensity = day ? 1 : 0.02;
    if (!withSkyBox || environment) return;
    await new Promise<void>((loaded) => {
      environment = new HDRCubeTexture("/models/venice_sunset_1k.hdr", scene, 64, false, true, false, false, loaded);
    });
    // Software drivers draw dark dashes with anisotropic cube maps.
    environment!.anisotropicFilteringLevel = 1;
    scene.createDefaultSkybox(environment, true, 1000);
  };
}
