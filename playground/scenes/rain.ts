import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { frameSeconds } from "../../src/core/frameLoop.js";
import { InflateBehavior, PuddleDecal, RainSystem } from "../../src/index.js";
import type { IDemoScene } from "../app/demoScene.js";
import { literal } from "../app/listing.js";
import { createOrbitCamera } from "../shared/camera.js";
import { loadShipAsync, SHIP_STANDING_HEIGHT } from "../shared/ship.js";
import { createStudio } from "./studio.js";

export const rain: IDemoScene = {
  title: "Rain",
  hint: "Three effects, a line of code each. Drag to look around.",
  async createAsync({ scene, quality, panel }) {
    createOrbitCamera(scene, [0, 2, -12], [1.1, 0.7, 0]).attachControl();
    const ground = createStudio(scene, "grey");
    const ship = await loadShipAsync(scene);
    ship.rotation.y = -2.2;

    const shower = new RainSystem({ rate: 25, wind: new Vector3(1.5, 0, 0), quality });
    shower.attach(scene);
    const place = { position: new Vector3(0, 0, -3.6), size: 6, seed: 3, reflectance: 0.15, quality };
    const puddle = new PuddleDecal({ ...place, opacity: 0.03 });
    ground.addBehavior(puddle);
    const inflate = new InflateBehavior({ roundness: 0.5 });
    ship.addBehavior(inflate);

    const motion = { breathing: true };
    let time = 0;
    scene.onBeforeRenderObservable.add(() => {
      if (motion.breathing) inflate.amount = 0.11 * (1 - Math.cos((time += 1.4 * frameSeconds(scene))));
      ship.position.y = SHIP_STANDING_HEIGHT + inflate.amount;
    });

    const rainOptions = panel.expose(panel.gui.addFolder("Rain"), shower, {
      rate: [0, 120, 1],
      wind: [-12, 12, 0.1],
      color: true,
      opacity: [0, 1],
      streakLength: [0.2, 4],
      streakWidth: [0.2, 4],
      timeScale: [0, 2],
    });
    const puddleOptions = panel.expose(panel.gui.addFolder("Puddle"), puddle, {
      level: [0, 1],
      softness: [0, 1],
      color: true,
      opacity: [0, 1],
      swirl: [0, 0.1, 0.001],
      reflection: ["mirror", "environment"],
    });
    const shipFolder = panel.gui.addFolder("Ship");
    shipFolder.add(motion, "breathing");
    const inflateOptions = panel.expose(shipFolder, inflate, {
      amount: [-0.03, 0.5],
      roundness: [0, 1],
      directions: ["welded", "normals"],
    });
    shipFolder.onChange(({ property }) => (motion.breathing &&= property !== "amount"));
    panel.addCode(() => `new RainSystem(${literal({ ...rainOptions(), quality })}).attach(scene);`);
    panel.addCode(() => `ground.addBehavior(new PuddleDecal(${literal({ ...place, ...puddleOptions() })}));`);
    panel.addCode(() => `ship.addBehavior(new InflateBehavior(${literal(inflateOptions())}));`);
  },
};
