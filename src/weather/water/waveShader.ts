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
  inverseWidth: "y",
  height: "z",
  phaseSpan: "w",
});

const vertex: IShaderChunk = {
  name: "waveRing",
  needs: [Wave, WaveBand],
  /** `coarseness` lengthens waves that the texture cannot hold. */
  uniforms: { frame: WaveFrame, coarseness: "Float" },
  constants: {
    FIRST_RADIUS_M: 0.07,
    /** That of long waves in 2 cm of water. */
    SPEED_MPS: 0.44,
    FIRST_WIDTH_M: 0.1,
    WIDENING_MPS: 0.17,
    /** Takes the ring's straight sides out past its front. */
    OVERSIZE: 1.04,
    SPREADING_PER_M: 9,
    FIRST_RADIANS: 6,
    RADIANS_GROWTH: 9,
  },
  glsl: /* glsl */ `
// A point of the unit circle, and 0 for the ring's inner edge or 1 for its outer.
attribute vec3 position;
attribute vec4 wave;
varying vec2 vAway;
varying vec4 vBand;
void main() {
  CbWave ring = cbUnpackWave(wave);
  float front = FIRST_RADIUS_M * coarseness + SPEED_MPS * ring.age;
  float width = min(front, (FIRST_WIDTH_M + WIDENING_MPS * ring.age) * coarseness);
  vec2 away = position.xy * mix(front - width, front * OVERSIZE, position.z);
  float height = ring.height * inversesqrt(1.0 + SPREADING_PER_M * front);
  vAway = vec2(away.x * frame.turn.x - away.y * frame.turn.y, dot(away, frame.turn.yx));
  vBand = cbPackWaveBand(CbWaveBand(front, 1.0 / width, height, FIRST_RADIANS + RADIANS_GROWTH * sqrt(ring.age)));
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
  let front = FIRST_RADIUS_M * coarseness + SPEED_MPS * ring.age;
  let width = min(front, (FIRST_WIDTH_M + WIDENING_MPS * ring.age) * coarseness);
  let away = vertexInputs.position.xy * mix(front - width, front * OVERSIZE, vertexInputs.position.z);
  let height = ring.height * inverseSqrt(1.0 + SPREADING_PER_M * front);
  vertexOutputs.vAway = vec2f(away.x * frame.turn.x - away.y * frame.turn.y, dot(away, frame.turn.yx));
  vertexOutputs.vBand = cbPackWaveBand(CbWaveBand(front, 1.0 / width, height, FIRST_RADIANS + RADIANS_GROWTH * sqrt(ring.age)));
  vertexOutputs.position = vec4f((ring.centre + away) * frame.metresToClip, 0.5, 1.0);
}`,
};

const fragment: IShaderChunk = {
  name: "waveSlope",
  needs: [WaveBand],
  constants: {
    /** Makes the envelope peak at 1. */
    ENVELOPE_GAIN: 27 / 4,
    CHIRP: 0.6,
  },
  glsl: /* glsl */ `
varying vec2 vAway;
varying vec4 vBand;
void main() {
  CbWaveBand band = cbUnpackWaveBand(vBand);
  float radius = length(vAway) + 0.00001;
  float behind = clamp((band.front - radius) * band.inverseWidth, 0.0, 1.0);
  float height = ENVELOPE_GAIN * behind * (1.0 - behind) * (1.0 - behind) * band.height;
  gl_FragColor = vec4(vAway / radius * height * -sin(behind * (1.0 + CHIRP * behind) * band.phaseSpan), 0.0, 0.0);
}`,
  wgsl: /* wgsl */ `
varying vAway: vec2f;
varying vBand: vec4f;
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  let band = cbUnpackWaveBand(fragmentInputs.vBand);
  let radius = length(fragmentInputs.vAway) + 0.00001;
  let behind = saturate((band.front - radius) * band.inverseWidth);
  let height = ENVELOPE_GAIN * behind * (1.0 - behind) * (1.0 - behind) * band.height;
  let slope = fragmentInputs.vAway / radius * height * -sin(behind * (1.0 + CHIRP * behind) * band.phaseSpan);
  fragmentOutputs.color = vec4f(slope, 0.0, 0.0);
}`,
};

/** The shader that adds the slopes of waves into a texture. */
export function createWaveShader(scene: Scene, cleanup: Cleanup): EffectWrapper {
  return createPassShader(scene, { attributes: ["position", "wave"], vertex, fragment }, cleanup);
}
