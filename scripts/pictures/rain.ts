import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { SpotLight } from "@babylonjs/core/Lights/spotLight.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { DynamicTexture } from "@babylonjs/core/Materials/Textures/dynamicTexture.js";
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { seededRandom } from "../../src/core/random.js";
import { RainSystem, PuddleDecal, type IRainSystemOptions } from "../../src/index.js";
import type { Stage } from "../../test/harness/stage.js";

type Triple = [number, number, number];

const WALLS = ["#8a4a38", "#b9a582", "#5f7078", "#a3684a", "#7d8468", "#c2b8a8"];

function paint(scene: Scene, hex: string, roughness = 0.6): PBRMaterial {
  const material = new PBRMaterial(hex, scene);
  material.albedoColor = Color3.FromHexString(hex).toLinearSpace();
  material.metallic = 0;
  material.roughness = roughness;
  return material;
}

function block(size: Triple, at: Triple, material: PBRMaterial): Mesh {
  const mesh = CreateBox("block", { width: size[0], height: size[1], depth: size[2], wrap: true });
  mesh.position.set(...at);
  mesh.material = material;
  return mesh;
}

function paving(scene: Scene): PBRMaterial {
  const random = seededRandom(3);
  const texture = new DynamicTexture("setts", 512, scene, true);
  const pen = texture.getContext();
  pen.fillStyle = "#1c1d1f";
  pen.fillRect(0, 0, 512, 512);
  for (let row = 0; row < 16; row++) {
    for (let column = -1; column < 8; column++) {
      const grey = 52 + 26 * (column < 0 || column === 7 ? 0.5 : random());
      pen.fillStyle = `rgb(${grey},${grey + 1},${grey + 4})`;
      pen.fillRect(column * 64 + (row % 2) * 32 + 1.5, row * 32 + 1.5, 61, 29);
    }
  }
  texture.update();
  texture.anisotropicFilteringLevel = 1;
  texture.wrapU = texture.wrapV = Texture.WRAP_ADDRESSMODE;
  texture.uScale = texture.vScale = 140;
  const material = paint(scene, "#ffffff", 0.35);
  material.albedoTexture = texture;
  return material;
}

/** Pale bricks for a wall's colour to tint, darker towards the street. */
function bricks(scene: Scene): Texture {
  const random = seededRandom(5);
  const texture = new DynamicTexture("bricks", 512, scene, true);
  const pen = texture.getContext();
  for (let brick = 0; brick < 32 * 86; brick++) {
    const row = Math.floor(brick / 32);
    const grey = (205 + 35 * random()) * (1 - 0.45 * (row / 86) ** 3);
    pen.fillStyle = `rgb(${grey},${grey},${grey})`;
    pen.fillRect((brick % 32) * 16 - (row % 2) * 8, row * 6, 24, 6);
  }
  texture.update();
  texture.anisotropicFilteringLevel = 1;
  return texture;
}

/** A street of houses along +Z, with a lamp post and a porch. Returns the materials that glow at night. */
function buildStreet(scene: Scene): { windows: PBRMaterial; bulb: PBRMaterial } {
  const random = seededRandom(11);
  const albedoTexture = bricks(scene);
  const walls = WALLS.map((hex) => Object.assign(paint(scene, hex, 0.8), { albedoTexture }));
  const [iron, trim, glass] = [paint(scene, "#17191c", 0.35), paint(scene, "#8d897f"), paint(scene, "#1b232b", 0.15)];
  const [windows, bulb, wood] = [paint(scene, "#222a30", 0.15), paint(scene, "#dddddd"), paint(scene, "#4a3223")];
  CreateGround("street", { width: 400, height: 400 }).material = paving(scene);
  for (const side of [-1, 1]) {
    block([2.4, 0.12, 120], [side * 5.3, 0.06, 45], paint(scene, "#55565a", 0.4));
    for (let z = -8; z < 95; z += 7) {
      const floors = 2 + Math.floor(random() * 2);
      const height = floors * 3 + 0.8;
      const front = side * (6.5 + random() * 0.4);
      block([8, height, 7], [front + side * 4, height / 2, z], walls[Math.floor(random() * walls.length)]);
      block([8.8, 0.3, 7.1], [front + side * 4, height, z], iron);
      block([0.8, 1.4, 1.2], [front + side * 1.5, height + 0.7, z + 2], walls[0]);
      for (let pane = 0; pane < floors * 3; pane++) {
        const at: Triple = [front, 1.9 + 3 * Math.floor(pane / 3), z + ((pane % 3) - 1) * 2.2];
        block([0.1, 1.8, 1.25], at, trim);
        block([0.14, 1.6, 1.05], at, random() < 0.3 ? windows : glass);
        block([0.18, 1.6, 0.06], at, trim);
      }
    }
  }
  block([6, 20, 6], [1, 10, 100], walls[2]);
  const spire = CreateCylinder("spire", { diameterTop: 0, diameterBottom: 8, height: 14, tessellation: 8 });
  spire.position.set(1, 27, 100);
  spire.material = iron;
  for (const z of [9, 27, 45]) {
    block([0.1, 4.8, 0.1], [4.3, 2.4, z], iron);
    block([1.5, 0.07, 0.07], [3.6, 4.8, z], iron);
    const shade = CreateCylinder("shade", { diameterTop: 0.12, diameterBottom: 0.6, height: 0.22 });
    shade.position.set(2.9, 4.68, z);
    shade.material = iron;
    block([0.26, 0.07, 0.26], [2.9, 4.55, z], bulb);
  }
  block([4.2, 0.08, 6], [-4.5, 2.9, -1], wood);
  for (const z of [-3.9, -1, 1.9]) block([4.2, 0.16, 0.12], [-4.5, 2.78, z], wood);
  for (const z of [-3.9, 1.9]) block([0.14, 2.8, 0.14], [-2.5, 1.4, z], wood);
  return { windows, bulb };
}

