import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { createRuins } from "../../playground/shared/ruins.js";
import { ShatterBehavior } from "../../src/index.js";
import type { Stage } from "../../test/harness/stage.js";

export default async (stage: Stage): Promise<void> => {
  const scene = await stage.scene({ width: 800, height: 450, antialias: true });
  const camera = scene.activeCamera as FreeCamera;
  const { statue, pane, freshStone } = createRuins(scene, "medium");
  const common = { floor: 0, duration: 3 };
  const stone = new ShatterBehavior({ ...common, solid: true, shardSize: 0.32, interiorMaterial: freshStone });
  const glass = new ShatterBehavior({ ...common, pattern: "glass", speed: 4 });
  statue.addBehavior(stone);
  pane.addBehavior(glass);
  const keep = async (name: string, eye: Vector3, target: Vector3): Promise<void> => {
    camera.position.copyFrom(eye);
    camera.setTarget(target);
    await stage.capture(scene);
    stage.keep(name, await stage.capture(scene));
  };
  Object.assign(stone, { origin: new Vector3(-2.3, 2.5, 0.1), speed: 3.2, spin: 0.8, progress: 0.065 });
  await keep("shatter-stone", new Vector3(-3.1, 2.1, -3.9), new Vector3(-2.55, 2.2, 0));
  stone.progress = 1;
  await keep("shatter-rubble", new Vector3(-3.4, 2.3, -5.2), new Vector3(-2.5, 0, -0.6));
  stone.rewind();
  Object.assign(glass, { origin: new Vector3(2.1, 1.85, 0.1), progress: 0.05 });
  await keep("shatter-glass", new Vector3(3.1, 1.75, -3), new Vector3(2.25, 1.7, -0.2));
};
