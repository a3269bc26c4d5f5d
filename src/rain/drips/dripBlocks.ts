import { defineBlock } from "../../render/graph/functionBlock.js";
import { hashChunk } from "../../render/noise/hashChunk.js";
import { definePacked } from "../../render/shader/packed.js";
import { SplashGrain, Sprite } from "../../weather/precipitation/landingBlock.js";
import { Lens, particleChunk, ViewScale } from "../../weather/precipitation/particleChunk.js";
import { shelterDepthChunk } from "../../weather/shelter/shelterChunk.js";
import { crownChunk } from "../crownChunk.js";
import { LINE_CELLS, LINES, WAYS } from "./spoutShader.js";

/** The most drops that one spout has in the air or on the ground. */
export const DROPS_PER_SPOUT = 7;
/** The pattern repeats after this long. */
export const DRIP_PERIOD_SECONDS = 1024;

export const DripState = /* @__PURE__ */ definePacked("DripState", "Matrix", {
  /** That of the spouts, in metres from the eye, and their cell. */
  origin: "0.xyz",
  cellMetres: "0.w",
  first: "1.xy",
  salt: "1.z",
  time: "1.w",
  wind: "2.xy",
  /** From 0 to 1, for a downpour. */
  flow: "2.z",
  opacity: "2.w",
  /** 0 without splashes. */
  splashOpacity: "3.x",
});

