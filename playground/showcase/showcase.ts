import type { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import type { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { frameSeconds } from "../../src/core/frameLoop.js";
import {
  InflateBehavior,
  ShatterBehavior,
  Storm,
  StormPresets,
  Wader,
  type IStormPreset,
  type PuddleDecal,
  type Quality,
} from "../../src/index.js";
import { createOrbitCamera } from "../shared/camera.js";
import { Figure } from "../shared/figure.js";
import { onTap } from "../shared/pointer.js";
import { Pop } from "../shared/pop.js";
import { castShadows } from "../shared/shadows.js";
import { loadShipAsync, SHIP_STANDING_HEIGHT } from "../shared/ship.js";
import { ROUND_RADIUS } from "./layout.js";
import { addPuddles } from "./puddles.js";
import { createSet } from "./set.js";

/** A thunderstorm that leaves the set in plain view. */
export const DUSK_STORM: IStormPreset = {
  ...StormPresets.thunderstorm,
  rate: 28,
  mist: 0.3,
  wind: new Vector3(2, 0, -0.6),
};

export interface IShowcaseOptions {
  quality?: Quality;
  /** False gives the same scene, puddles included, with no Storm. */
  storm?: boolean;
}

export interface IShowcase {
  camera: ArcRotateCamera;
  ground: Mesh;
  storm: Storm | null;
  puddles: PuddleDecal[];
  ship: TransformNode;
  inflate: InflateBehavior;
  shatter: ShatterBehavior;
  pop: Pop;
  /** The figure's walk round the ship, in metres and m/s. */
  walk: { distance: number; speed: number };
}

function walkRound(figure: Figure, scene: Scene): IShowcase["walk"] {
  const walk = { distance: 11, speed: 1.15 };
  scene.onBeforeRenderObservable.add(() => {
    walk.distance += walk.speed * frameSeconds(scene);
    const angle = walk.distance / ROUND_RADIUS;
    figure.root.position.set(ROUND_RADIUS * Math.sin(angle), 0, ROUND_RADIUS * Math.cos(angle));
    figure.root.rotation.y = angle + Math.PI / 2;
    figure.pose(walk.distance, Math.min(1, walk.speed));
  });
  return walk;
}

/** A ship on its pad at dusk, in a thunderstorm. A click pops it. The scene gets its own active camera. */
export async function createShowcaseAsync(scene: Scene, options: IShowcaseOptions = {}): Promise<IShowcase> {
  const { quality = "medium", storm: stormy = true } = options;
  const camera = createOrbitCamera(scene, [-1.6, 1.35, -10.6], [1.1, 1.75, 0]);
  const { ground, keyLight, intangibles } = createSet(camera, quality);
  const puddles = addPuddles(ground, quality);

  const figure = new Figure(scene);
  const walk = walkRound(figure, scene);
  for (const foot of figure.feet) foot.addBehavior(new Wader());

  const ship = await loadShipAsync(scene);
  ship.position.y = SHIP_STANDING_HEIGHT;
  ship.rotation.y = -2.15;
  // Tone mapping would leave the engines dull.
  (scene.getMaterialByName("glow") as PBRMaterial).emissiveIntensity = 2.5;
  const inflate = new InflateBehavior({ roundness: 1 });
  const shatter = new ShatterBehavior({ shardSize: 0.45, floor: 0, speed: 4.5, duration: 2.6 });
  ship.addBehavior(inflate, true).addBehavior(shatter, true);
  const pop = new Pop(ship, inflate, shatter);
  onTap(scene, () => pop.start());
  castShadows(keyLight, quality, [ship, figure.root]);

  let storm = null;
  if (stormy) {
    // The figure shelters nothing worth seeing, and without it the shelter map of this scene is hardly ever redrawn.
    const rain = { shelterExclude: [...intangibles, figure.root], opacity: 0.75 };
    storm = new Storm({ preset: DUSK_STORM, quality, time: 60, cloudColor: new Color3(0.76, 0.82, 0.98), rain });
    storm.attach(scene);
  }
  return { camera, ground, storm, puddles, ship, inflate, shatter, pop, walk };
}
