import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { RainSystem } from "../../../src/index.js";
import { describeCoverage, measureCoverage, mismatch, type ICoverage } from "../coverage.js";
import { addParticleRain, type IStreakSize } from "../particleRain.js";
import { addDaylight } from "../props.js";
import type { IRow } from "../report.js";
import { describeTiming, type Rig } from "../rig.js";

const PARTICLES = 20_000;
const TOLERANCE = 0.1;
const MATCHING_ROUNDS = 14;
/** Streaks that touch count as one, so a whole step would overshoot. */
const DAMPING = 0.6;
const COVERAGE_FRAMES = 8;

/** Streaks alone, as the peers draw nothing else, under three lights. */
export function addLitStreaks(scene: Scene, maxDrops: number): Scene {
  new PointLight("lamp", new Vector3(2, 4, 6), addDaylight(scene)).intensity = 0.3;
  new RainSystem({ rate: 50, gusts: 0, splashes: false, drips: false, mist: 0, maxDrops }).attach(scene);
  return scene;
}

/** The mean of a few frames, since a handful of near drops sway one. */
async function coverageOf(rig: Rig, scene: Scene): Promise<ICoverage> {
  await scene.whenReadyAsync();
  rig.draw(scene);
  await scene.whenReadyAsync();
  return measureCoverage(Array.from({ length: COVERAGE_FRAMES }, () => rig.readFrame(scene)));
}

async function coverageOnce(rig: Rig, scene: Scene): Promise<ICoverage> {
  const coverage = await coverageOf(rig, scene);
  scene.dispose();
  return coverage;
}

/** Gives each peer's cards the size of our default streaks, and us as many drops as cover what the peers do. */
async function matchRains(rig: Rig): Promise<{ cpuSize: IStreakSize; gpuSize: IStreakSize; maxDrops: number }> {
  const cpuSize = { length: 0.2, width: 0.02 };
  const gpuSize = { ...cpuSize };
  let maxDrops = 10_000;
  for (let round = 0; round < MATCHING_ROUNDS; round++) {
    const ours = await coverageOnce(rig, addLitStreaks(rig.scene(), maxDrops));
    const peers = [
      { size: cpuSize, theirs: await coverageOnce(rig, addParticleRain(rig.scene(), false, cpuSize, PARTICLES)) },
      { size: gpuSize, theirs: await coverageOnce(rig, addParticleRain(rig.scene(), true, gpuSize, PARTICLES)) },
    ];
    if (peers.every(({ theirs }) => mismatch(ours, theirs) < TOLERANCE / 2)) break;
    let more = 0;
    for (const { size, theirs } of peers) {
      const [longer, wider] = [(ours.length / theirs.length) ** DAMPING, (ours.width / theirs.width) ** DAMPING];
      size.length *= longer;
      size.width *= wider;
      // Streaks overlap at random, so their number goes with the logarithm of what stays uncovered.
      more += ((Math.log(1 - theirs.share) / Math.log(1 - ours.share)) * longer * wider) / peers.length;
    }
    maxDrops = Math.round(Math.min(200_000, maxDrops * more ** DAMPING));
  }
  return { cpuSize, gpuSize, maxDrops };
}

export default async function rain(rig: Rig): Promise<IRow[]> {
  const { cpuSize, gpuSize, maxDrops } = await matchRains(rig);
  const scenes = {
    ours: addLitStreaks(rig.scene(), maxDrops),
    cpu: addParticleRain(rig.scene(), false, cpuSize, PARTICLES),
    gpu: addParticleRain(rig.scene(), true, gpuSize, PARTICLES),
  };
  const [ours, cpu, gpu] = [
    await coverageOf(rig, scenes.ours),
    await coverageOf(rig, scenes.cpu),
    await coverageOf(rig, scenes.gpu),
  ];
  const worst = Math.max(mismatch(ours, cpu), mismatch(ours, gpu));
  const times = await rig.race({ ...scenes, empty: rig.scene() });
  const costOf = (name: keyof typeof scenes, { share }: ICoverage): number =>
    (times[name].frame - times.empty.frame) / share;
  return [
    { what: "ParticleSystem, 20,000", figures: `${describeTiming(times.cpu)}; ${describeCoverage(cpu)}` },
    { what: "GPUParticleSystem, 20,000", figures: `${describeTiming(times.gpu)}; ${describeCoverage(gpu)}` },
    { what: `RainSystem, ${maxDrops}`, figures: `${describeTiming(times.ours)}; ${describeCoverage(ours)}` },
    {
      what: "Lit streaks: added frame time for each pixel of rain, less than the faster peer",
      figures: `${worst > TOLERANCE ? "NOT THE SAME WORK: " : ""}coverage and size differ by ${(worst * 100).toFixed(0)}% at most`,
      ratio: { value: Math.min(costOf("cpu", cpu), costOf("gpu", gpu)) / costOf("ours", ours), target: 3.5 },
    },
  ];
}
