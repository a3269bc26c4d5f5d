import type { EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { definePacked } from "../../render/shader/packed.js";
import { createPassShader } from "../../render/shader/passShader.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";

/** One instance: a band that runs outward, and widens into a train whose ripples are shorter at its back. */
export const Wave = /* @__PURE__ */ definePacked("Wave", "Vector4", { centre: "xy", age: "z", height: "w" });

export const WaveFrame = /* @__PURE__ */ definePacked("WaveFrame", "Vector4", {
  metresToClip: "xy",
  /** The cosine and sine that turn a slope into the world's axes. */
  turn: "zw",
});

const WaveBand = /* @__PURE__ */ definePacked("WaveBand", "Vector4", {
  front: "x",
  width: "y",
  height: "z",
  phaseSpan: "w",
});

/** The one shape of a wave, in decals and in pools. `coarseness` lengthens waves that a texture or a pixel cannot hold. */
export const waveChunk: IShaderChunk = {
  name: "wave",
  needs: [Wave, WaveBand],
  constants: {
    FIRST_RADIUS_M: 0.07,
    /** That of long waves in 2 cm of water. */
    SPEED_MPS: 0.44,
    FIRST_WIDTH_M: 0.1,
    WIDENING_MPS: 0.17,
    SPREADING_PER_M: 9,
    FIRST_RADIANS: 6,
    RADIANS_GROWTH: 9,
    /** Makes the envelope peak at 1. */
    ENVELOPE_GAIN: 27 / 4,
    CHIRP: 0.6,
  },
  glsl: /* glsl */ `
CbWaveBand cbWaveBand(CbWave wave, float coarseness) {
  float front = FIRST_RADIUS_M * coarseness + SPEED_MPS * wave.age;
  float width = min(front, (FIRST_WIDTH_M + WIDENING_MPS * wave.age) * coarseness);
  return CbWaveBand(front, width, wave.height * inversesqrt(1.0 + SPREADING_PER_M * front), FIRST_RADIANS + RADIANS_GROWTH * sqrt(wave.age));
}
vec2 cbWaveSlope(CbWaveBand band, vec2 away) {
  float radius = length(away) + 0.00001;
  float behind = clamp((band.front - radius) / band.width, 0.0, 1.0);
  float height = ENVELOPE_GAIN * behind * (1.0 - behind) * (1.0 - behind) * band.height;
  return away / radius * height * -sin(behind * (1.0 + CHIRP * behind) * band.phaseSpan);
}`,
  wgsl: /* wgsl */ `
fn cbWaveBand(wave: CbWave, coarseness: f32) -> CbWaveBand {
  let front = FIRST_RADIUS_M * coarseness + SPEED_MPS * wave.age;
  let width = min(front, (FIRST_WIDTH_M + WIDENING_MPS * wave.age) * coarseness);
  return CbWaveBand(front, width, wave.height * inverseSqrt(1.0 + SPREADING_PER_M * front), FIRST_RADIANS + RADIANS_GROWTH * sqrt(wave.age));
}
fn cbWaveSlope(band: CbWaveBand, away: vec2f) -> vec2f {
  let radius = length(away) + 0.00001;
  let behind = saturate((band.front - radius) / band.width);
  let height = ENVELOPE_GAIN * behind * (1.0 - behind) * (1.0 - behind) * band.height;
  return away / radius * height * -sin(behind * (1.0 + CHIRP * behind) * band.phaseSpan);
}`,
};

const vertex: IShaderChunk = {
  name: "waveRing",
  needs: [waveChunk],
  uniforms: { frame: WaveFrame, coarseness: "Float" },
  /** Takes the ring's straight sides out past its front. */
  constants: { OVERSIZE: 1.04 },
  glsl: /* glsl */ `
// A point of the unit circle, and 0 for the ring's inner edge or 1 for its outer.
attribute vec3 position;
attribute vec4 wave;
varying vec2 vAway;
varying vec4 vBand;
void main() {
  CbWave ring = cbUnpackWave(wave);
  CbWaveBand band = cbWaveBand(ring, coarseness);
  vec2 away = position.xy * mix(band.front - band.width, band.front * OVERSIZE, position.z);
  vAway = vec2(away.x * frame.turn.x - away.y * frame.turn.y, dot(away, frame.turn.yx));
  vBand = cbPackWaveBand(band);
  gl_Position = vec4((ring.centre + away) * frame.metresToClip, 0.5, 1.0);
}`,
  wgsl: /* wgsl */ `
attribute position: vec3f;
attribute wave: vec4f;
varying vAway: vec2f;
varying vBand: vec4f;
@vertex
fn main(input: VertexInputs) -> FragmentInputs {
  let ring = cbUnpackWave(vertexInputs.wave);
  let band = cbWaveBand(ring, coarseness);
  let away = vertexInputs.position.xy * mix(band.front - band.width, band.front * OVERSIZE, vertexInputs.position.z);
  vertexOutputs.vAway = vec2f(away.x * frame.turn.x - away.y * frame.turn.y, dot(away, frame.turn.yx));
  vertexOutputs.vBand = cbPackWaveBand(band);
  vertexOutputs.position = vec4f((ring.centre + away) * frame.metresToClip, 0.5, 1.0);
}`,
};

const fragment: IShaderChunk = {
  name: "waveSlope",
  needs: [waveChunk],
  glsl: /* glsl */ `
varying vec2 vAway;
varying vec4 vBand;
void main() {
  gl_FragColor = vec4(cbWaveSlope(cbUnpackWaveBand(vBand), vAway), 0.0, 0.0);
}`,
  wgsl: /* wgsl */ `
varying vAway: vec2f;
varying vBand: vec4f;
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  fragmentOutputs.color = vec4f(cbWaveSlope(cbUnpackWaveBand(fragmentInputs.vBand), fragmentInputs.vAway), 0.0, 0.0);
}`,
};

/** The wave that a splash of that strength starts. Its life is in seconds. */
export function waveOf(strength: number): { height: number; life: number } {
  return { height: 0.7 * Math.sqrt(strength), life: Math.min(6, 2.5 + 1.5 * strength) };
}

/** The share of its height that a wave has left. */
export function waveFade(age: number, life: number): number {
  return (1 - (age / life) ** 2) ** 2;
}

/** The shader that adds the slopes of waves into a texture. */
export function createWaveShader(scene: Scene, cleanup: Cleanup): EffectWrapper {
  return createPassShader(scene, { attributes: ["position", "wave"], vertex, fragment }, cleanup);
}
