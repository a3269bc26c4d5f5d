import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { InflateBehavior } from "../../../src/index.js";
import { addStatue } from "../props.js";
import { milliseconds, timeOf, type IRow } from "../report.js";
import { describeTiming, type Rig } from "../rig.js";

/** The longest that the main thread is busy without a break, from calling `work` until it is done. */
async function longestTask(work: () => Promise<void>): Promise<number> {
  const { port1, port2 } = new MessageChannel();
  let [last, longest] = [performance.now(), 0];
  const lap = (): void => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
    port2.postMessage(null);
  };
  port1.onmessage = lap;
  lap();
  await work();
  lap();
  port1.close();
  return longest;
}

async function rounding(rig: Rig, what: string, mesh: Mesh): Promise<IRow> {
  const behavior = new InflateBehavior({ amount: 0.1 });
  const [attaching] = timeOf(() => behavior.attach(mesh));
  await rig.warmUp(mesh.getScene());
  const start = performance.now();
  const longest = await longestTask(() => Object.assign(behavior, { roundness: 1 }).whenReadyAsync());
  const ready = performance.now() - start;
  mesh.getScene().dispose();
  return {
    what: `Rounding ${what}: longest task, in frames of 60 Hz`,
    figures: `${milliseconds(longest)}; round after ${milliseconds(ready)}; attached in ${milliseconds(attaching)}`,
    ratio: { value: (longest * 60) / 1000, target: 2, atMost: true },
  };
}

export default async function inflate(rig: Rig): Promise<IRow[]> {
  const roundings = [
    await rounding(rig, "a box", CreateBox("box", {}, rig.scene())),
    await rounding(rig, "5,000 triangles", addStatue(rig.scene(), 5000)),
    await rounding(rig, "100,000 triangles", addStatue(rig.scene(), 100_000)),
  ];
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
    ...roundings,
  ];
}
