import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { ShatterBehavior } from "../../src/index.js";
import type { IDemoScene } from "../app/demoScene.js";
import { literal } from "../app/listing.js";
import { createOrbitCamera } from "../shared/camera.js";
import { onTap } from "../shared/pointer.js";
import { createRuins } from "../shared/ruins.js";

const STONE = { solid: true, shardSize: 0.32, floor: 0, duration: 3 };
const GLASS = { pattern: "glass", floor: 0, duration: 3 } as const;

export const smash: IDemoScene = {
  title: "Smash",
  hint: "Click the statue or the window to break it there. Click elsewhere to mend both.",
  async createAsync({ scene, panel, quality }) {
    createOrbitCamera(scene, [1.5, 2.6, -9], [0.5, 1.5, 0]).attachControl();
    const { statue, pane, freshStone } = createRuins(scene, quality);
    const stone = new ShatterBehavior({ ...STONE, interiorMaterial: freshStone, speed: 2.6, spin: 0.8 });
    const glass = new ShatterBehavior({ ...GLASS, speed: 4 });
    statue.addBehavior(stone, true);
    pane.addBehavior(glass, true);
    await Promise.all([stone.whenReadyAsync(), glass.whenReadyAsync()]);

    const hit = (shatter: ShatterBehavior, point: Vector3): void => {
      shatter.rewind();
      shatter.origin = point;
      shatter.play();
    };
    const exhibits = [
      { name: "statue", shatter: stone, fixed: STONE, point: new Vector3(-2.7, 1.9, -0.4) },
      { name: "window", shatter: glass, fixed: GLASS, point: new Vector3(2, 1.9, 0.1) },
    ];
    for (const { name, shatter, fixed, point } of exhibits) {
      const folder = panel.gui.addFolder(`The ${name}`);
      panel.addButton(folder, `Break the ${name}`, () => hit(shatter, point));
      const options = panel.expose(folder, shatter, {
        progress: [0, 1, 0.001],
        speed: [0, 10],
        spin: [0, 4],
        timeScale: [0, 1],
      });
      const node = shatter.attachedNode!.name;
      panel.addCode(() => `${node}.addBehavior(new ShatterBehavior(${literal({ ...fixed, ...options() })}));`);
    }
    onTap(scene, () => {
      const { pickedMesh, pickedPoint } = scene.pick(scene.pointerX, scene.pointerY);
      if (pickedMesh === pane) hit(glass, pickedPoint!);
      else if (pickedMesh?.parent === statue) hit(stone, pickedPoint!);
      else for (const { shatter } of exhibits) shatter.rewind();
    });
  },
};
