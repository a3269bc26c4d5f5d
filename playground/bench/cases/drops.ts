import { addParticleRain } from "../particleRain.js";
import type { IRow } from "../report.js";
import { describeTiming, type Rig } from "../rig.js";
import { addLitStreaks } from "./rain.js";

export default async function drops(rig: Rig): Promise<IRow[]> {
  const size = { length: 0.2, width: 0.01 };
  await rig.runIn(addParticleRain(rig.scene(), false, size, 100_000));
  await rig.runIn(addLitStreaks(rig.scene(), 1000));
  const { empty, particles, onGpu, few, many, most } = await rig.race({
    empty: rig.scene(),
    particles: addParticleRain(rig.scene(), false, size, 100_000),
    onGpu: addParticleRain(rig.scene(), true, size, 100_000),
    few: addLitStreaks(rig.scene(), 1000),
    many: addLitStreaks(rig.scene(), 100_000),
    most: addLitStreaks(rig.scene(), 1_000_000),
  });
  return [
    { what: "An empty scene", figures: describeTiming(empty) },
    { what: "ParticleSystem, 100,000", figures: describeTiming(particles) },
    { what: "GPUParticleSystem, 100,000", figures: describeTiming(onGpu) },
    { what: "RainSystem, 1,000", figures: describeTiming(few) },
    {
      what: "RainSystem, 100,000: main thread, less than ParticleSystem",
      figures: describeTiming(many),
      ratio: { value: particles.main / many.main, target: 25 },
    },
    {
      what: "RainSystem, 1,000,000: main thread against 1,000",
      figures: describeTiming(most),
      ratio: { value: most.main / few.main },
    },
  ];
}
