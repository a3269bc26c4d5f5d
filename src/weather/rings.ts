import type { Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { hashChunk } from "../core/hashChunk.js";
import { randomAt } from "../core/random.js";
import type { IShaderChunk } from "../core/shaderChunk.js";
import { wrap } from "../core/wrap.js";
import type { Weather } from "./weather.js";

/** The pattern repeats after this many metres, so that callers can take whole multiples of it off far positions. */
export const RING_PERIOD = 128;

const CYCLE_SECONDS = 0.7;
const CYCLES = 1024;
const MAX_LAYERS = { low: 3, medium: 5, high: 8 };

/** The `rings` argument of `cbRainRings`: the cycle, the number of layers (0 without rain), the seed and the slope. */
export function ringsUniformToRef(weather: Weather, result: Vector4): Vector4 {
  const { rain } = weather;
  if (!rain) return result.set(0, 0, 0, 0);
  const limit = MAX_LAYERS[rain.quality];
  const layers = limit * (1 - Math.exp((-1.2 * Math.sqrt(rain.rate)) / limit));
  const seed = Math.floor(randomAt(rain.seed, 0) * 1024) * 8;
  return result.set(wrap(rain.time / CYCLE_SECONDS, CYCLES), layers, seed, 0.3 + (0.2 * layers) / limit);
}

/**
 * `cbRainRings(point, stepX, stepY, rings)`: the slope of rained-on water along X and Z, and third the size of the
 * slopes too fine for this pixel, to be shown as roughness. `point` is in metres, and the steps are its derivatives.
 *
 * Each layer is a turned grid, whose cells take one drop a cycle at a new spot. The calm centre grows at 0.18 m/s inside
 * a train of rings 3 cm apart. With distance the train merges into one broad ring, and that into roughness.
 */
export const ringsChunk: IShaderChunk = {
  name: "rings",
  needs: [hashChunk],
  glsl: /* glsl */ `
vec3 cbRainRings(vec2 point, vec2 stepX, vec2 stepY, vec4 rings) {
  float footprint = sqrt(max(dot(stepX, stepX), dot(stepY, stepY)));
  float shown = 1.0 - smoothstep(0.06, 0.14, footprint);
  float layers = shown > 0.0 ? rings.y : 0.0;
  vec2 slope = vec2(0.0);
  float layer = 0.0;
  if (layers > 0.0) do {
    vec2 axis = vec2(2.5, 0.5 * layer - 1.0);
    float size = inversesqrt(dot(axis, axis));
    vec2 grid = vec2(dot(point, axis), point.y * axis.x - point.x * axis.y) + 0.37 * layer;
    vec2 cell = mod(floor(grid), 64.0);
    float cycle = rings.x + fract(cell.x * (0.7549 + 0.2913 * cell.y) + 0.5698 * cell.y + 0.41 * layer);
    vec3 drop = cbHash(vec3(cell.x + 64.0 * cell.y, rings.z + layer, mod(floor(cycle), ${CYCLES}.0)));
    float reach = 0.5 - 0.22 * fract(drop.z * 64.0);
    vec2 local = fract(grid) - mix(vec2(reach), vec2(1.0 - reach), drop.xy);
    vec2 away = vec2(local.x * axis.x - local.y * axis.y, dot(local, axis.yx)) * size * size;
    float radius = length(away) + 0.00001;
    away /= radius;
    float age = fract(cycle) * ${CYCLE_SECONDS};
    float width = 0.018 + 0.13 * age;
    float along = radius - 0.18 * age;
    float share = clamp(along / width, 0.0, 1.0);
    float life = max(1.0 - (0.18 * age + width) / (reach * size), 0.0);
    float pixel = max(abs(dot(away, stepX)), abs(dot(away, stepY)));
    float broad = (1.6 - 3.2 * share) * clamp(1.6 - 1.6 * pixel / width, 0.0, 1.0);
    float wave = mix(sin(along * 209.4), broad, clamp(pixel * 140.0 - 1.1, 0.0, 1.0));
    float falls = clamp((min(layers - layer, 0.9) - drop.z) * 16.0, 0.0, 1.0);
    slope += away * (wave * 4.0 * share * (1.0 - share) * life * falls);
  } while (++layer < layers);
  return vec3(slope * shown, 0.045 * sqrt(rings.y) * smoothstep(0.0, 0.08, footprint)) * rings.w;
}`,
  wgsl: /* wgsl */ `
fn cbRainRings(point: vec2f, stepX: vec2f, stepY: vec2f, rings: vec4f) -> vec3f {
  let footprint = sqrt(max(dot(stepX, stepX), dot(stepY, stepY)));
  let shown = 1.0 - smoothstep(0.06, 0.14, footprint);
  let layers = select(0.0, rings.y, shown > 0.0);
  var slope = vec2f(0.0);
  var layer = 0.0;
  if (layers > 0.0) { loop {
    let axis = vec2f(2.5, 0.5 * layer - 1.0);
    let size = inverseSqrt(dot(axis, axis));
    let grid = vec2f(dot(point, axis), point.y * axis.x - point.x * axis.y) + 0.37 * layer;
    let cell = fract(floor(grid) / 64.0) * 64.0;
    let cycle = rings.x + fract(cell.x * (0.7549 + 0.2913 * cell.y) + 0.5698 * cell.y + 0.41 * layer);
    let drop = cbHash(vec3f(cell.x + 64.0 * cell.y, rings.z + layer, floor(cycle) % ${CYCLES}.0));
    let reach = 0.5 - 0.22 * fract(drop.z * 64.0);
    let local = fract(grid) - mix(vec2f(reach), vec2f(1.0 - reach), drop.xy);
    var away = vec2f(local.x * axis.x - local.y * axis.y, dot(local, axis.yx)) * size * size;
    let radius = length(away) + 0.00001;
    away /= radius;
    let age = fract(cycle) * ${CYCLE_SECONDS};
    let width = 0.018 + 0.13 * age;
    let along = radius - 0.18 * age;
    let share = clamp(along / width, 0.0, 1.0);
    let life = max(1.0 - (0.18 * age + width) / (reach * size), 0.0);
    let pixel = max(abs(dot(away, stepX)), abs(dot(away, stepY)));
    let broad = (1.6 - 3.2 * share) * clamp(1.6 - 1.6 * pixel / width, 0.0, 1.0);
    let wave = mix(sin(along * 209.4), broad, clamp(pixel * 140.0 - 1.1, 0.0, 1.0));
    let falls = clamp((min(layers - layer, 0.9) - drop.z) * 16.0, 0.0, 1.0);
    slope += away * (wave * 4.0 * share * (1.0 - share) * life * falls);
    layer += 1.0;
    if (layer >= layers) { break; }
  } }
  return vec3f(slope * shown, 0.045 * sqrt(rings.y) * smoothstep(0.0, 0.08, footprint)) * rings.w;
}`,
};