/** Places one drop of one spout: falling from rest, then for a moment as the splash and the ring where it has landed. */
export const DripBlock = /* @__PURE__ */ defineBlock({
  className: "RainDripBlock",
  stage: "Vertex",
  inputs: {
    slot: "Float",
    state: DripState,
    lens: Lens,
    scale: ViewScale,
    dryX: "Matrix",
    dryY: "Matrix",
    dryZ: "Matrix",
  },
  samplers: { spouts: "data" },
  outputs: { corner: "Vector3", toEye: "Vector3", alpha: "Float", sprite: Sprite, grain: SplashGrain },
  needs: [hashChunk, particleChunk, shelterDepthChunk],
  constants: {
    LINES,
    LINE_CELLS,
    WAYS,
    DROPS_PER_SPOUT,
    GRAVITY: 9.81,
    RING_SECONDS: 0.42,
    /** The sizes are for a map of cells this large. In close-up they shrink with its root. */
    USUAL_CELL_M: 0.1,
    /** Half a drop's width, and what is added for each metre of its distance so that it still shows. */
    HALF_WIDTH_M: [0.0007, 0.00085],
    MAX_ALPHA: 0.65,
    RING_RADIUS_M: 0.16,
    /** A drop is drawn over this much of its past: when alone, and in a string. */
    SHUTTER_SECONDS: [0.035, 0.15],
    /** The share of the wind's speed that a drop gains each second. */
    WIND_UPTAKE: 0.4,
    /** In m/s², so that its rings clear the foot of that wall. */
    OUTWARD_PULL: 0.45,
    /** Most spouts get a little water, and a few get much. */
    SPOUT_SHARES: [0.9, 2.4],
    TRIANGLE: [1.75, -2, 1],
    NEAR_FADE_M: [0.15, 0.5],
    /** A nearer splash, moved towards the eye, would show through a dashboard. */
    NEAR_SPLASH_M: [0.9, 1.4],
  },
  glsl: /* glsl */ `
  float particle = floor((slot + 0.5) / 3.0);
  float vertex = slot - 3.0 * particle;
  float number = floor((particle + 0.5) / DROPS_PER_SPOUT);
  float drop = particle - number * DROPS_PER_SPOUT;
  float row = floor((number + 0.5) / LINES);
  vec4 spout = texelFetch(spouts, ivec2(number - row * LINES, row), 0);
  // Its place across the edge is only as exact as the map, so the lane along the edge names it.
  vec2 lanes = mod(floor(spout.xz / LINE_CELLS) + state.first, 1024.0);
  bool alongX = mod(row, WAYS) < 2.0;
  lanes = alongX ? lanes.yx : vec2(lanes.x + 1024.0, lanes.y);
  vec3 outward = (alongX ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0)) * sign(spout.w);
  vec3 own = cbHash(vec3(lanes.x, floor(lanes.y / 32.0), state.salt));
  float flow = min(state.flow * fract(abs(spout.w)) * dot(vec2(1.0, own.x * own.x * own.x), SPOUT_SHARES), 1.0);

  float fallSeconds = sqrt(0.5 * floor(abs(spout.w)) * state.cellMetres / GRAVITY);
  float period = fallSeconds < 0.9 ? 1.333333 : 2.666667;
  float cycle = state.time / period + own.y + fract(drop * 3.0 / DROPS_PER_SPOUT);
  vec3 random = cbHash(vec3(own.z * 65536.0, drop, floor(cycle)));
  float seconds = (fract(cycle) - 0.06 * random.y) * period;
  float alpha = clamp((flow * DROPS_PER_SPOUT - drop - random.x) * 8.0, 0.0, 1.0) * step(0.0, seconds);

  // Only ever away from the roof, or the wind would carry it through the wall below.
  vec3 pull = outward * (OUTWARD_PULL + WIND_UPTAKE * max(dot(state.wind, outward.xz), 0.0)) - vec3(0.0, GRAVITY, 0.0);
  vec3 start = state.origin + spout.xyz * state.cellMetres;
  float flown = min(seconds, fallSeconds);
  vec3 head = start + 0.5 * pull * flown * flown;
  CbParticleView seen = cbParticleView(head, lens, scale);
  float size = sqrt(state.cellMetres / USUAL_CELL_M);
  alpha *= smoothstep(NEAR_FADE_M.x, NEAR_FADE_M.y, seen.depth / size);
  if (scale.hasDryVolumes > 0.0) alpha *= cbOutsideDryVolumes(head * scale.unitsPerMeter, dryX, dryY, dryZ);
  vec2 point = vertex < 0.5 ? vec2(0.0) : vec2(vertex * 3.0 - 4.5, 1.0);
  vec3 corner;
  CbSprite sprite = CbSprite(point, -1.0, 0.0);
  float radius = RING_RADIUS_M * size * min(0.4 + fallSeconds, 1.0) * (0.7 + 0.5 * random.z);
  if (seconds < fallSeconds) {
    float earlier = max(flown - mix(SHUTTER_SECONDS.x, SHUTTER_SECONDS.y, flow * flow), 0.0);
    float width = (HALF_WIDTH_M.x * size + HALF_WIDTH_M.y * seen.range) * (0.7 + 0.3 * random.z + 0.5 * flow);
    float drawn = length(vec2(width, seen.pixel));
    vec3 tip = start + 0.5 * pull * earlier * earlier + vec3(0.0, 4.0 * drawn, 0.0);
    corner = vertex < 0.5 ? tip : head + normalize(cross(pull, seen.toEye) + 1e-4) * drawn * point.x;
    alpha *= state.opacity * min(width / drawn, MAX_ALPHA);
  } else {
    vec3 up = normalize(vec3(1e-4, 1.0, 2e-4) - seen.toEye * seen.toEye.y);
    point = vec2(point.x / 1.5 * TRIANGLE.x, vertex < 0.5 ? TRIANGLE.y : TRIANGLE.z);
    // Towards the eye, or the ground would cut it.
    corner = head + (cross(up, seen.toEye) * point.x + up * point.y + seen.toEye) * radius;
    sprite = CbSprite(point, (seconds - fallSeconds) / RING_SECONDS, abs(seen.toEye.y));
    alpha *= smoothstep(NEAR_SPLASH_M.x, NEAR_SPLASH_M.y, seen.range / size);
    alpha *= state.splashOpacity * step(sprite.age, 1.0) * step(0.0, seen.toEye.y) * min(radius / (radius + 4.0 * seen.pixel), 0.6);
  }
  return Result(cbUnlessHidden(corner, alpha, lens), seen.toEye, alpha, sprite, CbSplashGrain(random.y, seen.pixel / radius));`,
  wgsl: /* wgsl */ `
  let particle = floor((slot + 0.5) / 3.0);
  let vertex = slot - 3.0 * particle;
  let number = floor((particle + 0.5) / DROPS_PER_SPOUT);
  let drop = particle - number * DROPS_PER_SPOUT;
  let row = floor((number + 0.5) / LINES);
  let spout = textureLoad(spouts, vec2i(vec2f(number - row * LINES, row)), 0);
  var lanes = fract((floor(spout.xz / LINE_CELLS) + state.first) / 1024.0) * 1024.0;
  let alongX = row % WAYS < 2.0;
  lanes = select(vec2f(lanes.x + 1024.0, lanes.y), lanes.yx, alongX);
  let outward = select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), alongX) * sign(spout.w);
  let own = cbHash(vec3f(lanes.x, floor(lanes.y / 32.0), state.salt));
  let flow = min(state.flow * fract(abs(spout.w)) * dot(vec2f(1.0, own.x * own.x * own.x), SPOUT_SHARES), 1.0);

  let fallSeconds = sqrt(0.5 * floor(abs(spout.w)) * state.cellMetres / GRAVITY);
  let period = select(2.666667, 1.333333, fallSeconds < 0.9);
  let cycle = state.time / period + own.y + fract(drop * 3.0 / DROPS_PER_SPOUT);
  let random = cbHash(vec3f(own.z * 65536.0, drop, floor(cycle)));
  let seconds = (fract(cycle) - 0.06 * random.y) * period;
  var alpha = saturate((flow * DROPS_PER_SPOUT - drop - random.x) * 8.0) * step(0.0, seconds);

  let pull = outward * (OUTWARD_PULL + WIND_UPTAKE * max(dot(state.wind, outward.xz), 0.0)) - vec3f(0.0, GRAVITY, 0.0);
  let start = state.origin + spout.xyz * state.cellMetres;
  let flown = min(seconds, fallSeconds);
  let head = start + 0.5 * pull * flown * flown;
  let seen = cbParticleView(head, lens, scale);
  let size = sqrt(state.cellMetres / USUAL_CELL_M);
  alpha *= smoothstep(NEAR_FADE_M.x, NEAR_FADE_M.y, seen.depth / size);
  if (scale.hasDryVolumes > 0.0) { alpha *= cbOutsideDryVolumes(head * scale.unitsPerMeter, dryX, dryY, dryZ); }
  var point = select(vec2f(vertex * 3.0 - 4.5, 1.0), vec2f(0.0), vertex < 0.5);
  var corner: vec3f;
  var sprite = CbSprite(point, -1.0, 0.0);
  let radius = RING_RADIUS_M * size * min(0.4 + fallSeconds, 1.0) * (0.7 + 0.5 * random.z);
  if (seconds < fallSeconds) {
    let earlier = max(flown - mix(SHUTTER_SECONDS.x, SHUTTER_SECONDS.y, flow * flow), 0.0);
    let width = (HALF_WIDTH_M.x * size + HALF_WIDTH_M.y * seen.range) * (0.7 + 0.3 * random.z + 0.5 * flow);
    let drawn = length(vec2f(width, seen.pixel));
    let tip = start + 0.5 * pull * earlier * earlier + vec3f(0.0, 4.0 * drawn, 0.0);
    corner = select(head + normalize(cross(pull, seen.toEye) + 1e-4) * drawn * point.x, tip, vertex < 0.5);
    alpha *= state.opacity * min(width / drawn, MAX_ALPHA);
  } else {
    let up = normalize(vec3f(1e-4, 1.0, 2e-4) - seen.toEye * seen.toEye.y);
    point = vec2f(point.x / 1.5 * TRIANGLE.x, select(TRIANGLE.z, TRIANGLE.y, vertex < 0.5));
    corner = head + (cross(up, seen.toEye) * point.x + up * point.y + seen.toEye) * radius;
    sprite = CbSprite(point, (seconds - fallSeconds) / RING_SECONDS, abs(seen.toEye.y));
    alpha *= smoothstep(NEAR_SPLASH_M.x, NEAR_SPLASH_M.y, seen.range / size);
    alpha *= state.splashOpacity * step(sprite.age, 1.0) * step(0.0, seen.toEye.y) * min(radius / (radius + 4.0 * seen.pixel), 0.6);
  }
  return Result(cbUnlessHidden(corner, alpha, lens), seen.toEye, alpha, sprite, CbSplashGrain(random.y, seen.pixel / radius));`,
});

