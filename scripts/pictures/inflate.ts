import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { DynamicTexture } from "@babylonjs/core/Materials/Textures/dynamicTexture.js";
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { InflateBehavior } from "../../src/index.js";
import type { Stage } from "../../test/harness/stage.js";

/** A blue room with a bright window in its ceiling and one wall, for glossy surfaces to reflect. */
function studioLight(scene: Scene): RawCubeTexture {
  const faces = [150, 110, 190, 70, 130, 120].map((brightness, face) =>
    new Uint8Array(64 * 64 * 4).map((_, at) => {
      const [x, y] = [(at >> 2) % 64, at >> 8];
      const isWindow = (face === 2 || face === 5) && Math.abs(x - 32) < 20 && Math.abs(y - 22) < 12;
      return at % 4 === 3 || isWindow ? 255 : brightness * [0.88, 0.96, 1.12][at % 4];
    }),
  );
  return new RawCubeTexture(scene, faces, 64, undefined, undefined, true);
}

async function studio(stage: Stage, height: number, eye: Vector3, target: Vector3): Promise<[Scene, ShadowGenerator]> {
  const scene = await stage.scene({ width: 1100, height, antialias: true });
  const camera = Object.assign(scene.activeCamera as FreeCamera, { position: eye, fov: height / 1400 });
  camera.setTarget(target);
  scene.environmentTexture = studioLight(scene);
  const sun = new DirectionalLight("sun", new Vector3(0.45, -1, 0.4), scene);
  Object.assign(sun, { intensity: 2.3, diffuse: new Color3(1, 0.95, 0.86), autoCalcShadowZBounds: true });
  const floor = CreateGround("floor", { width: 400, height: 400 }, scene);
  floor.material = Object.assign(new PBRMaterial("floor"), {
    albedoColor: new Color3(0.1, 0.22, 0.55),
    metallic: 0,
    roughness: 1,
  });
  floor.receiveShadows = true;
  const shadows = Object.assign(new ShadowGenerator(1024, sun), { usePercentageCloserFiltering: true, bias: 0.01 });
  return [scene, shadows];
}

function crateMaterial(scene: Scene): PBRMaterial {
  const albedoTexture = new DynamicTexture("crate", 256, scene, true);
  const context = albedoTexture.getContext();
  for (const [inset, color] of [
    [0, "#f4efe6"],
    [22, "#e2431e"],
    [92, "#f4efe6"],
    [104, "#f5b81c"],
  ] as const) {
    context.fillStyle = color;
    context.fillRect(inset, inset, 256 - 2 * inset, 256 - 2 * inset);
  }
  albedoTexture.update();
  return Object.assign(new PBRMaterial("crate", scene), { albedoTexture, metallic: 0, roughness: 0.22 });
}

export default async function (stage: Stage): Promise<void> {
  let [scene, shadows] = await studio(stage, 380, new Vector3(0.9, 14.5, -27), new Vector3(0.9, 0.9, 0));
  for (const [index, options] of [{}, { amount: 0.16 }, { amount: 0.3, roundness: 1 }].entries()) {
    const [ship] = (await ImportMeshAsync("/assets/ship.glb", scene)).meshes;
    ship.position.set(7.5 * (index - 1), 1.5, 0);
    ship.rotate(Vector3.Up(), 3.75 + 0.25 * (index - 1));
    new InflateBehavior(options).attach(ship);
    shadows.addShadowCaster(ship);
  }
  await stage.capture(scene);
  stage.keep("inflate-ship", await stage.capture(scene));

  [scene, shadows] = await studio(stage, 300, new Vector3(0.1, 6, -12.5), new Vector3(0.1, 0.8, 0));
  const material = crateMaterial(scene);
  for (const [index, amount] of [0, 0.03, 0.07, 0.14, 0.3].entries()) {
    const crate = Object.assign(CreateBox("crate", {}, scene), { material });
    crate.position.set([-4, -2.25, -0.35, 1.6, 3.75][index], [0.5, 0.6, 0.7, 0.85, 1][index], 0);
    crate.rotation.y = 0.6 + 0.14 * (index - 2);
    new InflateBehavior({ amount, roundness: 1 }).attach(crate);
    shadows.addShadowCaster(crate);
  }
  await stage.capture(scene);
  stage.keep("inflate-balloon", await stage.capture(scene));
}
