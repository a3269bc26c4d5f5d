import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { PuddleDecal, type IPuddleDecalOptions } from "../../src/index.js";
import { weatherOf } from "../../src/weather/weather.js";
import type { Picture, Rgb } from "../harness/picture.js";

type Triple = [number, number, number];

export { weatherOf };
export const v = (x: number, y: number, z: number) => new Vector3(x, y, z);

export function flat(scene: Scene, color: Triple) {
  const look = { emissiveColor: new Color3(...color), disableLighting: true };
  return Object.assign(new StandardMaterial("flat", scene), look);
}

export function ground(scene: Scene, grey: number, size = 40) {
  return Object.assign(CreateGround("ground", { width: size, height: size }, scene), {
    material: flat(scene, [grey, grey, grey]),
  });
}

export function box(scene: Scene, centre: Triple, [width, height, depth]: Triple, color: Triple) {
  const mesh = CreateBox("box", { width, height, depth }, scene);
  return Object.assign(mesh, { position: v(...centre), material: flat(scene, color) });
}

/** A puddle with its clock stopped. */
export function lay(host: AbstractMesh | Scene, options: IPuddleDecalOptions = {}) {
  const puddle = new PuddleDecal({ timeScale: 0, ...options });
  puddle.attach(host);
  return puddle;
}

export function look(scene: Scene, from: Triple, at: Triple = [0, 0, 0]) {
  const camera = scene.activeCamera as FreeCamera;
  camera.position.set(...from);
  camera.setTarget(v(...at));
}

/** The pixel at which the last frame showed a world point. */
export function pixelOf(scene: Scene, picture: Picture, point: Vector3): Rgb {
  const { x, y } = Vector3.TransformCoordinates(point, scene.activeCamera!.getTransformationMatrix());
  return picture.at(((x + 1) / 2) * picture.width, ((1 - y) / 2) * picture.height);
}

/** Gives the point at `height` that a pixel shows. */
export function groundFinder(scene: Scene, picture: Picture, height = 0) {
  const inverse = Matrix.Invert(scene.activeCamera!.getTransformationMatrix());
  const eye = scene.activeCamera!.globalPosition.clone();
  return (x: number, y: number) => {
    const screen = v((2 * x + 1) / picture.width - 1, 1 - (2 * y + 1) / picture.height, 0.5);
    const ray = Vector3.TransformCoordinates(screen, inverse).subtract(eye);
    return eye.add(ray.scale((height - eye.y) / ray.y));
  };
}

/** The points of level ground at which two pictures differ. */
export function changedPoints(scene: Scene, one: Picture, other: Picture, tolerance = 2): Vector3[] {
  const pointAt = groundFinder(scene, one);
  const points: Vector3[] = [];
  one.count((rgb, x, y) => Math.abs(rgb[1] - other.at(x, y)[1]) > tolerance && points.push(pointAt(x, y)) > 0);
  return points;
}

/** Rain for the puddles alone, with no streaks in the picture. */
export function addWeather(scene: Scene, rate: number) {
  const rain = { enabled: true, rate, wind: v(0, 0, 0), time: 5, seed: 1, shelter: true, shelterExclude: null };
  const source = { ...rain, quality: "medium" as const };
  weatherOf(scene).addRain(source);
  return source;
}

/** A mask file with an ellipse, whose centre and radii are shares of the picture from its top left corner. */
export function maskFile(scene: Scene, size: number[], paper: string, ink: string, type: string, ellipse: number[]) {
  const canvas = Object.assign(document.createElement("canvas"), { width: size[0], height: size[1] });
  const context = canvas.getContext("2d")!;
  context.scale(size[0], size[1]);
  context.fillStyle = paper;
  context.fillRect(0, 0, 1, 1);
  context.fillStyle = ink;
  context.ellipse(ellipse[0], ellipse[1], ellipse[2], ellipse[3], 0, 0, 7);
  context.fill();
  return new Texture(canvas.toDataURL(`image/${type}`, 0.5), scene);
}

/** Renders, and returns how many meshes each mirror pass drew. */
export function mirrorPasses(scene: Scene, render: () => void): number[] {
  const passes: number[] = [];
  const counter = scene.getEngine()._drawCalls;
  const stops = scene.textures.flatMap((texture) => {
    if (texture.name !== "puddleMirror") return [];
    const target = texture as Scene["customRenderTargets"][number];
    return [
      target.onBeforeBindObservable.add(() => passes.push(counter.current)),
      target.onAfterUnbindObservable.add(() => passes.push(counter.current - passes.pop()!)),
    ];
  });
  render();
  for (const stop of stops) stop.remove();
  return passes;
}
