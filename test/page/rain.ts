import { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { RainSystem, type IRainSystemOptions } from "../../src/index.js";
import type { Picture, Region } from "../harness/picture.js";
import type { IStageSceneOptions, Stage } from "../harness/stage.js";

export { weatherOf } from "../../src/weather/weather.js";

/** Paused, steady, well-lit streaks on black, seen from the origin along +Z. */
export async function setUp(stage: Stage, options: IRainSystemOptions = {}, size: IStageSceneOptions = {}) {
  const scene = await stage.scene(size);
  const camera = scene.activeCamera as FreeCamera;
  camera.position.setAll(0);
  const sky = new HemisphericLight("sky", Vector3.Up(), scene);
  const rain = new RainSystem({
    quality: "low",
    rate: 50,
    gusts: 0,
    mist: 0,
    splashes: false,
    timeScale: 0,
    ...options,
  });
  rain.attach(scene);
  return { scene, camera, sky, rain, shoot: () => stage.capture(scene) };
}

/** Makes the view orthographic and `height` metres high, and returns the pixels in a metre. */
export function flatten(camera: Camera, height: number): number {
  const engine = camera.getEngine();
  camera.mode = Camera.ORTHOGRAPHIC_CAMERA;
  camera.orthoTop = height / 2;
  camera.orthoBottom = -height / 2;
  camera.orthoRight = (height / 2) * engine.getAspectRatio(camera);
  camera.orthoLeft = -camera.orthoRight;
  return engine.getRenderHeight() / height;
}

/** A black box, so that all that shows is rain. */
export function blackBox(scene: Scene, [width, height, depth]: number[], at: number[]) {
  const box = CreateBox("box", { width, height, depth }, scene);
  const material = (box.material = new StandardMaterial("black", scene));
  material.disableLighting = true;
  box.position.fromArray(at);
  return box;
}

export function litPixels(picture: Picture, region?: Region): number {
  return picture.count((rgb) => rgb[1] > 0, region);
}

export interface IBlob {
  x: number;
  y: number;
  light: number;
  width: number;
  height: number;
}

/** The picture's separate patches of light, with their centres of brightness. */
export function blobs({ width, height, data }: Picture, minLight = 0): IBlob[] {
  const left = Uint8Array.from({ length: width * height }, (_, pixel) => data[4 * pixel + 1]);
  const found = [];
  for (let start = 0; start < left.length; start++) {
    if (!left[start]) continue;
    const [xs, ys] = [[] as number[], [] as number[]];
    const sum = { x: 0, y: 0, light: 0 };
    for (const open = [start]; open.length > 0;) {
      const pixel = open.pop()!;
      if (!left[pixel]) continue;
      xs.push(pixel % width);
      ys.push(Math.floor(pixel / width));
      sum.x += (xs.at(-1)! + 0.5) * left[pixel];
      sum.y += (ys.at(-1)! + 0.5) * left[pixel];
      sum.light += left[pixel];
      left[pixel] = 0;
      for (const row of [-width, 0, width]) open.push(pixel + row - 1, pixel + row, pixel + row + 1);
    }
    const span = (values: number[]) =>
      values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b)) + 1;
    found.push({ x: sum.x / sum.light, y: sum.y / sum.light, light: sum.light, width: span(xs), height: span(ys) });
  }
  return found.filter(({ light }) => light >= minLight);
}

/** The share of `points` inside the picture at which it shows something. */
export function shareFound(picture: Picture, points: { x: number; y: number }[]): number {
  const inside = points.filter(({ x, y }) => x > 1 && y > 1 && x < picture.width - 1 && y < picture.height - 1);
  return inside.filter(({ x, y }) => picture.at(x, y)[1] > 0).length / inside.length;
}

/** How much more the picture changes from row to row than from column to column: low for upright streaks. */
export function sidewaysness(picture: Picture): number {
  const change = (dx: number, dy: number) =>
    picture.mean([0, 0, 0.95, 0.95], (rgb, x, y) => Math.abs(rgb[1] - picture.at(x + dx, y + dy)[1]));
  return change(0, 1) / change(1, 0);
}
