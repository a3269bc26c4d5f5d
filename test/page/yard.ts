import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreatePlane } from "@babylonjs/core/Meshes/Builders/planeBuilder.js";
import * as CLOUDBURST from "../../src/index.js";

const PAUSED = { time: 30, timeScale: 0 };

/** A ground, a roof, a balloon, a crate in pieces and a puddle with a wave, as seen by `camera`, all paused. */
export function addYard(scene, camera, origin = Vector3.Zero(), scale = 1) {
  const at = (x, y, z) => new Vector3(x, y, z).scaleInPlace(scale).addInPlace(origin);
  const paint = (mesh, position, color) => {
    mesh.position = position;
    mesh.material = Object.assign(new StandardMaterial("paint", scene), {
      diffuseColor: color,
      specularColor: Color3.Gray(),
    });
    return mesh;
  };
  const box = (width, height, depth) =>
    CreateBox("box", { width: width * scale, height: height * scale, depth: depth * scale }, scene);
  const ground = paint(
    CreateGround("ground", { width: 30 * scale, height: 30 * scale }, scene),
    at(0, 0, 0),
    new Color3(0.8, 0.7, 0.5),
  );
  paint(box(3, 0.2, 3), at(-3.5, 3, 2), Color3.White());
  Object.assign(camera, { position: at(0, 1.5, -6), minZ: 0.1 * scale, maxZ: 1000 * scale });
  camera.rotation.x = 0.1;

  const inflate = new CLOUDBURST.InflateBehavior({ amount: 0.3 * scale });
  const shatter = new CLOUDBURST.ShatterBehavior({ progress: 0.12 });
  const puddle = new CLOUDBURST.PuddleDecal({ position: at(0, 0, -1.2), size: 3.5, ...PAUSED });
  paint(box(0.8, 0.8, 0.8), at(-0.8, 1, 1), new Color3(1, 0.1, 0.1)).addBehavior(inflate);
  paint(box(1, 1, 1), at(1.5, 1.5, 1), new Color3(0.1, 1, 0.1)).addBehavior(shatter);
  ground.addBehavior(puddle);
  return { inflate, shatter, puddle, at };
}

export function addStorm(scene) {
  scene.clearColor.set(0.3, 0.5, 0.9, 1);
  new HemisphericLight("sky", Vector3.Up(), scene);
  new DirectionalLight("sun", new Vector3(0.3, -1, 0.6), scene);
  const storm = new CLOUDBURST.Storm({
    ...PAUSED,
    rain: { rate: 50, maxDrops: 6000 },
    wetSurfaces: { wetness: 1 },
    lightning: { strikesPerMinute: 0 },
  });
  storm.attach(scene);
  return storm;
}

/** A stage scene with every effect in it. */
export async function createWorld(stage, { origin = Vector3.Zero(), scale = 1, ...sceneOptions } = {}) {
  const scene = await stage.scene(sceneOptions);
  CLOUDBURST.setUnitsPerMeter(scene, scale);
  const camera = scene.activeCamera;
  return { scene, camera, storm: addStorm(scene), ...addYard(scene, camera, origin, scale) };
}

/** Adds a wet pane just before the camera, and water on its lens. */
export function withGlass(world) {
  const { scene, camera, at } = world;
  const pane = CreatePlane("pane", { size: Vector3.Distance(at(0, 0, 0), at(0.4, 0, 0)) }, scene);
  // A place that 32 bits hold exactly, even 1,000 km out.
  pane.position = at(-0.375, 1.3, -5);
  pane.material = Object.assign(new StandardMaterial("glass", scene), { alpha: 0.1 });
  const glass = new CLOUDBURST.WetGlass({ amount: 0.7, dropSize: 8, ...PAUSED });
  const lens = new CLOUDBURST.LensDrops({ timeScale: 0 });
  pane.addBehavior(glass);
  camera.addBehavior(lens);
  lens.splash();
  return { ...world, glass, lens };
}

const minus = (a, b) => Array.from(a.data, (value: number, index) => value - b.data[index]);

async function switchOff(stage, scene, switches) {
  await stage.capture(scene);
  const whole = await stage.capture(scene);
  const found = {};
  for (const [effect, [owner, option, off]] of Object.entries(switches)) {
    const on = owner[option]?.clone?.() ?? owner[option];
    owner[option] = off;
    found[effect] = minus(whole, await stage.capture(scene));
    owner[option] = on;
  }
  return { whole, found };
}

/** What shows only from near: the beads on a glossy panel, and the drips of an awning, once `apply` has set a mode. */
export async function nearFootprints(stage, apply = async (_world) => {}, scale = 1) {
  const scene = await stage.scene();
  CLOUDBURST.setUnitsPerMeter(scene, scale);
  const camera = Object.assign(scene.activeCamera, { minZ: 0.05 * scale, maxZ: 100 * scale });
  camera.position.set(0, 1.5 * scale, 0);
  const material = Object.assign(new StandardMaterial("gloss", scene), { specularPower: 512 });
  material.diffuseColor.set(0.5, 0.1, 0.1);
  for (const [size, place, tilt] of [
    [[30, 0.1, 30], [0, -0.05, 0], 0],
    [[6, 0.05, 2], [0, 2.6, 3.5], -0.2],
    [[0.12, 0.005, 0.12], [0, 1.45, 0.2], -0.9],
  ]) {
    const [width, height, depth] = size.map((metres) => metres * scale);
    const mesh = Object.assign(CreateBox("box", { width, height, depth }, scene), { material });
    mesh.position.fromArray(place).scaleInPlace(scale);
    mesh.rotation.x = tilt;
  }
  const storm = addStorm(scene);
  storm.rain.adaptToView = false;
  await stage.capture(scene);
  await apply({ scene, camera });
  const switches = { beads: [storm.wetSurfaces, "beads", 0], drips: [storm.rain, "drips", false] };
  return (await switchOff(stage, scene, switches)).found;
}

/** What each effect adds to the picture: the whole, less the picture without that effect. */
export async function footprints(
  stage,
  { scene, storm, inflate, shatter, puddle, glass, lens, at },
  moreSwitches = {},
) {
  const { whole, found } = await switchOff(stage, scene, {
    rain: [storm.rain, "opacity", 0],
    wet: [storm.wetSurfaces, "wetness", 0],
    clouds: [storm, "cloudColor", Color3.Black()],
    puddle: [puddle, "level", 0],
    mirror: [puddle, "reflectionExclude", [inflate.attachedNode]],
    inflate: [inflate, "amount", 0],
    shatter: [shatter, "progress", 0],
    ...(glass && { glass: [glass, "amount", 0], lens: [lens, "intensity", 0] }),
    ...moreSwitches,
  });
  storm.lightning.strike(at(30, 0, 300));
  found.lightning = minus(await stage.capture(scene), whole);
  return found;
}

export { compareFootprints as compare, pixelsOf } from "../harness/footprints.js";

let plain;

/** The footprints in a world with no special mode, which this page draws once. */
export async function plainFootprints(stage) {
  return (plain ??= await footprints(stage, withGlass(await createWorld(stage))));
}
