import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import type { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Scene } from "@babylonjs/core/scene.js";
import { smoothstep } from "../../src/core/math.js";
import { randomAt } from "../../src/core/random.js";
import type { Quality } from "../../src/index.js";
import { setEnvironment } from "./environment.js";
import { Kit } from "./kit.js";
import { NOISE_SIZE, tilingNoise } from "./noise.js";
import { castShadows } from "./shadows.js";
import { computeTexture, createLitMaterial } from "./surfaces.js";

const HEAD = { height: 2.5, rows: 110, columns: 96 };
const PLINTH_HEIGHT = 0.4;
const PANE = { width: 2, height: 2.3, depth: 0.01, sill: 0.55 };

/** Mottled and pitted, at one repeat a metre. */
function createStone(scene: Scene, hex: string, mottle: number, relief: number): PBRMaterial {
  const material = createLitMaterial("stone", scene, 0.92);
  const [patches, bumps] = [tilingNoise(4, 5, 3, 0.75), tilingNoise(8, 4, 9, 0.62)];
  const bumpAt = (x: number, y: number): number => bumps[(y % NOISE_SIZE) * NOISE_SIZE + (x % NOISE_SIZE)];
  const color = Color3.FromHexString(hex);
  material.albedoTexture = computeTexture(scene, NOISE_SIZE, (x, y) => {
    const texel = y * NOISE_SIZE + x;
    return [...color.scale(1 + mottle * (patches[texel] - 0.5) + 0.2 * (randomAt(1, texel) - 0.5)).asArray(), 1];
  });
  material.bumpTexture = computeTexture(scene, NOISE_SIZE, (x, y) => {
    const slope = new Vector3(bumpAt(x, y) - bumpAt(x + 1, y), bumpAt(x, y) - bumpAt(x, y + 1), 1 / relief);
    return [
      ...slope
        .normalize()
        .asArray()
        .map((part) => 0.5 + part / 2),
      1,
    ];
  });
  return material;
}

/** A point of a long, stern head that looks along −Z. `up` runs from 0 at its shoulders to 1 at its crown. */
function headPoint(up: number, angle: number): number[] {
  const band = (value: number, from: number, to: number, soft: number): number =>
    smoothstep((value - from) / soft + 0.5) * smoothstep((to - value) / soft + 0.5);
  const square = (value: number): number => Math.sign(value) * Math.abs(value) ** 0.62;
  const shoulders = smoothstep((0.2 - up) / 0.12);
  const crown = 1 - 0.25 * smoothstep((up - 0.93) / 0.1);
  const x = square(Math.sin(angle)) * (0.5 - 0.1 * up + 0.2 * shoulders) * crown;
  const z = square(Math.cos(angle)) * (0.36 + 0.08 * shoulders) * crown;
  const aside = Math.abs(x);
  const down = (0.82 - up) / 0.3;
  const jaw = 0.17 * band(up, 0.26, 2, 0.04) * (1.25 - up);
  const nose =
    (0.07 + 0.17 * down) * band(up, 0.52, 0.82, 0.025) * band(x, -0.05 - 0.12 * down, 0.05 + 0.12 * down, 0.1);
  const brow = 0.08 * band(up, 0.81, 0.93, up < 0.87 ? 0.025 : 0.12);
  const eyes = -0.11 * smoothstep((up - 0.66) / 0.13) * band(up, 0, 0.81, 0.025) * band(aside, 0.07, 0.4, 0.08);
  const lips = 0.06 * (band(up, 0.425, 0.455, 0.02) + band(up, 0.38, 0.405, 0.02)) * band(x, -0.22, 0.22, 0.1);
  const ears = 0.07 * band(up, 0.48, 0.84, 0.03) * band(z, -0.02, 0.15, 0.05);
  const front = smoothstep(-z / 0.25);
  return [x + Math.sign(x) * ears, up * HEAD.height, z - front * (jaw + nose + brow + eyes + lips)];
}

/** A head that is sunk into its plinth: two meshes, which overlap. */
function createStatue(scene: Scene): TransformNode {
  const { rows, columns, height } = HEAD;
  const [positions, uvs, indices, normals]: number[][] = [[], [], [], []];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const up = Math.min(1, row / (rows - 1));
      // The last row closes the crown.
      positions.push(...(row < rows ? headPoint(up, (2 * Math.PI * column) / columns) : [0, height + 0.03, 0]));
      uvs.push((3 * column) / columns, up * height + (row < rows ? 0 : 0.3));
      const [at, above] = [row * (columns + 1) + column, (row + 1) * (columns + 1) + column];
      if (row < rows && column < columns) indices.push(at, above, at + 1, at + 1, above, above + 1);
    }
  }
  VertexData.ComputeNormals(positions, indices, normals);
  const head = new Mesh("head", scene);
  Object.assign(new VertexData(), { positions, uvs, indices, normals }).applyToMesh(head);
  head.material = createStone(scene, "#8b877d", 0.55, 5);
  head.position.y = PLINTH_HEIGHT - 0.05;
  const plinth = new Kit()
    .box("#ffffff", [1.7, PLINTH_HEIGHT, 1.3], [0, PLINTH_HEIGHT / 2, 0])
    .toMesh("plinth", head.material);
  const statue = new TransformNode("statue", scene);
  for (const mesh of [head, plinth]) Object.assign(mesh, { parent: statue, receiveShadows: true });
  return statue;
}

