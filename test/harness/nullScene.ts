import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";

const engines: NullEngine[] = [];
let messages: string[] = [];

beforeEach(() => {
  messages = [];
  jest.spyOn(Logger, "Log").mockImplementation(() => {});
  for (const level of ["Warn", "Error"] as const) {
    jest.spyOn(Logger, level).mockImplementation((message) => void messages.push(String(message)));
  }
});

afterEach(() => {
  for (const engine of engines.splice(0)) if (!engine.isDisposed) engine.dispose();
  jest.restoreAllMocks();
  expect(takeMessages()).toEqual([]);
});

/** A scene on a new NullEngine, with a camera and 16 ms steps. It is disposed after the test. */
export function createNullScene(): Scene {
  engines.push(new NullEngine());
  const scene = new Scene(engines.at(-1)!);
  scene.useConstantAnimationDeltaTime = true;
  new FreeCamera("camera", new Vector3(0, 2, -5), scene);
  return scene;
}

/** Babylon's warnings and errors so far. Any that a test does not take fail it. */
export function takeMessages(): string[] {
  return messages.splice(0);
}
