import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ShatterBehavior, type IShatterBehaviorOptions } from "../../src/index.js";
import type { Picture, Region } from "../harness/picture.js";
import type { Stage } from "../harness/stage.js";
import { compiledEffects } from "./resources.js";

/** 160 by 120 pixels, 20 to a unit, about the origin. */
export async function flatScene(stage: Stage): Promise<Scene> {
  const scene = await stage.scene();
  const frame = { orthoLeft: -4, orthoRight: 4, orthoTop: 3, orthoBottom: -3 };
  Object.assign(scene.activeCamera!, { mode: Camera.ORTHOGRAPHIC_CAMERA, ...frame }).position.z = -20;
  return scene;
}

export function matte(color = Color3.White()): StandardMaterial {
  return Object.assign(new StandardMaterial("matte"), { diffuseColor: color, specularColor: Color3.Black() });
}

export function unlit(color = Color3.White()): StandardMaterial {
  return Object.assign(matte(Color3.Black()), { emissiveColor: color, disableLighting: true });
}

/** One triangle that faces the camera, with its centre at (1, 0.5, 0) of its own space. */
export function triangle(): Mesh {
  const mesh = new Mesh("triangle");
  mesh.setVerticesData("position", [0, -0.5, 0, 3, -0.5, 0, 0, 2.5, 0]);
  mesh.setVerticesData("normal", [0, 0, -1, 0, 0, -1, 0, 0, -1]);
  mesh.setIndices([0, 1, 2]);
  return mesh;
}

export function shatter(root: TransformNode, options: IShatterBehaviorOptions): ShatterBehavior {
  const behavior = new ShatterBehavior(options);
  root.addBehavior(behavior);
  return behavior;
}

/** What is not black in a picture of `flatScene`: its pixels, their centre and extent in units, and their brightness. */
export function blob(picture: Picture, region?: Region) {
  const found = { pixels: 0, x: 0, y: 0, brightness: 0, left: 9, right: -9, bottom: 9, top: -9 };
  picture.count(([red], column, row) => {
    if (red === 0) return false;
    const [x, y] = [(column + 0.5) / 20 - 4, 3 - (row + 0.5) / 20];
    found.pixels++;
    found.x += (x - found.x) / found.pixels;
    found.y += (y - found.y) / found.pixels;
    found.brightness += (red / 255 - found.brightness) / found.pixels;
    Object.assign(found, { left: Math.min(found.left, x), right: Math.max(found.right, x) });
    Object.assign(found, { bottom: Math.min(found.bottom, y), top: Math.max(found.top, y) });
    return true;
  }, region);
  return found;
}

/** The picture once the passes that only a frame sets up have compiled too. */
export async function settled(stage: Stage, scene: Scene): Promise<Picture> {
  await stage.capture(scene);
  return stage.capture(scene);
}

export interface ISlideOptions extends IShatterBehaviorOptions {
  /** Runs after attaching, before the model is moved or broken. */
  attached?: () => unknown;
  /** Runs after the first frame in pieces. Nothing that it does to the model may show. */
  broken?: () => unknown;
}

/**
 * Shards with no speed and no spin slide together under gravity, so the whole model moved by `offset` is the truth for
 * their picture. Gives the share of the pixels that the move changes which the shards get wrong, in the very frame of
 * the burst; the pixels that attaching and detaching change; and the shaders that the burst compiles.
 */
export async function slide(stage: Stage, root: TransformNode, offset: Vector3, options: ISlideOptions = {}) {
  const scene = root.getScene();
  const { attached, broken, ...own } = options;
  const untouched = await settled(stage, scene);
  const behavior = shatter(root, { speed: 0, spin: 0, gravity: offset.scale(2), ...own });
  await attached?.();
  const whole = await settled(stage, scene);
  const home = root.position.clone();
  root.position.addInPlace(offset);
  const truth = await settled(stage, scene);
  root.position.copyFrom(home);
  await stage.capture(scene);
  const effects = compiledEffects(scene);
  behavior.progress = 0.5;
  let shards = stage.frame(scene);
  const compiled = compiledEffects(scene).filter((name) => !effects.includes(name)).length;
  if (broken) {
    await broken();
    shards = stage.frame(scene);
  }
  behavior.dispose();
  const after = await settled(stage, scene);
  const moved = truth.countDifferent(whole, 12);
  return {
    wrong: moved > 30 ? shards.countDifferent(truth, 12) / moved : NaN,
    disturbed: attached || broken ? 0 : whole.countDifferent(untouched) + after.countDifferent(untouched),
    compiled,
  };
}
