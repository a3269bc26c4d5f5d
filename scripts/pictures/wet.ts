import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { randomAt } from "../../src/core/random.js";
import { RainSystem, WetSurfaces } from "../../src/index.js";
import type { Stage } from "../../test/harness/stage.js";

type Triple = [number, number, number];

const TEXELS = 512;
/** The metres that a masonry texture covers. */
const TILE = 3;

function paint(scene: Scene, hex: string, roughness: number, glow = 0): PBRMaterial {
  const albedoColor = Color3.FromHexString(hex).toLinearSpace();
  const emissiveColor = albedoColor.scale(glow);
  return Object.assign(new PBRMaterial(hex, scene), { albedoColor, emissiveColor, metallic: 0, roughness });
}

/** Staggered blocks, each with its own shade and tilt and with worn edges. */
function masonry(scene: Scene, hex: string, columns: number, rows: number): PBRMaterial {
  const shades = new Uint8Array(TEXELS * TEXELS * 4);
  const normals = new Uint8Array(shades.length);
  for (let texel = 0; texel < TEXELS * TEXELS; texel++) {
    const v = (Math.floor(texel / TEXELS) * rows) / TEXELS;
    const u = ((texel % TEXELS) * columns) / TEXELS + (Math.floor(v) % 2) / 2;
    const block = (Math.floor(u) % columns) + columns * Math.floor(v);
    const bevel = (along: number, count: number): number =>
      Math.sign((along % 1) - 0.5) * Math.max(0, 1 - ((0.5 - Math.abs((along % 1) - 0.5)) * TEXELS) / count / 3);
    const edges = [bevel(u, columns), bevel(v, rows)];
    const joint = Math.max(...edges.map(Math.abs));
    const shade = (0.68 + 0.24 * randomAt(1, block) + 0.08 * randomAt(2, texel)) * (1 - 0.55 * joint ** 2);
    shades.set([255 * shade, 255 * shade * (1 - 0.05 * randomAt(3, block)), 245 * shade, 255], texel * 4);
    const tilts = edges.map(
      (edge, axis) => 110 + 60 * edge + 22 * randomAt(4 + axis, block) + 14 * randomAt(6 + axis, texel),
    );
    normals.set([...tilts, 250, 255], texel * 4);
  }
  const material = paint(scene, hex, 0.85);
  [material.albedoTexture, material.bumpTexture] = [shades, normals].map((texels) => {
    const texture = RawTexture.CreateRGBATexture(texels, TEXELS, TEXELS, scene);
    return Object.assign(texture, { wrapU: Texture.WRAP_ADDRESSMODE, wrapV: Texture.WRAP_ADDRESSMODE });
  });
  material.invertNormalMapX = material.invertNormalMapY = true;
  return material;
}

function place(mesh: Mesh, material: PBRMaterial, at: Triple): void {
  mesh.material = material;
  mesh.position.set(...at);
}

/** A box that is textured by its place in the world. */
function block(material: PBRMaterial, [width, height, depth]: Triple, at: Triple): void {
  const box = CreateBox("block", { width, height, depth }, material.getScene());
  const [positions, normals] = ["position", "normal"].map((kind) => box.getVerticesData(kind)!);
  const uvs = Array.from({ length: 24 }, (_, vertex) => {
    const [x, y, z] = at.map((middle, axis) => (middle + positions[vertex * 3 + axis]) / TILE);
    return normals[vertex * 3 + 1] ? [x, z] : [normals[vertex * 3] ? z : x, y];
  });
  box.setVerticesData("uv", uvs.flat());
  place(box, material, at);
}

/** A paved street at dusk, with an arcade on its left and lamps on its right. */
function buildStreet(scene: Scene): void {
  scene.clearColor.set(0.36, 0.44, 0.56, 1);
  Object.assign(scene, { fogMode: Scene.FOGMODE_EXP2, fogDensity: 0.016, fogColor: new Color3(0.36, 0.44, 0.56) });
  Object.assign(scene.imageProcessingConfiguration, { toneMappingEnabled: true, toneMappingType: 1, exposure: 1.7 });
  const sky = new HemisphericLight("sky", Vector3.Up(), scene);
  Object.assign(sky, { diffuse: new Color3(0.2, 0.26, 0.36), groundColor: new Color3(0.06, 0.06, 0.07) });
  sky.specular.setAll(0);
  const [paving, brick] = [masonry(scene, "#a8a39c", 8, 12), masonry(scene, "#b06a4c", 12, 32)];
  const [iron, pane] = [paint(scene, "#20282c", 0.45), paint(scene, "#ffb866", 0.2, 0.6)];
  block(paving, [120, 0.2, 240], [0, -0.1, 0]);
  block(brick, [4, 7, 36], [-7, 3.5, 10]);
  block(iron, [3.2, 0.16, 36], [-3.5, 3.1, 10]);
  for (let z = -2; z < 28; z += 4) {
    block(brick, [0.36, 3.1, 0.36], [-2.3, 1.55, z]);
    block(pane, [0.1, 1.3, 1.2], [-5, 1.7, z + 2]);
  }
  block(brick, [0.4, 2.2, 60], [4.6, 1.1, 22]);
  block(paving, [0.56, 0.12, 60], [4.6, 2.26, 22]);
  for (const [x, z] of [
    [3.4, 5],
    [1.2, 17],
    [-3.6, 3],
  ]) {
    const height = x < 0 ? 2.7 : 3.4;
    place(CreateSphere("globe", { diameter: 0.3 }, scene), paint(scene, "#ffe0b0", 1, 6), [x, height, z]);
    if (x > 0) place(CreateCylinder("post", { diameter: 0.1, height: 3.3 }, scene), iron, [x, 1.65, z]);
    const lamp = new PointLight("lamp", new Vector3(x, height, z), scene);
    Object.assign(lamp, { diffuse: new Color3(1, 0.66, 0.34), intensity: x < 0 ? 5 : 14 });
  }
  const drum = paint(scene, "#2c6c78", 0.6);
  for (const [x, z] of [
    [3.7, 1.2],
    [3.1, 1.7],
  ]) {
    place(CreateCylinder("drum", { diameter: 0.62, height: 0.95, tessellation: 48 }, scene), drum, [x, 0.475, z]);
    for (const y of [0.3, 0.64, 0.93]) {
      place(CreateCylinder("hoop", { diameter: 0.65, height: 0.03, tessellation: 48 }, scene), drum, [x, y, z]);
    }
  }
}

export default async function wetPictures(stage: Stage): Promise<void> {
  const scene = await stage.scene({ width: 800, height: 450, antialias: true });
  buildStreet(scene);
  const shoot = async (name: string, from: Triple, to: Triple): Promise<void> => {
    const camera = scene.activeCamera as FreeCamera;
    camera.position.set(...from);
    camera.setTarget(new Vector3(...to));
    stage.keep(name, await stage.capture(scene));
  };
  await shoot("wet-before", [0.2, 1.6, -5], [0, 0.9, 5]);
  new RainSystem({ rate: 12, opacity: 0.5, mist: 0.2, time: 30, timeScale: 0 }).attach(scene);
  new WetSurfaces({ pooling: 0.3, quality: "high", time: 30, timeScale: 0 }).attach(scene);
  await shoot("wet-after", [0.2, 1.6, -5], [0, 0.9, 5]);
  // The arcade is out of this view, so its lamp can light the drums.
  (scene.lights.at(-1) as PointLight).position.set(1.9, 2, 0.9);
  await shoot("wet-trickles", [2.35, 1.0, 0.1], [3.3, 0.6, 2.2]);
}
