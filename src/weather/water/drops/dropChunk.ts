import { hashChunk } from "../../../render/noise/hashChunk.js";
import type { IShaderChunk } from "../../../render/shader/shaderChunk.js";
import { wavesChunk } from "../../wavesChunk.js";

/** The pattern repeats after this many lives of a standing drop, and runs of a runner. So both clocks can be wrapped. */
export const LIFE_PERIOD = 16;
export const RUN_PERIOD = 256;
/** The way from one runner to the next in its lane. */
const RUN_MM = 520;

/**
 * The drops on a sheet, in mm: `cbDrops(sheet, rain)` is the water at one point. Nothing is stored. Standing drops lie
 * one to a cell in three lattices, where they land, stand, dry, and land again elsewhere. Runners follow lanes.
 *
 * A drop that would be too few pixels wide swells about its own centre, to at most `MAX_SWELL` times its size, and then
 * fades. So it neither moves nor sparkles as the eye comes and goes.
 */
export const dropChunk: IShaderChunk = {
  name: "drop",
  needs: [hashChunk, wavesChunk],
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
    RESOLVED: [0.6, 1.5],
    /** From one life to the next: its place, its size and its rank. All repeat with `LIFE_PERIOD`. */
    NEXT_LIFE: [7 / 16, 11 / 16, 5 / 16, 3 / 16],
    /** How fast it lands and dries, for each life; and how fast it grows once there is water enough for its rank. */
    LANDING: 150,
    DRYING: 7,
    GROWTH: 9,
    LUMPINESS: 0.34,
    SAG: 0.3,
    NARROWING: 0.8,
    LANE_MM: 44,
    RUN_MM,
    /** So many runners follow each other in a lane before they repeat. */
    RUNNERS: RUN_PERIOD / 4,
    NEXT_RUNNER: [27, 39, 11],
    RUNNER_RADIUS_MM: [2.2, 3],
    /** The bends of its path and the halts of its pace: how often, and how much. */
    WANDER_PER_MM: [1 / 310, 1 / 127, 1 / 53, 1 / 23],
    WANDER_MM: [6.5, 3.6, 1.5, 0.4],
    HALTS_PER_RUN: [5, 12],
    HALT_RUNS: [1 / 48, 1 / 192],
    /** Behind a runner: where its head lies, the trail that stays whole, and the droplets that this breaks into. */
    HEAD_MM: 24,
    TRAIL_MM: 420,
    TRAIL_WIDTH: 0.52,
    DROPLET_SPACING_MM: 11,
    DROPLET_RADIUS_MM: [0.6, 1.45],
  },
  glsl: /* glsl */ `
// "tilt" is the slope of the true surface against the sheet, and "flow" the unit way in which water runs.
struct CbSheet { vec2 point; vec2 tilt; vec2 flow; float steep; float pixel; float thinning; float drawnOut; };
// "amount" and "running" are the shares of the drops and the runners that are there. "slide" is in mm.
struct CbDropRain { float amount; float running; float lives; float runs; vec2 slide; float seed; };
// A round drop: the point's offset from its middle, and the square of its radius. "luck" is the same all over it.
struct CbDisc { vec2 offset; float square; float luck; };
// "spot" is where in the drop the point lies, with its edge at 1.
struct CbDrop { vec2 spot; float radius; float cover; float luck; };
// The point lies "aside" of a runner's path and "behind" its head.
struct CbRunner { CbDrop body; CbDisc droplet; float aside; float behind; float radius; };

float cbSwell(CbSheet sheet) {
  return clamp(sheet.pixel * (1.0 / TRUE_PIXEL_MM), 1.0, MAX_SWELL);
}
float cbCoverOf(float reach, float radius, CbSheet sheet) {
  float pixels = radius * (1.0 / sheet.pixel);
  return clamp((1.0 - reach) * pixels + 0.5, 0.0, 1.0) * clamp((pixels - RESOLVED.x) * (1.0 / (RESOLVED.y - RESOLVED.x)), 0.0, 1.0);
}
// Drops that touch share one outline, and meet along the chord between them.
CbDisc cbDeeper(CbDisc one, CbDisc other) {
  bool isOther = other.square - dot(other.offset, other.offset) > one.square - dot(one.offset, one.offset);
  vec4 deeper = isOther ? vec4(other.offset, other.square, other.luck) : vec4(one.offset, one.square, one.luck);
  return CbDisc(deeper.xy, deeper.z, deeper.w);
}
CbDisc cbStandingDisc(CbSheet sheet, CbDropRain rain, vec4 lattice) {
  // The airflow shifts a drop by its size.
  vec2 point = sheet.point - rain.slide * (lattice.y - SMALL_MM.y);
  vec2 grid = vec2(point.x, point.y + lattice.w * point.x) * (1.0 / lattice.x);
  grid.x += 0.382 * floor(grid.y);
  vec3 random = cbHash(vec3(floor(grid), rain.seed + lattice.x));
  float lives = rain.lives + random.z;
  vec4 own = fract(vec4(random.xy, random.yx * 61.0) + floor(lives) * NEXT_LIFE);
  float size = lattice.y + (lattice.z - lattice.y) * own.z * (0.6 + 0.4 * own.z);
  float widest = min(size * MAX_SWELL, 0.39 * lattice.x);
  vec2 offset = (fract(grid) - 0.5) * lattice.x - (own.xy - 0.5) * (lattice.x - 2.3 * widest);
  offset.y -= lattice.w * offset.x;
  float age = fract(lives);
  float rank = own.w * (1.0 + (cbSwell(sheet) - 1.0) * sheet.thinning * (THINNING_MM - lattice.y));
  float grown = min(min(age * LANDING, (1.0 - age) * DRYING), rain.amount * (GROWTH + 1.0) - rank * GROWTH);
  float radius = min(size * cbSwell(sheet), widest);
  return CbDisc(offset, radius * radius * clamp(grown, 0.0, 1.0), own.x);
}
// No drop is quite round, and on a slope it hangs.
CbDrop cbShaped(CbDisc disc, CbSheet sheet) {
  float radius = sqrt(disc.square + 1e-6);
  vec2 spot = disc.offset * (1.0 / radius);
  float rise = dot(spot, sheet.tilt);
  float ahead = dot(spot, sheet.flow);
  float square = dot(spot, spot) + 1e-9;
  float shape = LUMPINESS * dot(fract(disc.luck * vec2(37.0, 91.0)) - 0.5, vec2(spot.x * spot.x - spot.y * spot.y, 2.0 * spot.x * spot.y));
  float lead = clamp(ahead, -1.0, 1.0);
  shape += (square - ahead * ahead) * (SAG * sheet.steep * (1.0 - 1.6 * lead) + NARROWING * sheet.drawnOut * (1.0 - lead));
  return CbDrop(spot, radius, cbCoverOf(sqrt(max(square + rise * rise + shape, 0.0)), radius, sheet), disc.luck);
}
CbRunner cbRunner(CbSheet sheet, CbDropRain rain) {
  vec2 side = vec2(sheet.flow.y, -sheet.flow.x);
  float along = dot(sheet.point, sheet.flow);
  float lane = dot(sheet.point, side) * (1.0 / LANE_MM);
  vec3 pace = cbHash(vec3(floor(lane), rain.seed, -1.0));
  // It goes in fits and starts, but never back.
  float runs = rain.runs * (0.5 + 0.25 * floor(pace.x * 4.0)) + pace.y;
  float place = runs + dot(cbRounded(vec4(runs * HALTS_PER_RUN + pace.zy, 0.0, 0.0)).xy, HALT_RUNS) - along * (1.0 / RUN_MM);
  vec3 own = fract(pace.zxy * 53.0 + fract(floor(place) * (1.0 / RUNNERS)) * NEXT_RUNNER);
  float behind = fract(place) * RUN_MM - HEAD_MM;
  float aside = (fract(lane) - 0.5) * LANE_MM - dot(cbRounded(along * WANDER_PER_MM + own.x * vec4(1.0, 7.0, 23.0, 59.0)), WANDER_MM);
  float swell = cbSwell(sheet) * clamp((rain.running * sheet.steep - own.y) * GROWTH, 0.0, 1.0);
  float radius = mix(RUNNER_RADIUS_MM.x, RUNNER_RADIUS_MM.y, own.z) * swell + 1e-3;

  // The head is round in front, and draws out into the trail.
  float back = behind / radius;
  float neck = clamp(0.25 * back, 0.0, 1.0);
  float slot = along * (1.0 / DROPLET_SPACING_MM);
  float swelling = cbRounded(vec4(slot * 0.31 + own.z)).x;
  float worn = min(behind * (1.0 / TRAIL_MM) * (2.2 - 1.4 * own.z), 1.0);
  float trail = TRAIL_WIDTH * (1.0 + 0.16 * swelling) * (1.001 - worn * worn);
  float width = radius * mix(1.0, trail, neck * (2.0 - neck));
  vec2 spot = vec2(aside / width, max(-back, 0.0));
  float rolled = spot.y + neck * (0.15 + 0.25 * swelling - 2.4 * (1.0 - neck));
  CbDrop body = CbDrop(side * spot.x + sheet.flow * rolled, width, cbCoverOf(length(spot), width, sheet), mix(own.x, 0.4, neck));

  float luck = fract(floor(slot) * 0.618 + own.x);
  float left = clamp(min(behind * (1.0 / HEAD_MM) - 1.0, 6.0 - behind * (6.3 / RUN_MM)), 0.0, 1.0);
  float size = mix(DROPLET_RADIUS_MM.x, DROPLET_RADIUS_MM.y, luck * fract(floor(slot) * 0.277 + own.z)) * swell * left;
  vec2 offset = side * aside + sheet.flow * ((fract(slot) - 0.4 - 0.2 * luck) * DROPLET_SPACING_MM);
  return CbRunner(body, CbDisc(offset, size * size, luck), aside, behind, radius);
}
CbDrop cbDrops(CbSheet sheet, CbDropRain rain) {
  CbRunner runner = cbRunner(sheet, rain);
  CbDisc disc = cbDeeper(cbStandingDisc(sheet, rain, SMALL_MM), cbStandingDisc(sheet, rain, MEDIUM_MM));
  disc = cbDeeper(disc, cbStandingDisc(sheet, rain, LARGE_MM));
  // A runner swallows what it touches, and new drops come only when its trail has gone.
  float behind = runner.behind + dot(disc.offset, sheet.flow);
  float aside = abs(runner.aside - disc.offset.x * sheet.flow.y + disc.offset.y * sheet.flow.x);
  float missed = max(aside - runner.radius - sqrt(disc.square), -0.3 * (behind + runner.radius)) + 1.0;
  disc.square *= clamp(max(max(missed, 1.0 - runner.radius), behind * (8.0 / RUN_MM) - 3.0 - 2.5 * disc.luck), 0.0, 1.0);
  CbDrop drop = cbShaped(cbDeeper(disc, runner.droplet), sheet);
  CbDrop body = runner.body;
  vec4 shown = body.cover >= drop.cover ? vec4(body.spot, body.radius, body.luck) : vec4(drop.spot, drop.radius, drop.luck);
  return CbDrop(shown.xy, shown.z, max(body.cover, drop.cover), shown.w);
}`,
  wgsl: /* wgsl */ `
struct CbSheet { point: vec2f, tilt: vec2f, flow: vec2f, steep: f32, pixel: f32, thinning: f32, drawnOut: f32 }
struct CbDropRain { amount: f32, running: f32, lives: f32, runs: f32, slide: vec2f, seed: f32 }
struct CbDisc { offset: vec2f, square: f32, luck: f32 }
struct CbDrop { spot: vec2f, radius: f32, cover: f32, luck: f32 }
struct CbRunner { body: CbDrop, droplet: CbDisc, aside: f32, behind: f32, radius: f32 }

fn cbSwell(sheet: CbSheet) -> f32 {
  return clamp(sheet.pixel * (1.0 / TRUE_PIXEL_MM), 1.0, MAX_SWELL);
}
fn cbCoverOf(reach: f32, radius: f32, sheet: CbSheet) -> f32 {
  let pixels = radius * (1.0 / sheet.pixel);
  return saturate((1.0 - reach) * pixels + 0.5) * saturate((pixels - RESOLVED.x) * (1.0 / (RESOLVED.y - RESOLVED.x)));
}
fn cbDeeper(one: CbDisc, other: CbDisc) -> CbDisc {
  let isOther = other.square - dot(other.offset, other.offset) > one.square - dot(one.offset, one.offset);
  let deeper = select(vec4f(one.offset, one.square, one.luck), vec4f(other.offset, other.square, other.luck), isOther);
  return CbDisc(deeper.xy, deeper.z, deeper.w);
}
fn cbStandingDisc(sheet: CbSheet, rain: CbDropRain, lattice: vec4f) -> CbDisc {
  let point = sheet.point - rain.slide * (lattice.y - SMALL_MM.y);
  var grid = vec2f(point.x, point.y + lattice.w * point.x) * (1.0 / lattice.x);
  grid.x += 0.382 * floor(grid.y);
  let random = cbHash(vec3f(floor(grid), rain.seed + lattice.x));
  let lives = rain.lives + random.z;
  let own = fract(vec4f(random.xy, random.yx * 61.0) + floor(lives) * NEXT_LIFE);
  let size = lattice.y + (lattice.z - lattice.y) * own.z * (0.6 + 0.4 * own.z);
  let widest = min(size * MAX_SWELL, 0.39 * lattice.x);
  var offset = (fract(grid) - 0.5) * lattice.x - (own.xy - 0.5) * (lattice.x - 2.3 * widest);
  offset.y -= lattice.w * offset.x;
  let age = fract(lives);
  let rank = own.w * (1.0 + (cbSwell(sheet) - 1.0) * sheet.thinning * (THINNING_MM - lattice.y));
  let grown = min(min(age * LANDING, (1.0 - age) * DRYING), rain.amount * (GROWTH + 1.0) - rank * GROWTH);
  let radius = min(size * cbSwell(sheet), widest);
  return CbDisc(offset, radius * radius * saturate(grown), own.x);
}
fn cbShaped(disc: CbDisc, sheet: CbSheet) -> CbDrop {
  let radius = sqrt(disc.square + 1e-6);
  let spot = disc.offset * (1.0 / radius);
  let rise = dot(spot, sheet.tilt);
  let ahead = dot(spot, sheet.flow);
  let square = dot(spot, spot) + 1e-9;
  var shape = LUMPINESS * dot(fract(disc.luck * vec2f(37.0, 91.0)) - 0.5, vec2f(spot.x * spot.x - spot.y * spot.y, 2.0 * spot.x * spot.y));
  let lead = clamp(ahead, -1.0, 1.0);
  shape += (square - ahead * ahead) * (SAG * sheet.steep * (1.0 - 1.6 * lead) + NARROWING * sheet.drawnOut * (1.0 - lead));
  return CbDrop(spot, radius, cbCoverOf(sqrt(max(square + rise * rise + shape, 0.0)), radius, sheet), disc.luck);
}
fn cbRunner(sheet: CbSheet, rain: CbDropRain) -> CbRunner {
  let side = vec2f(sheet.flow.y, -sheet.flow.x);
  let along = dot(sheet.point, sheet.flow);
  let lane = dot(sheet.point, side) * (1.0 / LANE_MM);
  let pace = cbHash(vec3f(floor(lane), rain.seed, -1.0));
  let runs = rain.runs * (0.5 + 0.25 * floor(pace.x * 4.0)) + pace.y;
  let place = runs + dot(cbRounded(vec4f(runs * HALTS_PER_RUN + pace.zy, 0.0, 0.0)).xy, HALT_RUNS) - along * (1.0 / RUN_MM);
  let own = fract(pace.zxy * 53.0 + fract(floor(place) * (1.0 / RUNNERS)) * NEXT_RUNNER);
  let behind = fract(place) * RUN_MM - HEAD_MM;
  let aside = (fract(lane) - 0.5) * LANE_MM - dot(cbRounded(along * WANDER_PER_MM + own.x * vec4f(1.0, 7.0, 23.0, 59.0)), WANDER_MM);
  let swell = cbSwell(sheet) * saturate((rain.running * sheet.steep - own.y) * GROWTH);
  let radius = mix(RUNNER_RADIUS_MM.x, RUNNER_RADIUS_MM.y, own.z) * swell + 1e-3;

  let back = behind / radius;
  let neck = saturate(0.25 * back);
  let slot = along * (1.0 / DROPLET_SPACING_MM);
  let swelling = cbRounded(vec4f(slot * 0.31 + own.z)).x;
  let worn = min(behind * (1.0 / TRAIL_MM) * (2.2 - 1.4 * own.z), 1.0);
  let trail = TRAIL_WIDTH * (1.0 + 0.16 * swelling) * (1.001 - worn * worn);
  let width = radius * mix(1.0, trail, neck * (2.0 - neck));
  let spot = vec2f(aside / width, max(-back, 0.0));
  let rolled = spot.y + neck * (0.15 + 0.25 * swelling - 2.4 * (1.0 - neck));
  let body = CbDrop(side * spot.x + sheet.flow * rolled, width, cbCoverOf(length(spot), width, sheet), mix(own.x, 0.4, neck));

  let luck = fract(floor(slot) * 0.618 + own.x);
  let left = saturate(min(behind * (1.0 / HEAD_MM) - 1.0, 6.0 - behind * (6.3 / RUN_MM)));
  let size = mix(DROPLET_RADIUS_MM.x, DROPLET_RADIUS_MM.y, luck * fract(floor(slot) * 0.277 + own.z)) * swell * left;
  let offset = side * aside + sheet.flow * ((fract(slot) - 0.4 - 0.2 * luck) * DROPLET_SPACING_MM);
  return CbRunner(body, CbDisc(offset, size * size, luck), aside, behind, radius);
}
fn cbDrops(sheet: CbSheet, rain: CbDropRain) -> CbDrop {
  let runner = cbRunner(sheet, rain);
  var disc = cbDeeper(cbStandingDisc(sheet, rain, SMALL_MM), cbStandingDisc(sheet, rain, MEDIUM_MM));
  disc = cbDeeper(disc, cbStandingDisc(sheet, rain, LARGE_MM));
  let behind = runner.behind + dot(disc.offset, sheet.flow);
  let aside = abs(runner.aside - disc.offset.x * sheet.flow.y + disc.offset.y * sheet.flow.x);
  let missed = max(aside - runner.radius - sqrt(disc.square), -0.3 * (behind + runner.radius)) + 1.0;
  disc.square *= saturate(max(max(missed, 1.0 - runner.radius), behind * (8.0 / RUN_MM) - 3.0 - 2.5 * disc.luck));
  let drop = cbShaped(cbDeeper(disc, runner.droplet), sheet);
  let body = runner.body;
  let shown = select(vec4f(drop.spot, drop.radius, drop.luck), vec4f(body.spot, body.radius, body.luck), body.cover >= drop.cover);
  return CbDrop(shown.xy, shown.z, max(body.cover, drop.cover), shown.w);
}`,
};
