import { hashChunk } from "../../render/noise/hashChunk.js";
import { definePacked } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { hullChunk } from "./hullChunk.js";

/** No shard leaves faster than this many times `speed`. */
export const TOP_SPEED = 2;

export const FlightClock = /* @__PURE__ */ definePacked("FlightClock", "Vector4", {
  seconds: "x",
  progress: "y",
  /** The last share of `progress`, over which shards shrink away. */
  fade: "z",
  seed: "w",
});

/** In world axes about the mesh's origin. */
export const Blast = /* @__PURE__ */ definePacked("Blast", "Matrix", {
  speed: "0.x",
  /** Radians a second. */
  spin: "0.y",
  hasOrigin: "0.z",
  hasFloor: "0.w",
  origin: "1.xyz",
  /** From `origin` to the nearest shard; one over the distance that the blast then has to cover; how long that takes. */
  nearest: "1.w",
  inverseWaveLength: "2.x",
  waveSeconds: "2.y",
  thickness: "2.z",
  gravity: "3.xyz",
  floorHeight: "3.w",
});

export const FLIGHT = {
  ARCS: 4n,
  FULL_TURN: 6.283185307,
  NEVER: 1e6,
  HEADING_SCATTER: 0.7,
  /** Shares of `speed` and `spin`: the least, and how much more a shard may get. */
  SLOWEST: 0.55,
  SPEED_SPREAD: 1.35,
  LEAST_SPIN: 0.4,
  SPIN_SPREAD: 1.2,
  /** The shard that is furthest from the origin loses this share of its speed. */
  FAR_LOSS: 0.5,
  /** The shares that a bounce keeps. */
  SKID: 0.55,
  LEAST_BOUNCE: 0.2,
  BOUNCE_SPREAD: 0.15,
  SPIN_KEPT: 0.4,
  SLIDE_SECONDS: 0.2,
  /** Shards do not come to rest quite level. */
  RESTING_TILT: 0.15,
  /** The first shard is gone after this share of the fade. */
  QUICKEST_FADE: 0.6,
  /** One that starts in the floor is lifted out of it within this time. */
  LIFT_SECONDS: 0.15,
};

/**
 * `cbShardPose(...)`: where a shard is, as a function of time alone. `cbShardTurn(pose, vector)` turns and shrinks a
 * vector with it.
 *
 * The flight is four arcs, each ending on the floor or never, and a short slide. From the first bounce on, the shard
 * leans over to lie flat, and it is lifted by as much as its rim would dip into the floor. A chunk does so by its
 * hull. `shardPose.ts` has to stay the same as this.
 */