export default async function (stage: Stage): Promise<void> {
  const scene = await stage.scene({ width: 800, height: 450, antialias: true });
  const camera = scene.activeCamera as FreeCamera;
  const { windows, bulb } = buildStreet(scene);
  const sky = new HemisphericLight("sky", new Vector3(0, 1, 0), scene);
  sky.specular.setAll(0);
  // A bright sky over a dark street, for the wet stones to mirror.
  const faces = [110, 110, 235, 50, 140, 110].map((grey) =>
    new Uint8Array(4 * 16 * 16).fill(grey).map((value, byte) => (byte % 4 === 3 ? 255 : value)),
  );
  scene.environmentTexture = new RawCubeTexture(scene, faces, 16, undefined, undefined, true);
  scene.environmentTexture.anisotropicFilteringLevel = 1;
  const lamps = [9, 27].map((z) => new SpotLight("lamp", new Vector3(2.9, 4.5, z), Vector3.Down(), 1.7, 2, scene));
  const porch = new PointLight("porch", new Vector3(-5, 2.3, 0.5), scene);
  for (const lamp of [...lamps, porch]) lamp.diffuse.set(1, 0.72, 0.4);

  for (const [x, z, size] of [
    [0.6, 7.5, 5.5],
    [-2, 13, 5],
    [2, 19, 6],
    [-1, 2.5, 3.5],
  ]) {
    new PuddleDecal({ position: new Vector3(x, 0, z), size, seed: z, timeScale: 0 }).attach(scene);
  }

  const shoot = async (name: string, from: Triple, to: Triple, options: IRainSystemOptions): Promise<void> => {
    camera.position.set(...from);
    camera.setTarget(new Vector3(...to));
    const rain = new RainSystem({ ...options, time: 3, timeScale: 0 });
    rain.attach(scene);
    stage.keep(name, await stage.capture(scene));
    rain.dispose();
  };
  const light = (daylight: Triple, clouds: Triple, lampPower: number): void => {
    sky.diffuse.set(...daylight);
    sky.diffuse.scaleToRef(0.35, sky.groundColor);
    scene.environmentIntensity = 0.6 * daylight[1];
    scene.clearColor.set(...clouds, 1);
    for (const lamp of lamps) lamp.intensity = lampPower;
    porch.intensity = lampPower / 40;
    bulb.emissiveColor.set(4, 3, 1.8).scaleInPlace(Math.sign(lampPower));
    windows.emissiveColor.set(0.7, 0.36, 0.1).scaleInPlace(Math.sign(lampPower));
  };

  light([0.75, 0.78, 0.83], [0.76, 0.79, 0.82], 0);
  await shoot("rain-drizzle", [-1, 1.6, 2], [1.5, 3, 20], {
    quality: "high",
    rate: 1,
    wind: new Vector3(0.8, 0, 0),
    mist: 1,
  });
  light([0.02, 0.028, 0.045], [0.05, 0.065, 0.1], 90);
  await shoot("rain-lamp", [0.2, 1.2, 2.2], [2, 2.2, 9], { quality: "high", rate: 60, wind: new Vector3(-1, 0, 0) });
  light([0.12, 0.15, 0.2], [0.14, 0.17, 0.23], 90);
  porch.intensity = 30;
  await shoot("rain-drips", [-5.8, 1.4, -2.6], [0.5, 1.5, 2], { rate: 50, streakWidth: 0.4 });
  light([0.35, 0.4, 0.48], [0.42, 0.47, 0.54], 60);
  await shoot("rain-roof", [-5, 1.55, -2.2], [1.5, 1.6, 5], {
    quality: "high",
    rate: 40,
    wind: new Vector3(-1.5, 0, 3),
    gusts: 0.6,
  });
}
