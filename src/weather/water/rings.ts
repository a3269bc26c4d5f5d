import { wrap } from "../../core/math.js";
import { randomAt } from "../../core/random.js";
import { hashChunk } from "../../render/noise/hashChunk.js";
import { definePacked, type ValueOf } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { wavesChunk } from "../wavesChunk.js";
import type { Weather } from "../weather.js";

/** The pattern repeats after this many metres, so that callers can take whole multiples of it off far positions. */
export const RING_PERIOD = 128;

const CYCLE_SECONDS = 0.5;
const CYCLES = 1024;
const MAX_LAYERS = { low: 3, medium: 5, high: 8 };

export const Rings = /* @__PURE__ */ definePacked("Rings", "Vector4", {
  cycle: "x",
  /** 0 without rain. The last may be a part of one. */
  layers: "y",
  salt: "z",
  steepness: "w",
});

/** Sets `result` for the scene's rain, with no more than `maxLayers`. */
export function ringsToRef({ rain }: Weather, result: ValueOf<typeof Rings>, maxLayers = Infinity): void {
  if (!rain) return void result.set({ layers: 0, steepness: 0 });
  const limit = MAX_LAYERS[rain.quality];
  const layers = limit * (1 - Math.exp((-1.2 * Math.sqrt(rain.rate)) / limit));
  result.set({
    cycle: wrap(rain.time / CYCLE_SECONDS, CYCLES),
    layers: Math.min(layers, maxLayers),
    salt: Math.floor(randomAt(rain.seed, 0) * 1024) * MAX_LAYERS.high,
    steepness: 0.3 + (0.2 * layers) / limit,
  });
}

/** The surface of water at a pixel. */
export const Ripple = /* @__PURE__ */ definePacked("Ripple", "Vector3", {
  /** Along X and Z. */
  slope: "xy",
  /** The size of the slopes that are too fine for the pixel. */
  roughness: "z",
});

/**
 * `cbRainRings(point, stepX, stepY, rings)`: the `Ripple` of rained-on water. `point` is in metres, and the steps are its
 * derivatives.
 *
 * Each layer is a turned grid, whose cells take one to two drops a cycle, each at a new spot. A calm centre grows inside a train of
 * rings. With distance the train merges into one broad ring, and that into roughness. What is left of older rings is a chop.
 */
