import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/core/Particles/computeShaderParticleSystem.js";
import { GPUParticleSystem } from "@babylonjs/core/Particles/gpuParticleSystem.js";
import { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import "@babylonjs/core/Particles/particleSystemComponent.js";
import "@babylonjs/core/Particles/webgl2ParticleSystem.js";
import type { Scene } from "@babylonjs/core/scene.js";

export const PARTICLES = 100_000;

const HALF_SIDE = 15;
const SPEED = 8;
const PRE_WARM_CYCLES = 20;

/** A streak's size in metres. */
export interface IStreakSize {
  length: number;
  width: number;
}

/** Babylon's own rain at its best: unlit cards with one tiny texture, in a box that reaches as far as ours does. */
export function addParticleRain(scene: Scene, onGpu: boolean, size: IStreakSize): Scene {
  const system = onGpu
    ? new GPUParticleSystem("rain", { capacity: PARTICLES }, scene)
    : new ParticleSystem("rain", PARTICLES, scene);
  system.particleTexture = RawTexture.CreateRGBATexture(new Uint8Array([255, 255, 255, 100]), 1, 1, scene, false);
  system.blendMode = ParticleSystem.BLENDMODE_STANDARD;
  system.billboardMode = ParticleSystem.BILLBOARDMODE_Y;
  system.colorDead = system.color1.clone();
  system.minScaleX = system.maxScaleX = size.width;
  system.minScaleY = system.maxScaleY = size.length;

  // Drops leave a slab at the top, as thick as they fall in a pre-warm cycle, so that they fill the box evenly.
  // Uneven speeds part the GPU's particles, which share starting points.
  const life = (2 * HALF_SIDE) / SPEED;
  const slab = (2 * HALF_SIDE) / PRE_WARM_CYCLES;
  system.emitter = scene.activeCamera!.position.add(new Vector3(0, HALF_SIDE, 0));
  const [left, right] = [new Vector3(-0.02, -1, -0.02), new Vector3(0.02, -1, 0.02)];
  system.createBoxEmitter(left, right, new Vector3(-HALF_SIDE, 0, -HALF_SIDE), new Vector3(HALF_SIDE, slab, HALF_SIDE));
  system.minEmitPower = SPEED * 0.9;
  system.maxEmitPower = SPEED * 1.1;
  system.minLifeTime = system.maxLifeTime = life;
  system.emitRate = PARTICLES / life;
  system.updateSpeed = 1 / 60;
  system.preWarmCycles = PRE_WARM_CYCLES;
  system.preWarmStepOffset = (life * 60) / PRE_WARM_CYCLES;
  system.start();
  return scene;
}
