import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateDisc } from "@babylonjs/core/Meshes/Builders/discBuilder.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { WaterMaterial } from "@babylonjs/materials/water/waterMaterial.js";
import { PuddleDecal } from "../../../src/index.js";
import { addYard } from "../props.js";
import type { IRow } from "../report.js";
import { describeTiming, type Rig } from "../rig.js";

const SIZE = 2;

/** A grid of four by four, in view. The first is the nearest to its middle. */
function placeOf(index: number): Vector3 {
  return new Vector3((((index + 1) % 4) - 1.5) * 2.1, 0, 5.5 + Math.floor(index / 4) * 2.1);
}

function strolling(scene: Scene): Scene {
  scene.onBeforeRenderObservable.add(() => (scene.activeCamera!.position.x = 0.5 * Math.sin(scene.getFrameId() / 20)));
  return scene;
}

function withPuddles(scene: Scene, count: number): Scene {
  const ground = addYard(scene);
  for (let index = 0; index < count; index++) {
    ground.addBehavior(new PuddleDecal({ position: placeOf(index), size: SIZE, seed: index }));
  }
  return scene;
}

/** Discs as large as the wet part of our puddles, that share one material with its default targets of 512 by 512. */
function withWaterMaterial(scene: Scene, count: number): Scene {
  addYard(scene);
  const yard = [...scene.meshes];
  const bump = RawTexture.CreateRGBATexture(new Uint8Array([128, 128, 255, 255]), 1, 1, scene);
  const material = Object.assign(new WaterMaterial("water", scene), { bumpTexture: bump, waveHeight: 0 });
  for (const mesh of yard) material.addToRenderList(mesh);
  for (let index = 0; index < count; index++) {
    const disc = CreateDisc("water", { radius: SIZE * 0.4, tessellation: 16 }, scene);
    disc.position = placeOf(index).addInPlaceFromFloats(0, 0.01, 0);
    disc.rotation.x = Math.PI / 2;
    disc.material = material;
  }
  return scene;
}

export default async function puddles(rig: Rig): Promise<IRow[]> {
  const { dry, ours1, ours16, theirs1, theirs16 } = await rig.race({
    dry: withPuddles(strolling(rig.scene()), 0),
    ours1: withPuddles(strolling(rig.scene()), 1),
    theirs1: withWaterMaterial(strolling(rig.scene()), 1),
    ours16: withPuddles(strolling(rig.scene()), 16),
    theirs16: withWaterMaterial(strolling(rig.scene()), 16),
  });
  return [
    { what: "A scene of 31 meshes", figures: describeTiming(dry) },
    { what: "With 1 disc of WaterMaterial", figures: describeTiming(theirs1) },
    { what: "With 16 discs of one WaterMaterial", figures: describeTiming(theirs16) },
    {
      what: "With 1 mirror puddle: added frame time, less",
      figures: describeTiming(ours1),
      ratio: { value: (theirs1.frame - dry.frame) / (ours1.frame - dry.frame), target: 1 },
    },
    {
      what: "With 16 mirror puddles: added frame time, less",
      figures: describeTiming(ours16),
      ratio: { value: (theirs16.frame - dry.frame) / (ours16.frame - dry.frame), target: 2 },
    },
  ];
}
