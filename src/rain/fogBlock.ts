import type { Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { defineBlock } from "../core/functionBlock.js";
import { unitsPerMeter } from "../core/units.js";

/** The `fog` of `RainFogBlock`: linear fog's value at the eye and its fall a metre, then the two exponentials' rates. */
export function fogUniformToRef(scene: Scene, applies: boolean, result: Vector4): void {
  const { fogStart, fogEnd } = scene;
  const mode = applies && scene.fogEnabled ? scene.fogMode : Scene.FOGMODE_NONE;
  const meter = unitsPerMeter(scene);
  const density = scene.fogDensity * meter;
  const span = fogEnd - fogStart || 1e-6;
  if (mode === Scene.FOGMODE_LINEAR) result.set(fogEnd / span, meter / span, 0, 0);
  else result.set(1, 0, mode === Scene.FOGMODE_EXP ? density : 0, mode === Scene.FOGMODE_EXP2 ? density ** 2 : 0);
}

/**
 * The share of light that the scene's fog lets through from a place, in metres from the eye. Babylon's own block works
 * this out for each pixel, although a streak or a shell of mist lies at one distance.
 */
export const RainFogBlock = /* @__PURE__ */ defineBlock({
  className: "RainFogBlock",
  stage: "Vertex",
  call: "cbRainFog",
  inputs: { place: "Vector3", fog: "Vector4" },
  outputs: { clearness: "Color3" },
  chunk: {
    name: "rainFog",
    glsl: /* glsl */ `
vec3 cbRainFog(vec3 place, vec4 fog) {
  float range = length(place);
  return vec3(clamp((fog.x - fog.y * range) * exp(-range * (fog.z + fog.w * range)), 0.0, 1.0));
}`,
    wgsl: /* wgsl */ `
fn cbRainFog(place: vec3f, fog: vec4f) -> vec3f {
  let range = length(place);
  return vec3f(clamp((fog.x - fog.y * range) * exp(-range * (fog.z + fog.w * range)), 0.0, 1.0));
}`,
  },
});
