import type { Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { frameSeconds } from "../../src/core/frameLoop.js";
import { RainSystem, Wader, WetSurfaces } from "../../src/index.js";
import type { IDemoScene } from "../app/demoScene.js";
import { literal } from "../app/listing.js";
import { createOrbitCamera } from "../shared/camera.js";
import { Figure } from "../shared/figure.js";
import { onTap } from "../shared/pointer.js";
import { castShadows } from "../shared/shadows.js";
import { isWalkable } from "../showcase/layout.js";
import { addPuddles } from "../showcase/puddles.js";
import { createSet } from "../showcase/set.js";
import { watchSteering } from "./steering.js";

const WALKING_SPEED = 1.9;

function steer(figure: Figure, scene: Scene, readSteering: () => Vector2): void {
  const { position, rotation } = figure.root;
  let [distance, gait] = [0, 0];
  scene.onBeforeRenderObservable.add(() => {
    const seconds = Math.min(frameSeconds(scene), 0.1);
    const response = 1 - Math.exp(-10 * seconds);
    const steering = readSteering();
    const turn = Math.atan2(steering.x, steering.y) - rotation.y;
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

export const wade: IDemoScene = {
  title: "Puddles",
  hint: "Walk with the arrow keys or WASD, or by dragging. Click the water to splash.",
  async createAsync({ scene, quality, panel, signal }) {
    const camera = createOrbitCamera(scene, [-1.4, 2.5, -11.6], [-1.4, 0.8, -5.6]);
    const { ground, keyLight, intangibles } = createSet(camera, quality);
    const puddles = addPuddles(ground, quality);
    const figure = new Figure(scene);
    figure.root.position.set(-1.4, 0, -5.6);
    castShadows(keyLight, quality, [figure.root]);
    const waders = figure.feet.map((foot) => {
      const wader = new Wader();
      foot.addBehavior(wader);
      return wader;
    });
    const rain = new RainSystem({ rate: 4, quality, shelterExclude: [...intangibles, figure.root] });
    rain.attach(scene);
    new WetSurfaces({ wetness: 0.8, quality }).attach(scene);

    steer(figure, scene, watchSteering(scene.getEngine().getRenderingCanvas()!, signal));
    scene.onBeforeRenderObservable.add(() => {
      const { x, z } = figure.root.position;
      camera.target.set(x, camera.target.y, z);
    });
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
