import { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { EngineStore } from "@babylonjs/core/Engines/engineStore.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { addDaylight } from "../../playground/scenes/studio.js";
import { createCar } from "../../playground/shared/car.js";
import { Figure } from "../../playground/shared/figure.js";
import { Kit, type Triple } from "../../playground/shared/kit.js";
import { loadShipAsync, SHIP_STANDING_HEIGHT } from "../../playground/shared/ship.js";
import { createLitMaterial } from "../../playground/shared/surfaces.js";
import { addPuddles } from "../../playground/showcase/puddles.js";
import { createSet } from "../../playground/showcase/set.js";
import { Storm } from "../../src/index.js";
import { Picture } from "../../test/harness/picture.js";
import type { Stage } from "../../test/harness/stage.js";

/** What the modules in docs/recipes.md export. They have no types until they are cut out of it. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
declare const recipes: Record<string, any>;

const WHOLE = { width: 720, height: 360, antialias: true };
const HALF = { ...WHOLE, width: 360 };
const QUARTER = { ...WHOLE, width: 180, height: 280 };

const wait = (seconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

function look(scene: Scene, eye: Triple, target: Triple): FreeCamera {
  const camera = scene.activeCamera as FreeCamera;
  camera.position.set(...eye);
  camera.setTarget(new Vector3(...target));
  return camera;
}

function inRow(pictures: Picture[]): Picture {
  const { width, height } = pictures[0];
  const canvas = Object.assign(document.createElement("canvas"), { width: width * pictures.length, height });
  const pen = canvas.getContext("2d")!;
  pictures.forEach(({ data }, index) => {
    pen.putImageData(new ImageData(new Uint8ClampedArray(data), width), index * width, 0);
    if (index > 0) pen.fillRect(index * width - 1, 0, 2, height);
  });
  return new Picture(canvas);
}

async function settleAsync(stage: Stage, scene: Scene): Promise<Picture> {
  await stage.capture(scene);
  stage.render(scene, 2);
  return stage.capture(scene);
}

async function character(stage: Stage): Promise<Picture> {
  const scene = await stage.scene(WHOLE);
  const { ground } = createSet(look(scene, [-3.2, 1.7, -9.4], [-0.9, 0.85, -5.2]), "medium");
  addPuddles(ground, "medium");
  const figure = new Figure(scene);
  recipes.walkInRain(figure.root, figure.feet, () => {}).storm.sound.enabled = false;
  await stage.ready(scene);
  scene.useConstantAnimationDeltaTime = false;
  scene.getEngine().getDeltaTime = (): number => 80;
  for (let distance = 0; distance < 1.7; distance += 0.12) {
    figure.root.position.set(-1.4, 0, distance - 7.2);
    figure.pose(distance, 1);
    stage.render(scene);
  }
  return stage.capture(scene);
}

async function car(stage: Stage): Promise<Picture> {
  const scene = await stage.scene(HALF);
  const camera = Object.assign(look(scene, [-0.15, 1.25, -0.1], [-0.1, 1.19, 1]), { minZ: 0.05, fov: 0.9 });
  const { intangibles } = createSet(camera, "medium");
  const driven = createCar(scene);
  const storm = new Storm({ preset: "rain", time: 60, rain: { rate: 25, shelterExclude: intangibles } });
  storm.attach(scene);
  recipes.driveInRain(storm, driven);
  camera.parent = driven.body;
  driven.body.rotation.y = 0.7;
  scene.useConstantAnimationDeltaTime = false;
  scene.getEngine().getDeltaTime = (): number => 50;
  const driveAsync = async (frames: number): Promise<Picture> => {
    driven.body.position.set(-4, 0, -9);
    await stage.capture(scene);
    for (let frame = 0; frame < frames; frame++) {
      driven.body.movePOV(0, 0, -0.6);
      stage.frame(scene);
      // What the road remembers is read back between frames.
      await wait(0.03);
    }
    return stage.captures.at(-1)!;
  };
  const inside = await driveAsync(13);
  look(scene, [3.6, 1.2, -7], [0, 0.7, -1.8]);
  return inRow([inside, await driveAsync(18)]);
}

async function product(stage: Stage): Promise<Picture> {
  const scene = await stage.scene(WHOLE);
  look(scene, [0.3, 0.3, -0.6], [0, 0.09, 0]).minZ = 0.02;
  addDaylight(scene);
  scene.clearColor.set(0.1, 0.12, 0.15, 1);
  const ship = await loadShipAsync(scene);
  ship.scaling.setAll(0.1);
  ship.position.y = 0.1 * SHIP_STANDING_HEIGHT;
  ship.rotation.y = -2.5;
  new Kit()
    .tube("#33373d", [0, -0.5, 0], [0, 0, 0], 0.4, 0.4, 64)
    .toMesh("plinth", createLitMaterial("plinth", scene, 0.5));
  recipes.addRainTest(ship, [])(true);
  Object.assign(ship.getBehaviorByName("WetSurfaces")!, { time: 10 });
  return settleAsync(stage, scene);
}

async function topDown(stage: Stage): Promise<Picture> {
  const scene = await stage.scene(WHOLE);
  const camera = look(scene, [3, 30, -19], [3, 0, 3]);
  Object.assign(camera, {
    mode: Camera.ORTHOGRAPHIC_CAMERA,
    orthoLeft: -16,
    orthoRight: 16,
    orthoBottom: -8,
    orthoTop: 8,
  });
  createSet(camera, "medium");
  const ship = await loadShipAsync(scene);
  ship.position.y = SHIP_STANDING_HEIGHT;
  ship.rotation.y = -2.15;
  recipes.rainOnMap(scene, [], Object.assign(CreateBox("player", {}, scene), { isVisible: false }));
  return settleAsync(stage, scene);
}

async function spaceportAsync(stage: Stage, storm: Storm): Promise<Scene> {
  const scene = await stage.scene(HALF);
  const { intangibles } = createSet(look(scene, [-1.6, 1.35, -10.6], [3.5, 2.4, 0]), "medium");
  storm.rain.shelterExclude = intangibles;
  storm.attach(scene);
  await stage.capture(scene);
  return scene;
}

async function multiplayer(stage: Stage): Promise<Picture> {
  const [host, player] = [new Storm({ seed: 3, time: 60 }), new Storm({ preset: "drizzle" })];
  const scenes = [await spaceportAsync(stage, host), await spaceportAsync(stage, player)];
  host.rain.wind.x = -4;
  stage.render(scenes[0], 3);
  recipes.receiveWeather(player, recipes.saveWeather(host));
  return inRow([await settleAsync(stage, scenes[0]), await settleAsync(stage, scenes[1])]);
}

async function quality(stage: Stage): Promise<Picture> {
  const storm = new Storm({ quality: "high", time: 60, timeScale: 0 });
  const scene = await spaceportAsync(stage, storm);
  const high = await settleAsync(stage, scene);
  storm.quality = "low";
  return inRow([high, await settleAsync(stage, scene)]);
}

async function day(stage: Stage): Promise<Picture> {
  const scene: Scene = recipes.createLevel((await stage.scene(QUARTER)).getEngine());
  scene.useConstantAnimationDeltaTime = true;
  Object.assign(look(scene, [-1.5, 1.7, -8], [3, 3, 12]), { fov: 1 });
  const storm: Storm = recipes.runDays(new DirectionalLight("sun", Vector3.Down(), scene), scene.lights[0], 2400);
  const pictures = [];
  for (const time of [250, 600, 950, 1500]) {
    // The first jump starts the hour's transition, and the second ends it.
    storm.time = time;
    stage.render(scene);
    storm.time = time;
    pictures.push(await settleAsync(stage, scene));
  }
  return inRow(pictures);
}

async function react(): Promise<Picture> {
  const box = document.body.appendChild(document.createElement("div"));
  box.style.cssText = `width:${WHOLE.width}px;height:${WHOLE.height}px`;
  const root = recipes.createRoot(box);
  root.render(recipes.createElement(recipes.StormView, { preset: "downpour", quality: "medium" }));
  await wait(20);
  const engine = EngineStore.LastCreatedEngine!;
  const picture = await new Promise<Picture>((resolve) =>
    engine.onEndFrameObservable.addOnce(() => resolve(new Picture(engine.getRenderingCanvas()!))),
  );
  root.unmount();
  return picture;
}

async function worker(): Promise<Picture> {
  const { width, height } = WHOLE;
  const canvas = document.body.appendChild(Object.assign(document.createElement("canvas"), { width, height }));
  // The recipe keeps its worker to itself, and left running that would slow all later pictures.
  const { Worker: PlainWorker } = globalThis;
  let started: Worker | undefined;
  globalThis.Worker = new Proxy(PlainWorker, {
    construct: (type, [url, options]) => (started = new type(url, options)),
  });
  recipes.startWorker(canvas, { time: 60, timeScale: 0 });
  globalThis.Worker = PlainWorker;
  await wait(20);
  const picture = new Picture(canvas);
  started!.terminate();
  return picture;
}

const SCRIPTS = { character, car, product, "top-down": topDown, multiplayer, quality, day, react, worker };

export default async (stage: Stage): Promise<void> => {
  await import(`${location.origin}/recipes.js`);
  for (const [name, script] of Object.entries(SCRIPTS)) {
    stage.keep(`recipe-${name}`, await script(stage));
    for (const engine of [...EngineStore.Instances]) engine.dispose();
    // Nothing holds back the render loop of a canvas that lies out of view, and its work piles up.
    document.body.replaceChildren();
  }
};