/** A porch with a dark back, and the pane in its front. */
function createPorch(scene: Scene): [porch: TransformNode, pane: Mesh] {
  const { width, height, sill } = PANE;
  const [middle, top] = [sill + height / 2, sill + height];
  const kit = new Kit().box("#a8927a", [width + 1.2, sill, 0.3], [0, sill / 2, 0]);
  kit
    .box("#a8927a", [width + 1.2, 0.45, 0.3], [0, top + 0.225, 0])
    .box("#39424a", [width + 0.8, top + 0.45, 0.2], [0, top / 2 + 0.225, 1.95]);
  kit.box("#4a4038", [width + 1.6, 0.12, 2.6], [0, top + 0.51, 0.9]);
  for (const side of [-1, 1]) {
    kit.box("#a8927a", [0.6, height, 0.3], [side * (width / 2 + 0.3), middle, 0]);
    kit.box("#6b6258", [0.2, top + 0.45, 1.9], [side * (width / 2 + 0.5), top / 2 + 0.225, 1.1]);
    kit.box("#2f4a46", [0.09, height, 0.36], [side * (width / 2 + 0.03), middle, 0]);
    kit.box("#2f4a46", [width + 0.3, 0.09, 0.42], [0, middle + side * (height / 2 + 0.03), 0]);
  }
  const walls = Object.assign(kit.toMesh("walls", createStone(scene, "#e6e6e6", 0.2, 2)), { receiveShadows: true });
  const porch = (walls.parent = new TransformNode("porch", scene));
  const pane = CreateBox("pane", PANE, scene);
  pane.position.y = middle;
  pane.material = Object.assign(createLitMaterial("glass", scene, 0.1), {
    albedoColor: new Color3(0.35, 0.55, 0.55),
    alpha: 0.16,
    indexOfRefraction: 2.6,
    environmentIntensity: 2,
  });
  return [porch, pane];
}

/** A yard at evening, with a statue and a window to break, and the stone that is inside the statue. */
export function createRuins(
  scene: Scene,
  quality: Quality,
): { statue: TransformNode; pane: Mesh; freshStone: PBRMaterial } {
  const haze = new Color3(0.5, 0.56, 0.64);
  setEnvironment(scene, ({ x, y, z }) => {
    const clouds = smoothstep(0.5 + 1.5 * Math.sin(5 * x + 2 * z) * Math.sin(7 * y + 3 * z));
    const sky = Color3.Lerp(new Color3(0.42, 0.56, 0.8), new Color3(1, 0.97, 0.92), clouds);
    return Color3.Lerp(new Color3(0.3, 0.28, 0.26), sky, smoothstep(y * 10 + 0.5));
  });
  Object.assign(scene, {
    clearColor: haze.toColor4(),
    fogColor: haze,
    fogMode: Scene.FOGMODE_LINEAR,
    fogStart: 12,
    fogEnd: 60,
  });
  const sun = new DirectionalLight("sun", new Vector3(0.72, -0.55, 0.42), scene);
  Object.assign(sun, { intensity: 3, diffuse: new Color3(1, 0.9, 0.76), position: sun.direction.scale(-15) });
  Object.assign(sun, { shadowFrustumSize: 12, shadowMinZ: 5, shadowMaxZ: 30 });
  const ground = Object.assign(CreateGround("ground", { width: 160, height: 160 }, scene), { receiveShadows: true });
  ground.setVerticesData(
    "uv",
    ground.getVerticesData("uv")!.map((value) => value * 60),
  );
  ground.material = createStone(scene, "#565a5c", 0.3, 2);
  const statue = createStatue(scene);
  statue.position.x = -2.4;
  statue.rotation.y = -0.25;
  const [porch, pane] = createPorch(scene);
  porch.position.x = pane.position.x = 2.2;
  castShadows(sun, quality, [statue, porch]);
  sun
    .getShadowGenerator()!
    .getShadowMap()!
    .resize(quality === "low" ? 1024 : 2048);
  Object.assign(sun.getShadowGenerator()!, { bias: 0.002, normalBias: 0.01 });
  return { statue, pane, freshStone: createStone(scene, "#bdb39f", 0.3, 9) };
}
