import { Scene } from "@babylonjs/core/scene.js";
import type { Quality } from "../../../src/index.js";
import { createShowcaseAsync } from "../../showcase/showcase.js";
import type { IRow } from "../report.js";
import { describeTiming, type Rig } from "../rig.js";

const TARGETS: Record<Quality, number | undefined> = { low: 1.4, medium: 2, high: undefined };

async function showcase(rig: Rig, quality: Quality, storm: boolean): Promise<Scene> {
  const scene = new Scene(rig.engine);
  scene.useConstantAnimationDeltaTime = true;
  await createShowcaseAsync(scene, { quality, storm });
  return scene;
}

export default async function storm(rig: Rig): Promise<IRow[]> {
  const rows: IRow[] = [];
  for (const quality of ["low", "medium", "high"] as const) {
    const { dry, wet } = await rig.race({
      dry: await showcase(rig, quality, false),
      wet: await showcase(rig, quality, true),
    });
    rows.push(
      { what: `The showcase on ${quality}, dry`, figures: describeTiming(dry) },
      {
        what: `With Storm on ${quality}: frame time against dry`,
        figures: describeTiming(wet),
        ratio: { value: wet.frame / dry.frame, target: TARGETS[quality], atMost: true },
      },
    );
  }
  return rows;
}
