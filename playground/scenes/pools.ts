import { CreateGroundVertexData } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { frameSeconds } from "../../src/core/frameLoop.js";
import { smoothstep, sum } from "../../src/core/math.js";
import { Storm, Wader } from "../../src/index.js";
import type { IDemoScene } from "../app/demoScene.js";
import { literal } from "../app/listing.js";
import { createOrbitCamera } from "../shared/camera.js";
import { Kit } from "../shared/kit.js";
import { onTap } from "../shared/pointer.js";
import { createLitMaterial } from "../shared/surfaces.js";
import { createSet } from "../showcase/set.js";
import { addWalker } from "./walker.js";

/** x, z and radius of each hollow, in metres. */
const HOLLOWS = [
  [-1, -5, 3.4],
  [2.2, -3.2, 2.6],
  [-3.5, 1, 2.8],
  [3.5, 2.5, 3],
];
const HOLLOW_DEPTH = 0.13;
const WHEEL = { radius: 0.4, round: 3.6 };

function heightAt(x: number, z: number): number {
  return (
    -HOLLOW_DEPTH * sum(HOLLOWS.map(([atX, atZ, radius]) => smoothstep(1 - Math.hypot(x - atX, z - atZ) / radius)))
  );
}

/** Gives a flat ground its hollows, on a grid that is fine only in the middle. */
function dent(ground: Mesh): void {
  const half = ground.getBoundingInfo().maximum.x;
  const grid = CreateGroundVertexData({ width: 2, height: 2, subdivisions: 72 });
  const [positions, uvs] = [grid.positions!, grid.uvs!];
  for (let vertex = 0; vertex < uvs.length / 2; vertex++) {
    const [x, z] = [0, 2].map((axis) => positions[3 * vertex + axis]).map((t) => 12 * t + (half - 12) * t ** 25);
    [positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]] = [x, heightAt(x, z), z];
    [uvs[2 * vertex], uvs[2 * vertex + 1]] = [x, z].map((metres) => 0.5 + metres / (2 * half));
  }
  VertexData.ComputeNormals(positions, grid.indices, grid.normals);
  grid.applyToMesh(ground);
}

/** A loose wheel that rolls round the pad at `motion.speed`. */
function addWheel(scene: Scene, motion: { speed: number }): Mesh {
  const { radius, round } = WHEEL;
  const wheel = new Kit()
    .tube("#1b1c1f", [-0.13, 0, 0], [0.13, 0, 0], radius, radius, 20)
    .tube("#d9581c", [-0.14, 0, 0], [0.14, 0, 0], 0.24, 0.24, 6)
    .toMesh("wheel", createLitMaterial("tyre", scene, 0.5));
  let distance = 8;
  scene.onBeforeRenderObservable.add(() => {
    const angle = (distance += motion.speed * frameSeconds(scene)) / round;
    const [x, z] = [round * Math.sin(angle), round * Math.cos(angle)];
    wheel.position.set(x, heightAt(x, z) + radius, z);
    wheel.rotation.set(distance / radius, angle + Math.PI / 2, 0);
  });
  return wheel;
}

export const pools: IDemoScene = {
  title: "Pools",
  hint: "Nothing here is painted: the water finds the hollows. Drag or use WASD to walk, and click to splash.",
  async createAsync(context) {
    const { scene, quality, panel } = context;
    const camera = createOrbitCamera(scene, [-2.6, 1.9, -11.6], [-1, 0.9, -5.4]);
    const set = createSet(camera, quality);
    dent(set.ground);
    const { root } = addWalker(context, camera, set).figure;
    const motion = { speed: 6 };
    const wheel = addWheel(scene, motion);
    const wader = new Wader({ radius: WHEEL.radius + 0.05 });
    wheel.addBehavior(wader);
    const rain = { rate: 6, shelterExclude: [...set.intangibles, root, wheel] };
    const storm = new Storm({ preset: "rain", quality, time: 60, rain, wetSurfaces: { reflection: "scene" } });
    storm.attach(scene);
    const wet = storm.wetSurfaces!;

    const underfoot = { wetnessAt: "", depthAt: "" };
    scene.onBeforeRenderObservable.add(() => {
      root.position.y = heightAt(root.position.x, root.position.z);
      for (const name of ["wetnessAt", "depthAt"] as const) underfoot[name] = wet[name](root.position).toFixed(2);
    });
    onTap(scene, () => {
      const { pickedPoint } = scene.pick(scene.pointerX, scene.pointerY, (mesh) => mesh === set.ground);
      if (pickedPoint) wet.splash(pickedPoint, 1.5);
    });

    const water = panel.gui.addFolder("Water");
    const rainOptions = panel.expose(water, storm.rain, { rate: [0, 60, 1] });
    const wetOptions = panel.expose(water, wet, { pooling: [0, 1], reflection: ["scene", "environment"] });
    panel.expose(water, wet, { wetness: [0, 1] });
    const wheelFolder = panel.gui.addFolder("Wheel");
    panel.expose(wheelFolder, motion, { speed: [0, 14] });
    const waderOptions = panel.expose(wheelFolder, wader, { spray: [0, 4] });
    const readings = panel.gui.addFolder("Underfoot");
    for (const name of ["wetnessAt", "depthAt"] as const) readings.add(underfoot, name).disable();
    panel.addCode(
      () => `const storm = new Storm(${literal({ preset: "rain", quality, rain: rainOptions(), wetSurfaces: wetOptions() })});
storm.attach(scene);
for (const foot of feet) foot.addBehavior(new Wader());
wheel.addBehavior(new Wader(${literal({ radius: wader.radius, ...waderOptions() })}));
scene.onPointerPick = (event, pick) => storm.wetSurfaces.splash(pick.pickedPoint, 1.5);
const isWading = () => storm.wetSurfaces.depthAt(player.position) > 0;`,
    );
  },
};
