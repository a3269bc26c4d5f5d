import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ShatterBehavior } from "../../../src/index.js";
import { addDaylight } from "../props.js";
import { median, milliseconds, timeOf, type IRow } from "../report.js";
import { describeTiming, type Rig } from "../rig.js";
import "@babylonjs/core/Meshes/instancedMesh.js";

const CRATES = 500;
const ROUNDS = 5;

/** All in view, and far enough off that their pixels cost little. */
function addCrates(scene: Scene): InstancedMesh[] {
  const crate = CreateBox("crate", {}, addDaylight(scene));
  crate.material = Object.assign(new PBRMaterial("wood", scene), { metallic: 0, roughness: 0.8 });
  crate.isVisible = false;
  return Array.from({ length: CRATES }, (_, index) => {
    const position = new Vector3((index % 25) * 2 - 24, Math.floor(index / 25) * 2 - 18, 120);
    return Object.assign(crate.createInstance("crate"), { position });
  });
}

function makeBreakable(crates: readonly InstancedMesh[]): ShatterBehavior[] {
  return crates.map((crate, seed) => {
    const behavior = new ShatterBehavior({ shardSize: 0.5, seed, timeScale: 0.1 });
    crate.addBehavior(behavior);
    return behavior;
  });
}

export default async function crates(rig: Rig): Promise<IRow[]> {
  const [making, attaching, breaking]: number[][] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    const scene = rig.scene();
    const [made, meshes] = timeOf(() => addCrates(scene));
    await rig.warmUp(scene);
    const [attached, behaviors] = timeOf(() => makeBreakable(meshes));
    await rig.warmUp(scene);
    const [broke] = timeOf(() => {
      for (const behavior of behaviors) behavior.play();
      rig.draw(scene);
    });
    await rig.finish();
    making.push(made);
    attaching.push(attached);
    breaking.push(broke);
    scene.dispose();
  }
  const scenes = { plain: rig.scene(), whole: rig.scene() };
  addCrates(scenes.plain);
  makeBreakable(addCrates(scenes.whole));
  const { plain, whole } = await rig.race(scenes);
  const burst = rig.scene();
  for (const behavior of makeBreakable(addCrates(burst))) behavior.play();
  const { flying } = await rig.race({ flying: burst });
  return [
    { what: "500 instances of a crate", figures: `${describeTiming(plain)}; made in ${milliseconds(median(making))}` },
    {
      what: "Breakable and whole: main thread",
      figures: describeTiming(whole),
      ratio: { value: whole.main / plain.main, target: 1.3, atMost: true },
    },
    {
      what: "Attaching to all: against making them",
      figures: `${milliseconds(median(attaching))}, at first ${milliseconds(attaching[0])}`,
      ratio: { value: median(attaching) / median(making) },
    },
    {
      what: "The frame that breaks all: main thread",
      figures: `${milliseconds(median(breaking))}, at first ${milliseconds(breaking[0])}`,
      ratio: { value: median(breaking) / plain.main },
    },
    {
      what: "All in flight: draw calls",
      figures: describeTiming(flying),
      ratio: { value: flying.drawCalls / plain.drawCalls, target: 10, atMost: true },
    },
  ];
}
