import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { ImageProcessingConfiguration } from "@babylonjs/core/Materials/imageProcessingConfiguration.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreatePlane } from "@babylonjs/core/Meshes/Builders/planeBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { frameSeconds } from "../../src/core/frameLoop.js";
import { wrap } from "../../src/core/math.js";
import { seededRandom } from "../../src/core/random.js";
import { createGlows } from "../showcase/glows.js";
import { COOL, CYAN, DARK, RED, Site, STEEL, WARM } from "../showcase/site.js";
import { createDusk } from "../showcase/sky.js";
import { fitFieldOfView } from "./camera.js";
import { frameAt, Kit } from "./kit.js";
import { createLitMaterial, createUnlitMaterial } from "./surfaces.js";

/** The street repeats after this many metres, so the car can be put back unseen. */
const BLOCK = 72;
const LAMP_SPACING = 18;
const WIPE_SECONDS = 1.3;

export interface INightDrive {
  readonly camera: FreeCamera;
  readonly windscreen: Mesh;
  readonly blades: Mesh[];
  /** Light: nothing for rain to land on. */
  readonly intangibles: Mesh[];
  /** `speed` is in m/s, and `pause` the seconds between wipes. */
  readonly controls: { speed: number; wipers: boolean; pause: number; outside: boolean };
}

function addBlock(site: Site, start: number): void {
  const random = seededRandom(7);
  const { plain, luminous } = site;
  for (const side of [-1, 1]) {
    site.moveTo(frameAt(0, start));
    plain.box("#55585c", [4, 0.14, BLOCK], [side * 7, 0.07, BLOCK / 2]);
    for (let z = 6; z < BLOCK; z += 12) {
      const height = 7 + 9 * random();
      plain.box(
        ["#7a4636", "#6d6a62", "#3f5560"][Math.floor(3 * random())],
        [8, height, 11],
        [side * 13, height / 2, z],
      );
      for (let y = 2; y < height - 1; y += 2.8) {
        for (const along of [-3.4, 0, 3.4]) {
          const isLit = random() < 0.5;
          (isLit ? luminous : plain).box(isLit ? WARM : DARK, [0.1, 1.4, 1.7], [side * 9, y, z + along]);
        }
      }
      const neon = [CYAN, RED, "#ff4fd0", "#ffb020"][Math.floor(4 * random())];
      luminous.box(neon, [1.1, 1 + 1.6 * random(), 0.15], [side * 8.2, 4.4, z - 5]);
      site.halo(neon, [side * 8.2, 4.4, z - 5.2], 3, 0.6);
    }
    for (let z = side > 0 ? 0 : LAMP_SPACING; z < BLOCK; z += 2 * LAMP_SPACING) {
      plain
        .tube(STEEL, [side * 5.6, 0, z], [side * 5.6, 6, z], 0.08)
        .tube(STEEL, [side * 5.6, 6, z], [side * 4, 6.3, z], 0.05);
      site.beacon(side > 0 ? WARM : COOL, [side * 4, 6.15, z], 0.36);
    }
  }
  for (let z = 0; z < BLOCK; z += 6) plain.box("#d8d8d0", [0.14, 0.01, 2.5], [0, 0.005, z]);
}

