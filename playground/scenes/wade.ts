import { RainSystem, WetSurfaces } from "../../src/index.js";
import type { IDemoScene } from "../app/demoScene.js";
import { literal } from "../app/listing.js";
import { createOrbitCamera } from "../shared/camera.js";
import { onTap } from "../shared/pointer.js";
import { addPuddles } from "../showcase/puddles.js";
import { createSet } from "../showcase/set.js";
import { addWalker } from "./walker.js";

export const wade: IDemoScene = {
  title: "Puddles",
  hint: "Walk with the arrow keys or WASD, or by dragging. Click the water to splash.",
  async createAsync(context) {
    const { scene, quality, panel } = context;
    const camera = createOrbitCamera(scene, [-1.4, 2.5, -11.6], [-1.4, 0.8, -5.6]);
    const set = createSet(camera, quality);
    const { ground, intangibles } = set;
    const puddles = addPuddles(ground, quality);
    const { figure, waders } = addWalker(context, camera, set);
    const rain = new RainSystem({ rate: 4, quality, shelterExclude: [...intangibles, figure.root] });
    rain.attach(scene);
    new WetSurfaces({ wetness: 0.8, quality }).attach(scene);

    onTap(scene, () => {
      const point = scene.pick(scene.pointerX, scene.pointerY, (mesh) => mesh === ground).pickedPoint;
      for (const puddle of puddles) if (point && puddle.depthAt(point) > 0) puddle.splash(point, 1.5);
    });

    // Each folder steers the first of its kind, and the others copy that one.
    const water = panel.gui.addFolder("Puddles");
    const puddleOptions = panel.expose(water, puddles[0], {
      level: [0, 1],
      followRain: true,
      opacity: [0, 1],
      color: true,
    });
    water.onChange(({ property, value }) => puddles.forEach((puddle) => Object.assign(puddle, { [property]: value })));
    const feet = panel.gui.addFolder("Feet");
    const waderOptions = panel.expose(feet, waders[0], { radius: [0.05, 0.5], strength: [0, 3] });
    feet.onChange(() => Object.assign(waders[1], waderOptions()));
    const rainOptions = panel.expose(panel.gui.addFolder("Rain"), rain, { rate: [0, 120, 1], wind: [-12, 12, 0.1] });
    panel.addCode(() => {
      const { position, size, seed } = puddles[0];
      return `new RainSystem(${literal({ ...rainOptions(), quality })}).attach(scene);
const puddle = new PuddleDecal(${literal({ position, size, seed, quality, ...puddleOptions() })});
ground.addBehavior(puddle);
for (const foot of feet) foot.addBehavior(new Wader(${literal(waderOptions())}));
scene.onPointerPick = (event, pick) => puddle.splash(pick.pickedPoint, 1.5);`;
    });
  },
};
