import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { createShowcaseAsync, type IShowcase } from "../../playground/showcase/showcase.js";
import type { Stage } from "../../test/harness/stage.js";

const FRAME_MS = 48;
const [CALM_FRAMES, POP_FRAMES] = [22, 68];
const BOLT_TARGET = new Vector3(-8, 0, 260);

/** The showcase, a few frames after the figure set out from `distance` along its round. */
async function openAsync(stage: Stage, width: number, height: number, distance: number): Promise<[Scene, IShowcase]> {
  const scene = await stage.scene({ width, height, antialias: true });
  scene.useConstantAnimationDeltaTime = false;
  scene.getEngine().getDeltaTime = (): number => FRAME_MS;
  const showcase = await createShowcaseAsync(scene, { quality: "medium" });
  Object.assign(showcase.storm!.lightning!, { strikesPerMinute: 0, reducedFlashes: false });
  showcase.walk.distance = distance;
  await stage.ready(scene);
  stage.render(scene, 8);
  return [scene, showcase];
}

export default async (stage: Stage): Promise<void> => {
  const [still, { storm }] = await openAsync(stage, 1280, 720, 12.2);
  storm!.lightning!.strike(BOLT_TARGET);
  stage.keep("showcase", await stage.capture(still));

  // One strike a loop, whose flash hides the cut.
  const [scene, showcase] = await openAsync(stage, 720, 405, 9.6);
  await stage.ready(scene);
  showcase.storm!.lightning!.strike(BOLT_TARGET);
  for (let frame = 0; frame < CALM_FRAMES + POP_FRAMES; frame++) {
    showcase.pop.pose((showcase.pop.duration * Math.max(0, frame - CALM_FRAMES)) / POP_FRAMES);
    stage.keep("storm", await stage.capture(scene));
  }
};
