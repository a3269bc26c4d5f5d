import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import { Node } from "@babylonjs/core/node.js";
import { Scene } from "@babylonjs/core/scene.js";
import { describeValue } from "./optionRules.js";

/** The classes that a behavior attaches to, by the names that an error should show. */
export type TargetClasses = Readonly<Record<string, abstract new (...args: never[]) => Scene | Node>>;

/** A class name that starts with U, as `UniversalCamera` does, is spoken with a consonant. */
function withArticle(className: string): string {
  return `${/^[AEIO]/.test(className) ? "an" : "a"} ${className}`;
}

/** The scene of a target that can be attached to. Otherwise throws an error that says why not. */
export function sceneOfTarget(owner: string, target: unknown, classes: TargetClasses): Scene {
  if (!Object.values(classes).some((type) => target instanceof type)) {
    const given =
      target instanceof Node || target instanceof Scene ? withArticle(target.getClassName()) : describeValue(target);
    const allowed = withArticle(Object.keys(classes).join(" or "));
    throw new TypeError(`${owner}: the target must be ${allowed}, not ${given}.`);
  }
  const scene = target instanceof Node ? target.getScene() : (target as Scene);
  if (scene.isDisposed) throw new Error(`${owner}: the target's scene is disposed.`);
  if (target instanceof Node && target.isDisposed())
    throw new Error(`${owner}: the target "${target.name}" is disposed.`);
  // NullEngine also calls itself version 1, but has no context to describe.
  if ((scene.getEngine() as Partial<Pick<ThinEngine, "getGlInfo">>).getGlInfo?.().version?.startsWith("WebGL 1")) {
    throw new Error(`${owner}: WebGL2 or WebGPU is needed, and this engine runs on WebGL 1.`);
  }
  return scene;
}

export function checkScene(owner: string, scene: Scene): void {
  if (scene?.getClassName?.() !== "Scene") throw new TypeError(`${owner}: the first argument must be a Scene.`);
}
