import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/core/Particles/computeShaderParticleSystem.js";
import { CustomParticleEmitter } from "@babylonjs/core/Particles/EmitterTypes/customParticleEmitter.js";
import { GPUParticleSystem } from "@babylonjs/core/Particles/gpuParticleSystem.js";
import { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import "@babylonjs/core/Particles/particleSystemComponent.js";
import "@babylonjs/core/Particles/webgl2ParticleSystem.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { randomAt } from "../../src/core/random.js";

const REACH = 15;
const LIFE = 0.25;
const SPEED = 8;
const PRE_WARM_CYCLES = 20;

/** A streak's size in metres. */
export interface IStreakSize {
  length: number;
  width: number;
}

/** Babylon's own rain at its best: unlit cards with one tiny texture, emitted only inside the view, as far as ours reach. */
export function addParticleRain(scene: Scene, onGpu: boolean, size: IStreakSize, count: number): Scene {
  const system = onGpu
    ? new GPUParticleSystem("rain", { capacity: count }, scene)
    : new ParticleSystem("rain", count, scene);
  system.particleTexture = RawTexture.CreateRGBATexture(new Uint8Array([255, 255, 255, 100]), 1, 1, scene, false);
  system.blendMode = ParticleSystem.BLENDMODE_STANDARD;
  system.billboardMode = ParticleSystem.BILLBOARDMODE_Y;
  system.colorDead = system.color1.clone();
  system.minScaleX = system.maxScaleX = size.width;
  system.minScaleY = system.maxScaleY = size.length;

  let born = 0;
  const camera = scene.activeCamera!;
  const [slope, aspect] = [Math.tan(camera.fov / 2), scene.getEngine().getAspectRatio(camera)];
  const startOf = (index: number, start: Vector3): Vector3 => {
    const depth = REACH * Math.cbrt(randomAt(index, 0));
    const [across, up] = [2 * randomAt(index, 1) - 1, 2 * randomAt(index, 2) - 1];
    return start.set(across * aspect * slope * depth, up * slope * depth + (SPEED * LIFE) / 2, depth);
  };
  const emitter = (system.particleEmitterType = new CustomParticleEmitter());
  emitter.particlePositionGenerator = (index, particle, start): void => void startOf(particle ? ++born : index, start);
  // The GPU's particles reach their destination as they die, and the CPU's after a second.
  emitter.particleDestinationGenerator = (index, particle, end): void =>
    void startOf(particle ? born : index, end).addInPlaceFromFloats(0, -SPEED * (onGpu ? LIFE : 1), 0);
  system.emitter = camera.position.clone();
  system.minLifeTime = system.maxLifeTime = LIFE;
  system.emitRate = count / LIFE;
  system.updateSpeed = 1 / 60;
  system.preWarmCycles = PRE_WARM_CYCLES;
  system.preWarmStepOffset = (LIFE * 60) / PRE_WARM_CYCLES;
  system.start();
  return scene;
}
