import { InflateBehavior } from "../../../src/index.js";
import { addStatue } from "../props.js";
import type { IRow } from "../report.js";
import { describeTiming, type Rig } from "../rig.js";

export default async function inflate(rig: Rig): Promise<IRow[]> {
  const scenes = { still: rig.scene(), inflating: rig.scene() };
  addStatue(scenes.still, 100_000);
  const behavior = new InflateBehavior();
  addStatue(scenes.inflating, 100_000).addBehavior(behavior);
  // It swells and shrinks about its own size, so that it fills as many pixels as the still one.
  scenes.inflating.onBeforeRenderObservable.add((scene) => (behavior.amount = 0.01 * Math.sin(scene.getFrameId())));
  const { still, inflating } = await rig.race(scenes);
  return [
    { what: "A still PBR mesh of 100,000 triangles", figures: describeTiming(still) },
    {
      what: "Inflating: frame time against still",
      figures: describeTiming(inflating),
      ratio: { value: inflating.frame / still.frame, target: 1.15, atMost: true },
    },
  ];
}
