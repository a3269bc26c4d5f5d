import { DynamicTexture } from "@babylonjs/core/Materials/Textures/dynamicTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { seededRandom } from "../../src/core/random.js";
import type { Quality } from "../../src/index.js";
import { NOISE_SIZE, tilingNoise } from "../shared/noise.js";
import { computeTexture, createLitMaterial } from "../shared/surfaces.js";
import { HANGAR, PAD_RADIUS } from "./layout.js";

type Pen = CanvasRenderingContext2D;

/** The side of the ground, and of its painted middle, in metres. */
const [GROUND_SIZE, PAINTED_SIZE] = [480, 48];
const [CONCRETE, YELLOW, WHITE] = ["#77777a", "#e0ac26", "#dcdcd8"];

function circle(pen: Pen, radius: number, width: number, color: string, dashes: number[] = []): void {
  Object.assign(pen, { lineWidth: width, strokeStyle: color });
  pen.setLineDash(dashes.map((share) => share * 2 * Math.PI * radius));
  pen.beginPath();
  pen.arc(0, 0, radius, 0, 2 * Math.PI);
  pen.stroke();
  pen.setLineDash([]);
}

function paintSlabs(pen: Pen, random: () => number): void {
  for (let x = -21; x < 21; x += 3) {
    for (let z = -21; z < 21; z += 3) {
      pen.fillStyle = `rgb(20 22 26 / ${0.22 * random()})`;
      pen.fillRect(x, z, 3, 3);
      Object.assign(pen, { lineWidth: 0.04, strokeStyle: "#2c2c2e" });
      pen.strokeRect(x, z, 3, 3);
    }
  }
}

function paintPad(pen: Pen): void {
  circle(pen, PAD_RADIUS / 2, PAD_RADIUS, "rgb(40 44 52 / 0.55)");
  circle(pen, PAD_RADIUS - 0.3, 0.5, "#222");
  circle(pen, PAD_RADIUS - 0.3, 0.5, YELLOW, [1 / 72, 1 / 72]);
  circle(pen, PAD_RADIUS - 0.85, 0.1, WHITE);
  circle(pen, 3.3, 0.3, WHITE, [0.1, 0.025]);
  circle(pen, 1.4, 0.14, YELLOW);
  circle(pen, PAD_RADIUS + 1.6, 0.14, WHITE, [1 / 48, 1 / 96]);
}

function paintHangarFloor(pen: Pen): void {
  const { x, z, yaw, width, depth } = HANGAR;
  pen.save();
  pen.translate(x, z);
  pen.rotate(-yaw);
  pen.fillStyle = "rgb(190 182 168 / 0.7)";
  pen.fillRect(-width / 2, 0, width, depth);
  pen.fillStyle = YELLOW;
  for (const side of [-2.4, 2.25]) pen.fillRect(side, -9, 0.15, 9 + depth);
  for (let stripe = -width / 2; stripe < width / 2; stripe += 0.8) pen.fillRect(stripe, -0.7, 0.4, 0.6);
  pen.restore();
}

/** Blotches and cracks over concrete and paint alike. */
function paintWear(pen: Pen, random: () => number): void {
  const size = NOISE_SIZE;
  const stains = new ImageData(size, size);
  tilingNoise(8, 6, 3, 0.75).forEach((value, index) => stains.data.set([28, 27, 26, (value - 0.4) * 330], index * 4));
  const sheet = Object.assign(document.createElement("canvas"), { width: size, height: size });
  sheet.getContext("2d")!.putImageData(stains, 0, 0);
  for (const x of [-22, 0]) for (const z of [-22, 0]) pen.drawImage(sheet, x, z, 22, 22);
  Object.assign(pen, { lineWidth: 0.02, strokeStyle: "rgb(15 15 15 / 0.6)" });
  for (let crack = 0; crack < 60; crack++) {
    let [x, z, heading] = [random() * 36 - 18, random() * 36 - 18, random() * 7];
    pen.beginPath();
    for (let step = 0; step < 14; step++, heading += random() * 1.4 - 0.7) {
      pen.lineTo((x += 0.16 * Math.cos(heading)), (z += 0.16 * Math.sin(heading)));
    }
    pen.stroke();
  }
}

function createMarkings(scene: Scene, quality: Quality): Texture {
  const texels = quality === "low" ? 1024 : 2048;
  const texture = new DynamicTexture("markings", texels, scene, true);
  const pen = texture.getContext() as Pen;
  const random = seededRandom(11);
  pen.fillStyle = CONCRETE;
  pen.fillRect(0, 0, texels, texels);
  // From here on the pen's x and y are the world's x and z.
  pen.setTransform(texels / PAINTED_SIZE, 0, 0, -texels / PAINTED_SIZE, texels / 2, texels / 2);
  paintSlabs(pen, random);
  paintPad(pen);
  paintWear(pen, random);
  paintHangarFloor(pen);
  texture.update();
  // The sharper markings triple the frame time of a software rasteriser.
  if (quality !== "high") texture.anisotropicFilteringLevel = 1;
  texture.wrapU = texture.wrapV = Texture.CLAMP_ADDRESSMODE;
  texture.uScale = texture.vScale = GROUND_SIZE / PAINTED_SIZE;
  texture.uOffset = texture.vOffset = 0.5 - texture.uScale / 2;
  return texture;
}

/** A detail map holds tone, slope along V, roughness and slope along U. */
function createGrain(scene: Scene): Texture {
  const size = NOISE_SIZE;
  const [heights, patches] = [tilingNoise(32, 3, 1, 0.8), tilingNoise(4, 5, 9, 0.7)];
  const grain = computeTexture(scene, size, (x, y) => {
    const [here, patch] = [heights[y * size + x], patches[y * size + x]];
    const [alongU, alongV] = [heights[y * size + ((x + 1) % size)] - here, heights[((y + 1) % size) * size + x] - here];
    return [0.25 + 0.3 * here + 0.2 * patch, 0.5 + alongV, 0.25 + 0.5 * patch, 0.5 + alongU];
  });
  grain.uScale = grain.vScale = GROUND_SIZE / 2.7;
  return grain;
}

/** The concrete, with the landing pad painted round the origin. */
export function createApron(scene: Scene, quality: Quality): Mesh {
  const material = createLitMaterial("concrete", scene, 0.8);
  material.albedoTexture = createMarkings(scene, quality);
  Object.assign(material.detailMap, { texture: createGrain(scene), isEnabled: true, bumpLevel: 0.5 });
  const ground = CreateGround("apron", { width: GROUND_SIZE, height: GROUND_SIZE, subdivisions: 8 }, scene);
  ground.material = material;
  ground.receiveShadows = true;
  return ground;
}