export const flightChunk: IShaderChunk = {
  name: "flight",
  needs: [hashChunk, hullChunk, FlightClock, Blast],
  constants: FLIGHT,
  glsl: /* glsl */ `
// Its depth is how far it reaches from its centre along its normal. Only a chunk has a hull above 0.
// Its launch is its shares of speed, spin and delay, and whether it is aimed.
struct CbShard { vec3 start; vec3 normal; float radius; float depth; float thickness; float number; int hull; vec4 launch; };
// Each turn is an axis and an angle.
struct CbShardPose { vec3 centre; float size; vec4 tumble; vec4 lean; };
vec3 cbTurn(vec3 v, vec4 turn) {
  // Drivers promise a sine within half a turn of 0 only.
  float angle = (fract(turn.w / FULL_TURN + 0.5) - 0.5) * FULL_TURN;
  float c = cos(angle);
  return v * c + cross(turn.xyz, v) * sin(angle) + turn.xyz * dot(turn.xyz, v) * (1.0 - c);
}
vec3 cbShardTurn(CbShardPose pose, vec3 v) {
  return cbTurn(cbTurn(v, pose.tumble), pose.lean) * pose.size;
}
CbShardPose cbShardPose(CbShard shard, CbFlightClock clock, CbBlast blast) {
  vec3 scatter = cbHash(vec3(shard.number, clock.seed, 0.0)) - 0.5;
  vec3 axis = normalize(cbHash(vec3(shard.number, clock.seed, 1.0)) - 0.4999);
  vec3 random = cbHash(vec3(shard.number, clock.seed, 2.0));
  vec3 away = shard.start - blast.origin + shard.normal * shard.radius * 0.01;
  float blown = blast.hasOrigin * (1.0 - shard.launch.w);
  float far = blown * clamp((distance(shard.start, blast.origin) - blast.nearest) * blast.inverseWaveLength, 0.0, 1.0);
  float time = max(0.0, clock.seconds - (far + shard.launch.z) * blast.waveSeconds);
  vec3 heading = cbUnit((blown > 0.0 ? cbUnit(away) : shard.normal) + scatter * HEADING_SCATTER);
  vec3 velocity = heading * blast.speed * shard.launch.x * (SLOWEST + SPEED_SPREAD * random.x * random.x) * (1.0 - FAR_LOSS * far);
  float spin = blast.spin * shard.launch.y * (LEAST_SPIN + SPIN_SPREAD * random.y);
  vec3 centre = shard.start;
  // Now, and once it has come to rest.
  vec2 angle = vec2(0.0);
  float height = max(0.0, shard.start.y - blast.floorHeight - shard.depth);
  float elapsed = 0.0;
  float landing = 0.0;
  for (int arc = 0; arc < ARCS; arc++) {
    float square = velocity.y * velocity.y - 2.0 * blast.gravity.y * height;
    float impact = sqrt(max(square, 0.0));
    float span = NEVER;
    if (blast.hasFloor > 0.0 && velocity.y < 0.0 && square >= 0.0) span = 2.0 * height / (impact - velocity.y);
    else if (blast.hasFloor > 0.0 && blast.gravity.y < 0.0) span = min(NEVER, (impact + velocity.y) / -blast.gravity.y);
    float part = clamp(time - elapsed, 0.0, span);
    centre += (velocity + 0.5 * blast.gravity * part) * part;
    angle += spin * vec2(part, span);
    elapsed += span;
    if (span >= NEVER) break;
    if (arc == 0) landing = span;
    velocity = (velocity + blast.gravity * span) * SKID;
    velocity.y = impact * (LEAST_BOUNCE + BOUNCE_SPREAD * random.z);
    spin *= SPIN_KEPT;
    height = 0.0;
  }
  vec4 lean = vec4(0.0, 1.0, 0.0, 0.0);
  if (elapsed < NEVER) {
    float slide = clamp(time - elapsed, 0.0, SLIDE_SECONDS);
    slide -= slide * slide * (0.5 / SLIDE_SECONDS);
    centre += vec3(velocity.x, 0.0, velocity.z) * slide;
    angle += spin * vec2(slide, 0.5 * SLIDE_SECONDS);
    vec3 last = cbTurn(shard.normal, vec4(axis, angle.y));
    vec3 up = normalize(vec3(scatter.z * RESTING_TILT, last.y < 0.0 ? -1.0 : 1.0, scatter.x * RESTING_TILT));
    if (shard.hull > 0) {
      up = vec3(0.0, -1.0, 0.0);
      last = cbTurn(cbHullSide(shard.hull, cbTurn(up, vec4(axis, -angle.y))), vec4(axis, angle.y));
    }
    vec3 hinge = cross(last, up) + 1e-9;
    lean = vec4(cbUnit(hinge), atan(length(hinge), dot(last, up)) * smoothstep(landing, elapsed + SLIDE_SECONDS, time));
  }
  float fade = max(clock.fade * mix(QUICKEST_FADE, 1.0, random.z), 1e-6);
  float size = 1.0 - smoothstep(0.0, 1.0, (clock.progress - 1.0 + clock.fade) / fade);
  CbShardPose pose = CbShardPose(centre, 1.0, vec4(axis, angle.x), lean);
  float tilt = cbShardTurn(pose, shard.normal).y;
  float rim = shard.radius * sqrt(max(1e-4, 1.0 - tilt * tilt));
  float lying = blast.floorHeight + size * (rim + shard.depth * abs(tilt) + shard.thickness * max(tilt, 0.0));
  float sunk = lying - shard.start.y;
  if (shard.hull > 0) {
    vec3 down = vec3(0.0, -1.0, 0.0);
    lying = blast.floorHeight + size * cbHullReach(shard.hull, cbTurn(cbTurn(down, vec4(lean.xyz, -lean.w)), vec4(axis, -angle.x)));
    sunk = blast.floorHeight + cbHullReach(shard.hull, down) - shard.start.y;
  }
  float lowest = lying - max(sunk, 0.0) * (1.0 - smoothstep(0.0, LIFT_SECONDS, time));
  if (blast.hasFloor > 0.0) pose.centre.y = max(centre.y - (1.0 - size) * shard.depth, lowest);
  pose.size = size;
  return pose;
}`,
  wgsl: /* wgsl */ `
struct CbShard { start: vec3f, normal: vec3f, radius: f32, depth: f32, thickness: f32, number: f32, hull: i32, launch: vec4f }
struct CbShardPose { centre: vec3f, size: f32, tumble: vec4f, lean: vec4f }
fn cbTurn(v: vec3f, turn: vec4f) -> vec3f {
  let angle = (fract(turn.w / FULL_TURN + 0.5) - 0.5) * FULL_TURN;
  let c = cos(angle);
  return v * c + cross(turn.xyz, v) * sin(angle) + turn.xyz * dot(turn.xyz, v) * (1.0 - c);
}
fn cbShardTurn(pose: CbShardPose, v: vec3f) -> vec3f {
  return cbTurn(cbTurn(v, pose.tumble), pose.lean) * pose.size;
}
fn cbShardPose(shard: CbShard, clock: CbFlightClock, blast: CbBlast) -> CbShardPose {
  let scatter = cbHash(vec3f(shard.number, clock.seed, 0.0)) - 0.5;
  let axis = normalize(cbHash(vec3f(shard.number, clock.seed, 1.0)) - 0.4999);
  let random = cbHash(vec3f(shard.number, clock.seed, 2.0));
  let away = shard.start - blast.origin + shard.normal * shard.radius * 0.01;
  let blown = blast.hasOrigin * (1.0 - shard.launch.w);
  let far = blown * saturate((distance(shard.start, blast.origin) - blast.nearest) * blast.inverseWaveLength);
  let time = max(0.0, clock.seconds - (far + shard.launch.z) * blast.waveSeconds);
  let heading = cbUnit(select(shard.normal, cbUnit(away), blown > 0.0) + scatter * HEADING_SCATTER);
  var velocity = heading * blast.speed * shard.launch.x * (SLOWEST + SPEED_SPREAD * random.x * random.x) * (1.0 - FAR_LOSS * far);
  var spin = blast.spin * shard.launch.y * (LEAST_SPIN + SPIN_SPREAD * random.y);
  var centre = shard.start;
  var angle = vec2f(0.0);
  var height = max(0.0, shard.start.y - blast.floorHeight - shard.depth);
  var elapsed = 0.0;
  var landing = 0.0;
  for (var arc = 0; arc < ARCS; arc++) {
    let square = velocity.y * velocity.y - 2.0 * blast.gravity.y * height;
    let impact = sqrt(max(square, 0.0));
    var span = NEVER;
    if (blast.hasFloor > 0.0 && velocity.y < 0.0 && square >= 0.0) { span = 2.0 * height / (impact - velocity.y); }
    else if (blast.hasFloor > 0.0 && blast.gravity.y < 0.0) { span = min(NEVER, (impact + velocity.y) / -blast.gravity.y); }
    let part = clamp(time - elapsed, 0.0, span);
    centre += (velocity + 0.5 * blast.gravity * part) * part;
    angle += spin * vec2f(part, span);
    elapsed += span;
    if (span >= NEVER) { break; }
    if (arc == 0) { landing = span; }
    velocity = (velocity + blast.gravity * span) * SKID;
    velocity.y = impact * (LEAST_BOUNCE + BOUNCE_SPREAD * random.z);
    spin *= SPIN_KEPT;
    height = 0.0;
  }
  var lean = vec4f(0.0, 1.0, 0.0, 0.0);
  if (elapsed < NEVER) {
    var slide = clamp(time - elapsed, 0.0, SLIDE_SECONDS);
    slide -= slide * slide * (0.5 / SLIDE_SECONDS);
    centre += vec3f(velocity.x, 0.0, velocity.z) * slide;
    angle += spin * vec2f(slide, 0.5 * SLIDE_SECONDS);
    var last = cbTurn(shard.normal, vec4f(axis, angle.y));
    var up = normalize(vec3f(scatter.z * RESTING_TILT, select(1.0, -1.0, last.y < 0.0), scatter.x * RESTING_TILT));
    if (shard.hull > 0) {
      up = vec3f(0.0, -1.0, 0.0);
      last = cbTurn(cbHullSide(shard.hull, cbTurn(up, vec4f(axis, -angle.y))), vec4f(axis, angle.y));
    }
    let hinge = cross(last, up) + 1e-9;
    lean = vec4f(cbUnit(hinge), atan2(length(hinge), dot(last, up)) * smoothstep(landing, elapsed + SLIDE_SECONDS, time));
  }
  let fade = max(clock.fade * mix(QUICKEST_FADE, 1.0, random.z), 1e-6);
  let size = 1.0 - smoothstep(0.0, 1.0, (clock.progress - 1.0 + clock.fade) / fade);
  var pose = CbShardPose(centre, 1.0, vec4f(axis, angle.x), lean);
  let tilt = cbShardTurn(pose, shard.normal).y;
  let rim = shard.radius * sqrt(max(1e-4, 1.0 - tilt * tilt));
  var lying = blast.floorHeight + size * (rim + shard.depth * abs(tilt) + shard.thickness * max(tilt, 0.0));
  var sunk = lying - shard.start.y;
  if (shard.hull > 0) {
    let down = vec3f(0.0, -1.0, 0.0);
    lying = blast.floorHeight + size * cbHullReach(shard.hull, cbTurn(cbTurn(down, vec4f(lean.xyz, -lean.w)), vec4f(axis, -angle.x)));
    sunk = blast.floorHeight + cbHullReach(shard.hull, down) - shard.start.y;
  }
  let lowest = lying - max(sunk, 0.0) * (1.0 - smoothstep(0.0, LIFT_SECONDS, time));
  if (blast.hasFloor > 0.0) { pose.centre.y = max(centre.y - (1.0 - size) * shard.depth, lowest); }
  pose.size = size;
  return pose;
}`,
};
