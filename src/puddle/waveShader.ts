import { EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { shaderLanguageOf } from "../core/shaderChunk.js";

// Each instance is a band that runs outward at 0.44 m/s, the speed of long waves in 2 cm of water, and widens into a
// train whose ripples are shorter at its back. `wave` is its centre in metres, its age and its height. `frame` takes
// metres to clip space, and turns a slope into world axes. `coarseness` lengthens waves that the texture cannot hold.

const glsl = {
  vertexShader: /* glsl */ `
attribute vec3 position;
attribute vec4 wave;
uniform vec4 frame;
uniform float coarseness;
varying vec2 vAway;
varying vec4 vBand;
void main() {
  float front = 0.07 * coarseness + 0.44 * wave.z;
  float width = min(front, (0.1 + 0.17 * wave.z) * coarseness);
  vec2 away = position.xy * mix(front - width, front * 1.04, position.z);
  vAway = vec2(away.x * frame.z - away.y * frame.w, dot(away, frame.wz));
  vBand = vec4(front, 1.0 / width, wave.w * inversesqrt(1.0 + 9.0 * front), 6.0 + 9.0 * sqrt(wave.z));
  gl_Position = vec4((wave.xy + away) * frame.xy, 0.5, 1.0);
}`,
  fragmentShader: /* glsl */ `
varying vec2 vAway;
varying vec4 vBand;
void main() {
  float radius = length(vAway) + 0.00001;
  float behind = clamp((vBand.x - radius) * vBand.y, 0.0, 1.0);
  float height = 6.75 * behind * (1.0 - behind) * (1.0 - behind) * vBand.z;
  gl_FragColor = vec4(vAway / radius * height * -sin(behind * (1.0 + 0.6 * behind) * vBand.w), 0.0, 0.0);
}`,
};

const wgsl = {
  vertexShader: /* wgsl */ `
attribute position: vec3f;
attribute wave: vec4f;
uniform frame: vec4f;
uniform coarseness: f32;
varying vAway: vec2f;
varying vBand: vec4f;
@vertex
fn main(input: VertexInputs) -> FragmentInputs {
  let wave = vertexInputs.wave;
  let frame = uniforms.frame;
  let front = 0.07 * uniforms.coarseness + 0.44 * wave.z;
  let width = min(front, (0.1 + 0.17 * wave.z) * uniforms.coarseness);
  let away = vertexInputs.position.xy * mix(front - width, front * 1.04, vertexInputs.position.z);
  vertexOutputs.vAway = vec2f(away.x * frame.z - away.y * frame.w, dot(away, frame.wz));
  vertexOutputs.vBand = vec4f(front, 1.0 / width, wave.w * inverseSqrt(1.0 + 9.0 * front), 6.0 + 9.0 * sqrt(wave.z));
  vertexOutputs.position = vec4f((wave.xy + away) * frame.xy, 0.5, 1.0);
}`,
  fragmentShader: /* wgsl */ `
varying vAway: vec2f;
varying vBand: vec4f;
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  let band = fragmentInputs.vBand;
  let radius = length(fragmentInputs.vAway) + 0.00001;
  let behind = saturate((band.x - radius) * band.y);
  let height = 6.75 * behind * (1.0 - behind) * (1.0 - behind) * band.z;
  fragmentOutputs.color = vec4f(fragmentInputs.vAway / radius * height * -sin(behind * (1.0 + 0.6 * behind) * band.w), 0.0, 0.0);
}`,
};

/** The shader that adds the slopes of a puddle's waves into a texture. */
export function createWaveShader(scene: Scene, cleanup: Cleanup): EffectWrapper {
  const engine = scene.getEngine();
  const wrapper = new EffectWrapper({
    engine,
    name: "puddleWaves",
    attributeNames: ["position", "wave"],
    uniformNames: ["frame", "coarseness"],
    shaderLanguage: shaderLanguageOf(scene),
    ...(engine.isWebGPU ? wgsl : glsl),
  });
  // Babylon goes on polling a program that is deleted while it compiles, which is a GL error.
  cleanup.add(() => wrapper.effect.executeWhenCompiled(() => wrapper.dispose()));
  return wrapper;
}