function createCar(scene: Scene): { car: TransformNode; windscreen: Mesh; blades: Mesh[] } {
  const car = new TransformNode("car", scene);
  const cab = new Kit()
    .box(DARK, [1.7, 0.08, 1.5], [0, 1.62, -0.3])
    .box("#15171a", [1.7, 0.7, 0.36], [0, 0.62, 0.66])
    .tube(DARK, [-0.8, 0.95, 0.86], [-0.8, 1.6, 0.44], 0.04)
    .tube(DARK, [0.8, 0.95, 0.86], [0.8, 1.6, 0.44], 0.04);
  const trim = createLitMaterial("trim", scene, 0.8);
  cab.toMesh("cab", trim).parent = car;
  const bonnet = CreateSphere(
    "bonnet",
    { diameterX: 2, diameterY: 0.5, diameterZ: 2.4, segments: 16, slice: 0.5 },
    scene,
  );
  const paint = Object.assign(createLitMaterial("paint", scene, 0.2), { albedoColor: new Color3(0.16, 0.006, 0.004) });
  Object.assign(bonnet, { parent: car, position: new Vector3(0, 0.69, 1.25), material: paint });

  const windscreen = CreatePlane("windscreen", { width: 1.6, height: 0.8 }, scene);
  Object.assign(windscreen, { parent: car, position: new Vector3(0, 1.27, 0.65), rotation: new Vector3(-0.57, 0, 0) });
  const glass = { alpha: 0.08, albedoColor: new Color3(0.05, 0.1, 0.1), backFaceCulling: false };
  windscreen.material = Object.assign(createLitMaterial("glass", scene, 0.05), glass, { specularIntensity: 0 });
  const blades = [-0.55, 0.1].map((x) => {
    const blade = new Kit().tube("#0c0d0f", [0, 0, 0], [0, 0.64, 0], 0.007, 0.004).toMesh("blade", trim);
    return Object.assign(blade, { parent: windscreen, position: new Vector3(x, -0.4, 0.02) });
  });
  return { car, windscreen, blades };
}

/** A car on an endless street at dusk, seen from the driver's seat or from over its bonnet. */
export function createNightDrive(scene: Scene): INightDrive {
  const toneMappingType = ImageProcessingConfiguration.TONEMAPPING_ACES;
  Object.assign(scene.imageProcessingConfiguration, { toneMappingEnabled: true, toneMappingType, exposure: 1.5 });
  const { car, windscreen, blades } = createCar(scene);
  const camera = Object.assign(new FreeCamera("driver", Vector3.Zero(), scene), {
    parent: car,
    minZ: 0.05,
    maxZ: 1500,
  });
  scene.activeCamera = camera;
  fitFieldOfView(camera, 0.85);

  const site = new Site();
  for (let block = -1; block < 4; block++) addBlock(site, block * BLOCK);
  site.plain.toMesh("street", createLitMaterial("street", scene, 0.7));
  site.luminous.toMesh("lamps", createUnlitMaterial("lamps", scene));
  const road = CreateGround("road", { width: 60, height: 800 }, scene);
  road.material = Object.assign(createLitMaterial("road", scene, 0.7), { albedoColor: new Color3(0.06, 0.06, 0.07) });
  const intangibles = [createGlows(site.glows, camera)];
  // Only its light is wanted, not its hills.
  createDusk(scene).dispose();
  Object.assign(new HemisphericLight("sky", Vector3.Up(), scene), { intensity: 0.3, specular: Color3.Black() });
  const lights = [0, 1, 2].map(() => Object.assign(new PointLight("lamp", Vector3.Zero(), scene), { range: 24 }));

  const controls = { speed: 0, wipers: true, pause: 1.2, outside: false };
  let [speed, wiping] = [0, WIPE_SECONDS];
  scene.onBeforeRenderObservable.add(() => {
    const seconds = frameSeconds(scene);
    speed += (controls.speed - speed) * Math.min(seconds, 1);
    car.position.set(1.9, 0, wrap(car.position.z + speed * seconds, BLOCK));
    camera.position.set(-0.25, controls.outside ? 1.16 : 1.3, controls.outside ? 0.95 : 0.05);
    camera.rotation.x = controls.outside ? 0.2 : -0.02;
    wiping += seconds;
    if (controls.wipers && wiping > WIPE_SECONDS + controls.pause) wiping = 0;
    const stroke = Math.sin(Math.PI * Math.min(wiping / WIPE_SECONDS, 1)) ** 2;
    for (const blade of blades) blade.rotation.z = -1.48 + 1.85 * stroke;
    // Three lights take turns at the lamps ahead, and fade in from afar.
    lights.forEach((light, ahead) => {
      const lamp = Math.floor(car.position.z / LAMP_SPACING) + ahead;
      const away = lamp * LAMP_SPACING - car.position.z;
      light.position.set(lamp % 2 ? -4 : 4, 5.8, lamp * LAMP_SPACING);
      light.diffuse = Color3.FromHexString(lamp % 2 ? COOL : WARM);
      light.intensity = 110 * Math.min(1, 1 + away / LAMP_SPACING, 2 - away / LAMP_SPACING);
    });
  });
  return { camera, windscreen, blades, intangibles, controls };
}
