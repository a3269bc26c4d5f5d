import { hashChunk } from "../../../render/noise/hashChunk.js";
import type { IShaderChunk } from "../../../render/shader/shaderChunk.js";

/** The pattern repeats after this many lives of a standing drop, and runs of a runner. So both clocks can be wrapped. */
export const LIFE_PERIOD = 16;
export const RUN_PERIOD = 256;
/** The way from one runner to the next in its lane. */
export const RUN_MM = 640;

/**
 * The drops on a sheet, in mm: `cbDrops(sheet, rain)` is the water at one point. Nothing is stored. Standing drops lie
 * one to a cell in three lattices, where they land, stand, dry, and land again elsewhere. Runners follow lanes.
 *
 * A drop that would be too few pixels wide swells about its own centre, to at most `MAX_SWELL` times its size, and then
 * fades. So it neither moves nor sparkles as the eye comes and goes.
 */
export const dropChunk: IShaderChunk = {
  name: "drop",
  needs: [hashChunk],
  constants: {
    /** A lattice: its cell, its least and greatest radius, and the slant that hides its rows. */
    SMALL_MM: [5.1, 0.5, 1, 0.23],
    MEDIUM_MM: [10.3, 1, 1.9, -0.31],
    LARGE_MM: [22.7, 1.9, 3, 0.17],
    /** Drops are their true size on pixels up to this. */
    TRUE_PIXEL_MM: 0.66,
    MAX_SWELL: 2.9,
    /** As they swell they thin out, the more the farther their least radius is under this. */
    THINNING_MM: 2.1,
    /** The radii in pixels over which a drop fades in. */
    RESOLVED: [0.6, 1.3],
    /** From one life to the next: its place, its size and its rank. All repeat with `LIFE_PERIOD`. */
    NEXT_LIFE: [7 / 16, 11 / 16, 5 / 16, 3 / 16],
    /** How fast it lands and dries, for each life; and how fast it grows once there is water enough for its rank. */
    LANDING: 150,
    DRYING: 7,
    GROWTH: 9,
    LUMPINESS: 0.34,
    SAG: 0.3,
    LANE_MM: 44,
    RUN_MM,
    /** So many runners follow each other in a lane before they repeat. */
    RUNNERS: RUN_PERIOD / 4,
    RUNNER_RADIUS_MM: [2.2, 3],
    /** Two bends of its path and two halts of its pace: how often, and how much. */
    WANDER_PER_MM: [1 / 310, 1 / 127, 1 / 53, 1 / 23],
    WANDER_MM: [6.5, 3.6, 1.5, 0.4],
    HALTS_PER_RUN: [5, 12],
    HALT_RUNS: [1 / 42, 1 / 150],
    /** Behind a runner: where its head lies, the trail that stays whole, and the droplets that this breaks into. */
    HEAD_MM: 24,
    TRAIL_MM: 330,
    TRAIL_WIDTH: 0.52,
    DROPLET_SPACING_MM: 11,
    DROPLET_RADIUS_MM: [0.5, 1.25],
  },
  glsl: /* glsl */ `
// "tilt" is the slope of the true surface against the sheet, and "flow" the unit way in which water runs.
struct CbSheet { vec2 point; vec2 tilt; vec2 flow; float steep; float pixel; float thinning; };
// "amount" and "running" are the shares of the drops and the runners that are there. "slide" is in mm.
struct CbDropRain { float amount; float running; float lives; float runs; float slide; float seed; };
// "spot" is where in the drop the point lies, with its edge at 1. "luck" is the same all over one drop.
struct CbDrop { vec2 spot; float radius; float cover; float luck; float depth; };
// The point lies "aside" of a runner's path and "behind" its head.
struct CbRunner { CbDrop drop; float aside; float behind; float radius; };

// Rounded waves from -1 to 1, of period 1.
vec4 cbSway(vec4 phase) {
  vec4 zigzag = abs(fract(phase) - 0.5) * 4.0 - 1.0;
  return zigzag * (1.5 - 0.5 * zigzag * zigzag);
}
float cbSwell(CbSheet sheet) {
  return clamp(sheet.pixel / TRUE_PIXEL_MM, 1.0, MAX_SWELL);
}
CbDrop cbDropShape(vec2 spot, float reach, float radius, float luck, CbSheet sheet) {
  float pixels = radius / sheet.pixel;
  float cover = clamp((1.0 - reach) * pixels + 0.5, 0.0, 1.0) * clamp((pixels - RESOLVED.x) / (RESOLVED.y - RESOLVED.x), 0.0, 1.0);
  return CbDrop(spot, radius, cover, luck, cover * radius * radius * max(1.1 - reach, 0.01));
}
// Drops that touch run together.
CbDrop cbMerged(CbDrop one, CbDrop other) {
  float depth = one.depth + other.depth;
  float share = other.depth / (depth + 1e-9);
  return CbDrop(mix(one.spot, other.spot, share), mix(one.radius, other.radius, share), max(one.cover, other.cover), mix(one.luck, other.luck, share), depth);
}
CbDrop cbStandingDrop(CbSheet sheet, CbDropRain rain, vec4 lattice, CbRunner runner) {
  // The wind shifts a drop by its size.
  vec2 point = sheet.point - sheet.flow * rain.slide * (lattice.y - SMALL_MM.y);
  vec2 grid = vec2(point.x, point.y + lattice.w * point.x) / lattice.x;
  grid.x += 0.382 * floor(grid.y);
  vec3 random = cbHash(vec3(floor(grid), rain.seed + lattice.x));
  float lives = rain.lives + random.z;
  vec4 own = fract(vec4(random.xy, random.yx * 61.0) + floor(lives) * NEXT_LIFE);
  float size = mix(lattice.y, lattice.z, own.z * (0.6 + 0.4 * own.z));
  float widest = min(size * MAX_SWELL, 0.39 * lattice.x);
  vec2 offset = (fract(grid) - 0.5) * lattice.x - (own.xy - 0.5) * (lattice.x - 2.3 * widest);
  offset.y -= lattice.w * offset.x;
  float ahead = dot(offset, sheet.flow);
  float age = fract(lives);
  float share = rain.amount / (1.0 + (cbSwell(sheet) - 1.0) * sheet.thinning * (THINNING_MM - lattice.y));
  float grown = min(min(age * LANDING, (1.0 - age) * DRYING), (share * (1.0 + 1.0 / GROWTH) - own.w) * GROWTH);
  // A runner swallows what it touches, and new drops come only when its trail has gone.
  float behind = runner.behind + ahead;
  float aside = abs(runner.aside - offset.x * sheet.flow.y + offset.y * sheet.flow.x);
  float swollen = min(size * cbSwell(sheet), widest);
  float spared = max(max(aside - runner.radius - swollen, -0.3 * (behind + runner.radius)), behind / RUN_MM * 8.0 - 3.0 - 2.5 * own.z - 1.0);
  float radius = swollen * sqrt(clamp(min(grown, max(spared + 1.0, 1.0 - runner.radius)), 1e-6, 1.0));
  vec2 spot = offset / radius;
  float rise = dot(spot, sheet.tilt);
  // No drop is quite round, and on a slope it hangs.
  vec2 lumps = fract(own.zw * 7.0) - 0.5;
  float square = dot(spot, spot);
  float shape = LUMPINESS * dot(lumps, vec2(spot.x * spot.x - spot.y * spot.y, 2.0 * spot.x * spot.y));
  float across = square - ahead * ahead / (radius * radius);
  shape += SAG * sheet.steep * across * (1.0 - clamp(ahead / radius, -1.0, 1.0) * 1.6);
  float reach = sqrt(max(square + rise * rise + shape, 0.0));
  return cbDropShape(spot * reach * inversesqrt(square + 1e-9), reach, radius, own.x, sheet);
}
CbRunner cbRunner(CbSheet sheet, CbDropRain rain) {
  vec2 side = vec2(sheet.flow.y, -sheet.flow.x);
  float along = dot(sheet.point, sheet.flow);
  float lane = dot(sheet.point, side) / LANE_MM;
  vec3 pace = cbHash(vec3(floor(lane), rain.seed, -1.0));
  // It goes in fits and starts, but never back.
  float runs = rain.runs * (2.0 + floor(pace.x * 4.0)) * 0.25 + pace.y;
  float place = runs + dot(cbSway(vec4(runs * HALTS_PER_RUN + pace.zy, 0.0, 0.0)).xy, HALT_RUNS) - along / RUN_MM;
  vec3 own = cbHash(vec3(floor(lane), rain.seed, fract(floor(place) / RUNNERS) * RUNNERS));
  float behind = fract(place) * RUN_MM - HEAD_MM;
  float aside = (fract(lane) - 0.5) * LANE_MM - dot(cbSway(along * WANDER_PER_MM + own.x * vec4(1.0, 7.0, 23.0, 59.0)), WANDER_MM);
  float swell = cbSwell(sheet) * clamp((rain.running * sheet.steep - own.y) * GROWTH, 0.0, 1.0);
  float radius = mix(RUNNER_RADIUS_MM.x, RUNNER_RADIUS_MM.y, own.z) * swell + 1e-3;

  // The head is round in front, and draws out into the trail.
  float front = max(-behind / radius, 0.0);
  float neck = clamp(behind / (4.0 * radius), 0.0, 1.0);
  float slot = along / DROPLET_SPACING_MM;
  float swelling = cbSway(vec4(slot * 0.31 + own.z)).x;
  float trail = TRAIL_WIDTH * (1.0 + 0.16 * swelling) * sqrt(clamp(1.0 - behind / (TRAIL_MM * (0.4 + own.z)), 1e-6, 1.0));
  float width = radius * mix(1.0, trail, neck * neck * (3.0 - 2.0 * neck));
  vec2 spot = vec2(aside / width, front - 2.4 * neck * (1.0 - neck) + (0.15 + 0.25 * swelling) * neck);
  CbDrop body = cbDropShape(side * spot.x + sheet.flow * spot.y, length(vec2(spot.x, front)), width, own.x * (1.0 - neck), sheet);

  float luck = fract(floor(slot) * 0.618 + own.x) * fract(floor(slot) * 0.277 + own.z);
  float left = clamp(min(behind / HEAD_MM - 1.0, 6.0 - 6.3 * behind / RUN_MM), 1e-3, 1.0);
  float size = mix(DROPLET_RADIUS_MM.x, DROPLET_RADIUS_MM.y, sqrt(luck)) * swell * left + 1e-3;
  vec2 inside = vec2(aside, (fract(slot) - 0.4 - 0.2 * fract(luck * 31.0)) * DROPLET_SPACING_MM) / size;
  CbDrop droplet = cbDropShape(side * inside.x + sheet.flow * inside.y, length(inside), size, luck, sheet);
  return CbRunner(cbMerged(body, droplet), aside, behind, radius);
}
CbDrop cbDrops(CbSheet sheet, CbDropRain rain) {
  CbRunner runner = cbRunner(sheet, rain);
  CbDrop small = cbStandingDrop(sheet, rain, SMALL_MM, runner);
  CbDrop medium = cbStandingDrop(sheet, rain, MEDIUM_MM, runner);
  CbDrop large = cbStandingDrop(sheet, rain, LARGE_MM, runner);
  return cbMerged(cbMerged(small, medium), cbMerged(large, runner.drop));
}`,
  wgsl: /* wgsl */ `
struct CbSheet { point: vec2f, tilt: vec2f, flow: vec2f, steep: f32, pixel: f32, thinning: f32 }
struct CbDropRain { amount: f32, running: f32, lives: f32, runs: f32, slide: f32, seed: f32 }
struct CbDrop { spot: vec2f, radius: f32, cover: f32, luck: f32, depth: f32 }
struct CbRunner { drop: CbDrop, aside: f32, behind: f32, radius: f32 }

fn cbSway(phase: vec4f) -> vec4f {
  let zigzag = abs(fract(phase) - 0.5) * 4.0 - 1.0;
  return zigzag * (1.5 - 0.5 * zigzag * zigzag);
}
fn cbSwell(sheet: CbSheet) -> f32 {
  return clamp(sheet.pixel / TRUE_PIXEL_MM, 1.0, MAX_SWELL);
}
fn cbDropShape(spot: vec2f, reach: f32, radius: f32, luck: f32, sheet: CbSheet) -> CbDrop {
  let pixels = radius / sheet.pixel;
  let cover = saturate((1.0 - reach) * pixels + 0.5) * saturate((pixels - RESOLVED.x) / (RESOLVED.y - RESOLVED.x));
  return CbDrop(spot, radius, cover, luck, cover * radius * radius * max(1.1 - reach, 0.01));
}
fn cbMerged(one: CbDrop, other: CbDrop) -> CbDrop {
  let depth = one.depth + other.depth;
  let share = other.depth / (depth + 1e-9);
  return CbDrop(mix(one.spot, other.spot, share), mix(one.radius, other.radius, share), max(one.cover, other.cover), mix(one.luck, other.luck, share), depth);
}
fn cbStandingDrop(sheet: CbSheet, rain: CbDropRain, lattice: vec4f, runner: CbRunner) -> CbDrop {
  let point = sheet.point - sheet.flow * rain.slide * (lattice.y - SMALL_MM.y);
  var grid = vec2f(point.x, point.y + lattice.w * point.x) / lattice.x;
  grid.x += 0.382 * floor(grid.y);
  let random = cbHash(vec3f(floor(grid), rain.seed + lattice.x));
  let lives = rain.lives + random.z;
  let own = fract(vec4f(random.xy, random.yx * 61.0) + floor(lives) * NEXT_LIFE);
  let size = mix(lattice.y, lattice.z, own.z * (0.6 + 0.4 * own.z));
  let widest = min(size * MAX_SWELL, 0.39 * lattice.x);
  var offset = (fract(grid) - 0.5) * lattice.x - (own.xy - 0.5) * (lattice.x - 2.3 * widest);
  offset.y -= lattice.w * offset.x;
  let ahead = dot(offset, sheet.flow);
  let age = fract(lives);
  let share = rain.amount / (1.0 + (cbSwell(sheet) - 1.0) * sheet.thinning * (THINNING_MM - lattice.y));
  let grown = min(min(age * LANDING, (1.0 - age) * DRYING), (share * (1.0 + 1.0 / GROWTH) - own.w) * GROWTH);
  let behind = runner.behind + ahead;
  let aside = abs(runner.aside - offset.x * sheet.flow.y + offset.y * sheet.flow.x);
  let swollen = min(size * cbSwell(sheet), widest);
  let spared = max(max(aside - runner.radius - swollen, -0.3 * (behind + runner.radius)), behind / RUN_MM * 8.0 - 3.0 - 2.5 * own.z - 1.0);
  let radius = swollen * sqrt(clamp(min(grown, max(spared + 1.0, 1.0 - runner.radius)), 1e-6, 1.0));
  let spot = offset / radius;
  let rise = dot(spot, sheet.tilt);
  let lumps = fract(own.zw * 7.0) - 0.5;
  let square = dot(spot, spot);
  var shape = LUMPINESS * dot(lumps, vec2f(spot.x * spot.x - spot.y * spot.y, 2.0 * spot.x * spot.y));
  let across = square - ahead * ahead / (radius * radius);
  shape += SAG * sheet.steep * across * (1.0 - clamp(ahead / radius, -1.0, 1.0) * 1.6);
  let reach = sqrt(max(square + rise * rise + shape, 0.0));
  return cbDropShape(spot * reach * inverseSqrt(square + 1e-9), reach, radius, own.x, sheet);
}
fn cbRunner(sheet: CbSheet, rain: CbDropRain) -> CbRunner {
  let side = vec2f(sheet.flow.y, -sheet.flow.x);
  let along = dot(sheet.point, sheet.flow);
  let lane = dot(sheet.point, side) / LANE_MM;
  let pace = cbHash(vec3f(floor(lane), rain.seed, -1.0));
  let runs = rain.runs * (2.0 + floor(pace.x * 4.0)) * 0.25 + pace.y;
  let place = runs + dot(cbSway(vec4f(runs * HALTS_PER_RUN + pace.zy, 0.0, 0.0)).xy, HALT_RUNS) - along / RUN_MM;
  let own = cbHash(vec3f(floor(lane), rain.seed, fract(floor(place) / RUNNERS) * RUNNERS));
  let behind = fract(place) * RUN_MM - HEAD_MM;
  let aside = (fract(lane) - 0.5) * LANE_MM - dot(cbSway(along * WANDER_PER_MM + own.x * vec4f(1.0, 7.0, 23.0, 59.0)), WANDER_MM);
  let swell = cbSwell(sheet) * saturate((rain.running * sheet.steep - own.y) * GROWTH);
  let radius = mix(RUNNER_RADIUS_MM.x, RUNNER_RADIUS_MM.y, own.z) * swell + 1e-3;

  let front = max(-behind / radius, 0.0);
  let neck = saturate(behind / (4.0 * radius));
  let slot = along / DROPLET_SPACING_MM;
  let swelling = cbSway(vec4f(slot * 0.31 + own.z)).x;
  let trail = TRAIL_WIDTH * (1.0 + 0.16 * swelling) * sqrt(clamp(1.0 - behind / (TRAIL_MM * (0.4 + own.z)), 1e-6, 1.0));
  let width = radius * mix(1.0, trail, neck * neck * (3.0 - 2.0 * neck));
  let spot = vec2f(aside / width, front - 2.4 * neck * (1.0 - neck) + (0.15 + 0.25 * swelling) * neck);
  let body = cbDropShape(side * spot.x + sheet.flow * spot.y, length(vec2f(spot.x, front)), width, own.x * (1.0 - neck), sheet);

  let luck = fract(floor(slot) * 0.618 + own.x) * fract(floor(slot) * 0.277 + own.z);
  let left = clamp(min(behind / HEAD_MM - 1.0, 6.0 - 6.3 * behind / RUN_MM), 1e-3, 1.0);
  let size = mix(DROPLET_RADIUS_MM.x, DROPLET_RADIUS_MM.y, sqrt(luck)) * swell * left + 1e-3;
  let inside = vec2f(aside, (fract(slot) - 0.4 - 0.2 * fract(luck * 31.0)) * DROPLET_SPACING_MM) / size;
  let droplet = cbDropShape(side * inside.x + sheet.flow * inside.y, length(inside), size, luck, sheet);
  return CbRunner(cbMerged(body, droplet), aside, behind, radius);
}
fn cbDrops(sheet: CbSheet, rain: CbDropRain) -> CbDrop {
  let runner = cbRunner(sheet, rain);
  let small = cbStandingDrop(sheet, rain, SMALL_MM, runner);
  let medium = cbStandingDrop(sheet, rain, MEDIUM_MM, runner);
  let large = cbStandingDrop(sheet, rain, LARGE_MM, runner);
  return cbMerged(cbMerged(small, medium), cbMerged(large, runner.drop));
}`,
};