/** Paints a falling drip, or its crown inside a train of rings. */
export const DripPaintBlock = /* @__PURE__ */ defineBlock({
  className: "RainDripPaintBlock",
  stage: "Fragment",
  inputs: { color: "Color4", sprite: Sprite, grain: SplashGrain, transmittance: "Color3" },
  outputs: { painted: "Color4" },
  keepsColor: true,
  needs: [crownChunk],
  constants: {
    /** The crown is this much smaller and quicker than the rings. */
    CROWN_RATE: 2,
    /** In the last ring's radius. */
    RING_GAP: 0.24,
    RING_WIDTH: 0.045,
    RING_ALPHA: 0.3,
    /** A falling thread necks into this many beads. Its alpha between them, and on one. */
    BEADS: 4,
    BEAD_ALPHA: [0.3, 1.6],
  },
  glsl: /* glsl */ `
  vec2 point = sprite.point;
  float neck = abs(2.0 * fract(BEADS * point.y * point.y + grain.random) - 1.0);
  float cover = max(0.0, min(1.0, 1.5 * point.y) - abs(point.x)) * mix(BEAD_ALPHA.x, BEAD_ALPHA.y, neck * neck) * clamp(6.0 * (1.0 - point.y), 0.0, 1.0);
  if (sprite.age >= 0.0) {
    float width = RING_WIDTH + grain.pixelInRadii / max(sprite.facing, 0.2);
    float behind = sqrt(sprite.age) - length(vec2(point.x, point.y / max(sprite.facing, grain.pixelInRadii)));
    vec2 rings = max(1.0 - abs(behind - vec2(0.0, RING_GAP)) / width, vec2(0.0));
    cover = dot(rings, vec2(1.0, 0.6)) * RING_ALPHA * (1.0 - sprite.age) * sqrt(RING_WIDTH / width);
    CbSprite crown = CbSprite(point * CROWN_RATE, clamp(sprite.age * CROWN_RATE, 0.01, 1.0), sprite.facing);
    cover += cbCrown(crown, CbSplashGrain(grain.random, grain.pixelInRadii * CROWN_RATE));
  }
  return vec4(color.rgb, min(1.0, color.a * cover) * transmittance.r);`,
  wgsl: /* wgsl */ `
  let point = sprite.point;
  let neck = abs(2.0 * fract(BEADS * point.y * point.y + grain.random) - 1.0);
  var cover = max(0.0, min(1.0, 1.5 * point.y) - abs(point.x)) * mix(BEAD_ALPHA.x, BEAD_ALPHA.y, neck * neck) * saturate(6.0 * (1.0 - point.y));
  if (sprite.age >= 0.0) {
    let width = RING_WIDTH + grain.pixelInRadii / max(sprite.facing, 0.2);
    let behind = sqrt(sprite.age) - length(vec2f(point.x, point.y / max(sprite.facing, grain.pixelInRadii)));
    let rings = max(1.0 - abs(behind - vec2f(0.0, RING_GAP)) / width, vec2f(0.0));
    cover = dot(rings, vec2f(1.0, 0.6)) * RING_ALPHA * (1.0 - sprite.age) * sqrt(RING_WIDTH / width);
    let crown = CbSprite(point * CROWN_RATE, clamp(sprite.age * CROWN_RATE, 0.01, 1.0), sprite.facing);
    cover += cbCrown(crown, CbSplashGrain(grain.random, grain.pixelInRadii * CROWN_RATE));
  }
  return vec4f(color.rgb, min(1.0, color.a * cover) * transmittance.r);`,
});
