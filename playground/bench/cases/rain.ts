import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { RainSystem } from "../../../src/index.js";
import { describeCoverage, measureCoverage, mismatch, type ICoverage } from "../coverage.js";
import { addParticleRain, type IStreakSize } from "../particleRain.js";
import { addDaylight } from "../props.js";
import type { IRow } from "../report.js";
import { describeTiming, type Rig } from "../rig.js";

const TOLERANCE = 0.1;
const MATCHING_ROUNDS = 8;

/** Streaks alone, as the peers draw nothing else, under three lights. */
export function addLitStreaks(scene: Scene, maxDrops: number): Scene {
  new PointLight("lamp", new Vector3(2, 4, 6), addDaylight(scene)).intensity = 0.3;
  new RainSystem({ rate: 50, gusts: 0, splashes: false, mist: 0, maxDrops }).attach(scene);
  return scene;
}

async function coverageOf(rig: Rig, scene: Scene): Promise<ICoverage> {
  await scene.whenReadyAsync();
  rig.draw(scene);
  await scene.whenReadyAsync();
  return measureCoverage(rig.readFrame(scene));
}

/** Gives the particles the size of our default streaks, and us as many drops as cover what the particles do. */
async function matchRains(rig: Rig): Promise<{ size: IStreakSize; maxDrops: number }> {
  const size = { length: 0.2, width: 0.02 };
  let maxDrops = 20_000;
  for (let round = 0; round < MATCHING_ROUNDS; round++) {
    const scenes = [addLitStreaks(rig.scene(), maxDrops), addParticleRain(rig.scene(), false, size)];
    const [ours, theirs] = [await coverageOf(rig, scenes[0]), await coverageOf(rig, scenes[1])];
    for (const scene of scenes) scene.dispose();
    if (mismatch(ours, theirs) < TOLERANCE / 2) break;
    const [longer, wider] = [ours.length / theirs.length, ours.width / theirs.width];
    size.length *= longer;
    size.width *= wider;
    // Streaks overlap at random, so their number goes with the logarithm of what stays uncovered.
    const more = (Math.log(1 - theirs.share) / Math.log(1 - ours.share)) * longer * wider;
    maxDrops = Math.round(Math.min(200_000, maxDrops * more));
  }
  return { size, maxDrops };
}

export default async function rain(rig: Rig): Promise<IRow[]> {
  const { size, maxDrops } = await matchRains(rig);
  const scenes = {
    ours: addLitStreaks(rig.scene(), maxDrops),
    cpu: addParticleRain(rig.scene(), false, size),
    gpu: addParticleRain(rig.scene(), true, size),
  };
  const [ours, cpu, gpu] = [
    await coverageOf(rig, scenes.ours),
    await coverageOf(rig, scenes.cpu),
    await coverageOf(rig, scenes.gpu),
  ];
  const worst = Math.max(mismatch(ours, cpu), mismatch(ours, gpu));
  const times = await rig.race(scenes);
  return [
    { what: "ParticleSystem, 100,000", figures: `${describeTiming(times.cpu)}; ${describeCoverage(cpu)}` },
    { what: "GPUParticleSystem, 100,000", figures: `${describeTiming(times.gpu)}; ${describeCoverage(gpu)}` },
    { what: `RainSystem, ${maxDrops}`, figures: `${describeTiming(times.ours)}; ${describeCoverage(ours)}` },
    {
      what: "Lit streaks: frame time, faster than the faster peer",
      figures: `${worst > TOLERANCE ? "NOT THE SAME WORK: " : ""}coverage and size differ by ${(worst * 100).toFixed(0)}% at most`,
      ratio: { value: Math.min(times.cpu.frame, times.gpu.frame) / times.ours.frame, target: 5 },
    },
  ];
}
