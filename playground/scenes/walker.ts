import type { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import type { Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { frameSeconds } from "../../src/core/frameLoop.js";
import { Wader } from "../../src/index.js";
import type { IDemoContext } from "../app/demoScene.js";
import { Figure } from "../shared/figure.js";
import { castShadows } from "../shared/shadows.js";
import { isWalkable } from "../showcase/layout.js";
import type { ISet } from "../showcase/set.js";
import { watchSteering } from "./steering.js";

const WALKING_SPEED = 1.9;

/** `ahead` is the bearing that steering straight on takes. */
function steer(figure: Figure, scene: Scene, ahead: number, readSteering: () => Vector2): void {
  const { position, rotation } = figure.root;
  let [distance, gait] = [0, 0];
  scene.onBeforeRenderObservable.add(() => {
    const seconds = Math.min(frameSeconds(scene), 0.1);
    const response = 1 - Math.exp(-10 * seconds);
    const steering = readSteering();
    const turn = ahead + Math.atan2(steering.x, steering.y) - rotation.y;
    if (steering.length() > 0) rotation.y += response * Math.atan2(Math.sin(turn), Math.cos(turn));
    gait += response * (steering.length() - gait);
    const step = WALKING_SPEED * seconds;
    const x = position.x + gait * step * Math.sin(rotation.y);
    const z = position.z + gait * step * Math.cos(rotation.y);
    if (isWalkable(x, position.z)) position.x = x;
    if (isWalkable(position.x, z)) position.z = z;
    figure.pose((distance += step), gait);
  });
}

/** Puts a figure where the camera looks, for the player to steer about the spaceport. The camera follows it. */
export function addWalker(
  { scene, quality, signal }: IDemoContext,
  camera: ArcRotateCamera,
  { keyLight }: ISet,
): { figure: Figure; waders: Wader[] } {
  const figure = new Figure(scene);
  const { position } = figure.root;
  position.set(camera.target.x, 0, camera.target.z);
  castShadows(keyLight, quality, [figure.root]);
  const waders = figure.feet.map((foot) => {
    const wader = new Wader();
    foot.addBehavior(wader);
    return wader;
  });
  steer(figure, scene, 1.5 * Math.PI - camera.alpha, watchSteering(scene.getEngine().getRenderingCanvas()!, signal));
  scene.onBeforeRenderObservable.add(() => camera.target.set(position.x, camera.target.y, position.z));
  return { figure, waders };
}