export const ringsChunk: IShaderChunk = {
  name: "rings",
  needs: [hashChunk, wavesChunk, Rings, Ripple],
  constants: {
    CYCLE_SECONDS,
    /** Each smaller size takes half a drop more a cycle, so this divides what each has counted when `CYCLES` wraps. */
    DROPS_A_CELL: CYCLES / 2,
    /** With its turn, each layer's grid repeats within `RING_PERIOD`. They come in this many sizes, a cell a metre apart. */
    CELLS_PER_M: 3,
    SIZES: 3,
    GRID_PERIOD: 64,
    /** Rings fade out between these sizes of a pixel, and roughness has come in by the third. */
    FADE_START_M: 0.06,
    FADE_END_M: 0.14,
    ROUGH_BY_M: 0.08,
    ROUGHNESS: 0.045,
    /** The smallest rings end this much short of half a cell. */
    REACH_SPREAD: 0.22,
    CALM_GROWTH_MPS: 0.18,
    FIRST_WIDTH_M: 0.018,
    WIDENING_MPS: 0.13,
    /** Rings 3.3 cm apart. */
    RADIANS_PER_M: 190,
    /** The train merges between pixels of 8 and 16 mm. */
    MERGE_PER_M: 125,
    MERGE_OFFSET: 0.95,
    BROAD_SLOPE: 1.6,
    /** The share of a full layer's cells that take a drop. */
    FULLEST: 0.9,
    FADE_IN_RATE: 16,
    /** Four waves make the chop, and four longer ones bend them: their turns in a metre along X and Z, and in a cycle. */
    CHOP_X: [11, -8, 2, 14],
    CHOP_Z: [7, 11, 15, -4],
    CHOP_PACES: [1, -1.5, 2, -1],
    BEND_X: [2.125, -3.25, 1.25, 4.125],
    BEND_Z: [2.875, 1.75, -3.75, -0.875],
    BEND_PACES: [0.25, -0.5, 0.5, -0.25],
    BEND_TURNS: [0.45, 0.3],
    /** For each layer. It is gone where a pixel is one over the second, in metres, before it would flicker. */
    CHOP_SLOPE: 0.0009,
    CHOP_FADE_PER_M: 24,
  },
  glsl: /* glsl */ `
CbRipple cbRainRings(vec2 point, vec2 stepX, vec2 stepY, CbRings rings) {
  float footprint = sqrt(max(dot(stepX, stepX), dot(stepY, stepY)));
  float shown = 1.0 - smoothstep(FADE_START_M, FADE_END_M, footprint);
  float layers = shown > 0.0 ? rings.layers : 0.0;
  vec2 slope = vec2(0.0);
  float layer = 0.0;
  if (layers > 0.0) do {
    float finer = mod(layer, SIZES);
    float pace = 1.0 + 0.5 * finer;
    vec2 axis = vec2(CELLS_PER_M + finer, 0.5 * layer - 1.0);
    float size = inversesqrt(dot(axis, axis));
    vec2 grid = vec2(dot(point, axis), point.y * axis.x - point.x * axis.y) + 0.37 * layer;
    vec2 cell = mod(floor(grid), GRID_PERIOD);
    // A cheap hash gives each cell its phase, and the full one each drop its spot and size.
    float cycle = rings.cycle * pace + fract(cell.x * (0.7549 + 0.2913 * cell.y) + 0.5698 * cell.y + 0.41 * layer);
    vec3 drop = cbHash(vec3(cell.x + GRID_PERIOD * cell.y, rings.salt + layer, mod(floor(cycle), DROPS_A_CELL)));
    float reach = 0.5 - REACH_SPREAD * fract(drop.z * 64.0);
    vec2 local = fract(grid) - mix(vec2(reach), vec2(1.0 - reach), drop.xy);
    vec2 away = vec2(local.x * axis.x - local.y * axis.y, dot(local, axis.yx)) * size * size;
    float radius = length(away) + 0.00001;
    away /= radius;

    float age = fract(cycle) * CYCLE_SECONDS / pace;
    float width = FIRST_WIDTH_M + WIDENING_MPS * age;
    float along = radius - CALM_GROWTH_MPS * age;
    float share = clamp(along / width, 0.0, 1.0);
    float life = max(1.0 - (CALM_GROWTH_MPS * age + width) / (reach * size), 0.0);
    float pixel = max(abs(dot(away, stepX)), abs(dot(away, stepY)));
    float broad = BROAD_SLOPE * (1.0 - 2.0 * share) * clamp(BROAD_SLOPE * (1.0 - pixel / width), 0.0, 1.0);
    float wave = mix(sin(along * RADIANS_PER_M), broad, clamp(pixel * MERGE_PER_M - MERGE_OFFSET, 0.0, 1.0));
    float falls = clamp((min(layers - layer, FULLEST) - drop.z) * FADE_IN_RATE, 0.0, 1.0);
    slope += away * (wave * 4.0 * share * (1.0 - share) * life * (2.0 - life) * falls);
  } while (++layer < layers);
  vec4 bend = cbRounded(point.x * BEND_X + point.y * BEND_Z + rings.cycle * BEND_PACES);
  vec4 chop = cbRounded(point.x * CHOP_X + point.y * CHOP_Z + rings.cycle * CHOP_PACES + BEND_TURNS.x * bend + BEND_TURNS.y * bend.yzwx);
  slope += vec2(dot(chop, CHOP_X), dot(chop, CHOP_Z)) * (CHOP_SLOPE * layers * max(1.0 - CHOP_FADE_PER_M * footprint, 0.0));
  float roughness = ROUGHNESS * sqrt(rings.layers) * smoothstep(0.0, ROUGH_BY_M, footprint);
  return CbRipple(slope * shown * rings.steepness, roughness * rings.steepness);
}`,
  wgsl: /* wgsl */ `
fn cbRainRings(point: vec2f, stepX: vec2f, stepY: vec2f, rings: CbRings) -> CbRipple {
  let footprint = sqrt(max(dot(stepX, stepX), dot(stepY, stepY)));
  let shown = 1.0 - smoothstep(FADE_START_M, FADE_END_M, footprint);
  let layers = select(0.0, rings.layers, shown > 0.0);
  var slope = vec2f(0.0);
  var layer = 0.0;
  if (layers > 0.0) { loop {
    let finer = layer % SIZES;
    let pace = 1.0 + 0.5 * finer;
    let axis = vec2f(CELLS_PER_M + finer, 0.5 * layer - 1.0);
    let size = inverseSqrt(dot(axis, axis));
    let grid = vec2f(dot(point, axis), point.y * axis.x - point.x * axis.y) + 0.37 * layer;
    let cell = fract(floor(grid) / GRID_PERIOD) * GRID_PERIOD;
    let cycle = rings.cycle * pace + fract(cell.x * (0.7549 + 0.2913 * cell.y) + 0.5698 * cell.y + 0.41 * layer);
    let drop = cbHash(vec3f(cell.x + GRID_PERIOD * cell.y, rings.salt + layer, fract(floor(cycle) / DROPS_A_CELL) * DROPS_A_CELL));
    let reach = 0.5 - REACH_SPREAD * fract(drop.z * 64.0);
    let local = fract(grid) - mix(vec2f(reach), vec2f(1.0 - reach), drop.xy);
    var away = vec2f(local.x * axis.x - local.y * axis.y, dot(local, axis.yx)) * size * size;
    let radius = length(away) + 0.00001;
    away /= radius;

    let age = fract(cycle) * CYCLE_SECONDS / pace;
    let width = FIRST_WIDTH_M + WIDENING_MPS * age;
    let along = radius - CALM_GROWTH_MPS * age;
    let share = saturate(along / width);
    let life = max(1.0 - (CALM_GROWTH_MPS * age + width) / (reach * size), 0.0);
    let pixel = max(abs(dot(away, stepX)), abs(dot(away, stepY)));
    let broad = BROAD_SLOPE * (1.0 - 2.0 * share) * saturate(BROAD_SLOPE * (1.0 - pixel / width));
    let wave = mix(sin(along * RADIANS_PER_M), broad, saturate(pixel * MERGE_PER_M - MERGE_OFFSET));
    let falls = saturate((min(layers - layer, FULLEST) - drop.z) * FADE_IN_RATE);
    slope += away * (wave * 4.0 * share * (1.0 - share) * life * (2.0 - life) * falls);
    layer += 1;
    if (layer >= layers) { break; }
  } }
  let bend = cbRounded(point.x * BEND_X + point.y * BEND_Z + rings.cycle * BEND_PACES);
  let chop = cbRounded(point.x * CHOP_X + point.y * CHOP_Z + rings.cycle * CHOP_PACES + BEND_TURNS.x * bend + BEND_TURNS.y * bend.yzwx);
  slope += vec2f(dot(chop, CHOP_X), dot(chop, CHOP_Z)) * (CHOP_SLOPE * layers * max(1.0 - CHOP_FADE_PER_M * footprint, 0.0));
  let roughness = ROUGHNESS * sqrt(rings.layers) * smoothstep(0.0, ROUGH_BY_M, footprint);
  return CbRipple(slope * shown * rings.steepness, roughness * rings.steepness);
}`,
};
