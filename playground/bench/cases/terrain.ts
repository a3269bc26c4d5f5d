import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { RainSystem, scatterPuddles } from "../../../src/index.js";
import { addDaylight } from "../props.js";
import { median, milliseconds, timeOf, type IRow } from "../report.js";
import { describeTiming, type Rig } from "../rig.js";

const PUDDLES = 200;

/** Rolling ground of 500,000 triangles, 200 m wide, and most of it in view. */
function addTerrain(scene: Scene): Mesh {
  const terrain = CreateGround("terrain", { width: 200, height: 200, subdivisions: 500 }, addDaylight(scene));
  const positions = terrain.getVerticesData("position")!;
  for (let at = 0; at < positions.length; at += 3)
    positions[at + 1] = 0.8 * Math.sin(positions[at] / 9) * Math.cos(positions[at + 2] / 11);
  terrain.setVerticesData("position", positions);
  terrain.material = new StandardMaterial("terrain", scene);
  const camera = scene.activeCamera as FreeCamera;
  camera.position.set(0, 30, -90);
  camera.setTarget(Vector3.Zero());
  return terrain;
}

/** Each round asks about 100 points, since a browser's clock is too coarse for one. */
function timeExposure(rain: RainSystem, radius: number): number {
  const points = Array.from({ length: 100 }, (_, index) => new Vector3(index - 50, 0.3, index / 3));
  const round = (): number => timeOf(() => points.map((point) => rain.exposureAt(point, { radius })))[0];
  return median(Array.from({ length: 9 }, round)) / points.length;
}

export default async function terrain(rig: Rig): Promise<IRow[]> {
  const scenes = { dry: rig.scene(), wet: rig.scene() };
  const [making, bare] = timeOf(() => addTerrain(scenes.dry));
  const ground = addTerrain(scenes.wet);
  await rig.warmUp(scenes.wet);
  const start = performance.now();
  const [scattering, puddles] = timeOf(() => scatterPuddles(ground, PUDDLES, { followRain: true }));
  await Promise.all(puddles.map((puddle) => puddle.whenReadyAsync()));
  const untilReady = performance.now() - start;

  const rain = new RainSystem();
  rain.attach(scenes.dry);
  const [firstLook] = timeOf(() => rain.exposureAt(Vector3.Zero()));
  const [point, disc] = [0, 0.5].map((radius) => timeExposure(rain, radius));
  rain.dispose();
  const up = new Ray(new Vector3(0, -0.5, 0), Vector3.Up());
  const pick = median(Array.from({ length: 5 }, () => timeOf(() => up.intersectsMesh(bare))[0]));

  const { dry, wet } = await rig.race(scenes);
  return [
    { what: "A terrain of 500,000 triangles", figures: `${describeTiming(dry)}; made in ${milliseconds(making)}` },
    {
      what: "Scattering 200 puddles: against making the terrain",
      figures: `${milliseconds(scattering)}; all ready after ${milliseconds(untilReady)}`,
      ratio: { value: scattering / making },
    },
    { what: "With those puddles: main thread", figures: describeTiming(wet), ratio: { value: wet.main / dry.main } },
    {
      what: `exposureAt: faster than Babylon's ray, ${milliseconds(pick)}`,
      figures: `${milliseconds(point)}, a disc ${milliseconds(disc)}, the first call ${milliseconds(firstLook)}`,
      ratio: { value: pick / point, target: 100 },
    },
  ];
}
