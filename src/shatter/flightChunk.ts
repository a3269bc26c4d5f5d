import { hashChunk } from "../core/hashChunk.js";
import type { IShaderChunk } from "../core/shaderChunk.js";

/** No shard leaves faster than this many times `speed`. */
export const TOP_SPEED = 2;

/**
 * `cbShardPose(...)`: where a shard is, as a function of time alone, in world axes about the mesh's origin.
 * `cbShardTurn(pose, vector)` turns and shrinks a vector with it.
 *
 * - `shape`: radius, depth along the normal, thickness, and the shard's number.
 * - `clock`: seconds, progress, the share over which shards fade, and the seed.
 * - `launch`: speed, spin in radians a second, 1 with a point of impact, and 1 with a floor.
 * - `impact`: that point, and the distance to the nearest shard. `wave`: 1 / the distance that the blast then has to
 *   cover, and the seconds that it takes.
 * - `fall`: gravity, and the floor's height.
 *
 * The flight is four arcs, each ending on the floor or never, and a short slide. From the first bounce on, the shard
 * leans over to lie flat, and it is lifted by as much as its rim would dip into the floor.
 */
export const flightChunk: IShaderChunk = {
  name: "flight",
  needs: [hashChunk],
  glsl: /* glsl */ `
struct cbShard { vec3 centre; float size; vec4 tumble; vec4 lean; };
vec3 cbTurn(vec3 v, vec4 turn) {
  float c = cos(turn.w);
  return v * c + cross(turn.xyz, v) * sin(turn.w) + turn.xyz * dot(turn.xyz, v) * (1.0 - c);
}
vec3 cbShardTurn(cbShard pose, vec3 v) {
  return cbTurn(cbTurn(v, pose.tumble), pose.lean) * pose.size;
}
cbShard cbShardPose(vec3 start, vec3 normal, vec4 shape, vec4 clock, vec4 launch, vec4 impact, vec2 wave, vec4 fall) {
  vec3 scatter = cbHash(vec3(shape.w, clock.w, 0.0)) - 0.5;
  vec3 axis = normalize(cbHash(vec3(shape.w, clock.w, 1.0)) - 0.4999);
  vec3 luck = cbHash(vec3(shape.w, clock.w, 2.0));
  vec3 away = start - impact.xyz + normal * shape.x * 0.01;
  float far = launch.z * clamp((distance(start, impact.xyz) - impact.w) * wave.x, 0.0, 1.0);
  float time = max(0.0, clock.x - far * wave.y);
  vec3 heading = normalize((launch.z > 0.0 ? normalize(away) : normal) + scatter * 0.7);
  vec3 velocity = heading * launch.x * (0.55 + 1.35 * luck.x * luck.x) * (1.0 - 0.5 * far);
  float spin = launch.y * (0.4 + 1.2 * luck.y);
  vec3 centre = start;
  vec2 angle = vec2(0.0);
  float height = max(0.0, start.y - fall.w - shape.y);
  float elapsed = 0.0;
  float landing = 0.0;
  for (int arc = 0; arc < 4; arc++) {
    float square = velocity.y * velocity.y - 2.0 * fall.y * height;
    float blow = sqrt(max(square, 0.0));
    float span = 1e6;
    if (launch.w > 0.0 && velocity.y < 0.0 && square >= 0.0) span = 2.0 * height / (blow - velocity.y);
    else if (launch.w > 0.0 && fall.y < 0.0) span = min(1e6, (blow + velocity.y) / -fall.y);
    float part = clamp(time - elapsed, 0.0, span);
    centre += (velocity + 0.5 * fall.xyz * part) * part;
    angle += spin * vec2(part, span);
    elapsed += span;
    if (span >= 1e6) break;
    if (arc == 0) landing = span;
    velocity = (velocity + fall.xyz * span) * 0.55;
    velocity.y = blow * (0.2 + 0.15 * luck.z);
    spin *= 0.4;
    height = 0.0;
  }
  vec4 lean = vec4(0.0, 1.0, 0.0, 0.0);
  if (elapsed < 1e6) {
    float slide = clamp(time - elapsed, 0.0, 0.2);
    slide -= slide * slide * 2.5;
    centre.xz += velocity.xz * slide;
    angle += spin * vec2(slide, 0.1);
    vec3 last = cbTurn(normal, vec4(axis, angle.y));
    vec3 up = normalize(vec3(scatter.z * 0.15, last.y < 0.0 ? -1.0 : 1.0, scatter.x * 0.15));
    vec3 hinge = cross(last, up) + 1e-9;
    lean = vec4(normalize(hinge), atan(length(hinge), dot(last, up)) * smoothstep(landing, elapsed + 0.2, time));
  }
  float share = max(clock.z * (0.6 + 0.4 * luck.z), 1e-6);
  float size = 1.0 - smoothstep(0.0, 1.0, (clock.y - 1.0 + clock.z) / share);
  cbShard pose = cbShard(centre, 1.0, vec4(axis, angle.x), lean);
  float tilt = cbShardTurn(pose, normal).y;
  float reach = size * (shape.x * sqrt(max(1e-4, 1.0 - tilt * tilt)) + shape.y * abs(tilt) + shape.z * max(tilt, 0.0));
  float lowest = mix(min(start.y, fall.w + reach), fall.w + reach, smoothstep(0.0, 0.15, time));
  if (launch.w > 0.0) pose.centre.y = max(centre.y - (1.0 - size) * shape.y, lowest);
  pose.size = size;
  return pose;
}`,
  wgsl: /* wgsl */ `
struct cbShard { centre: vec3f, size: f32, tumble: vec4f, lean: vec4f }
fn cbTurn(v: vec3f, turn: vec4f) -> vec3f {
  let c = cos(turn.w);
  return v * c + cross(turn.xyz, v) * sin(turn.w) + turn.xyz * dot(turn.xyz, v) * (1.0 - c);
}
fn cbShardTurn(pose: cbShard, v: vec3f) -> vec3f {
  return cbTurn(cbTurn(v, pose.tumble), pose.lean) * pose.size;
}
fn cbShardPose(start: vec3f, normal: vec3f, shape: vec4f, clock: vec4f, launch: vec4f, impact: vec4f, wave: vec2f, fall: vec4f) -> cbShard {
  let scatter = cbHash(vec3f(shape.w, clock.w, 0.0)) - 0.5;
  let axis = normalize(cbHash(vec3f(shape.w, clock.w, 1.0)) - 0.4999);
  let luck = cbHash(vec3f(shape.w, clock.w, 2.0));
  let away = start - impact.xyz + normal * shape.x * 0.01;
  let far = launch.z * clamp((distance(start, impact.xyz) - impact.w) * wave.x, 0.0, 1.0);
  let time = max(0.0, clock.x - far * wave.y);
  let heading = normalize(select(normal, normalize(away), launch.z > 0.0) + scatter * 0.7);
  var velocity = heading * launch.x * (0.55 + 1.35 * luck.x * luck.x) * (1.0 - 0.5 * far);
  var spin = launch.y * (0.4 + 1.2 * luck.y);
  var centre = start;
  var angle = vec2f(0.0);
  var height = max(0.0, start.y - fall.w - shape.y);
  var elapsed = 0.0;
  var landing = 0.0;
  for (var arc = 0; arc < 4; arc++) {
    let square = velocity.y * velocity.y - 2.0 * fall.y * height;
    let blow = sqrt(max(square, 0.0));
    var span = 1e6;
    if (launch.w > 0.0 && velocity.y < 0.0 && square >= 0.0) { span = 2.0 * height / (blow - velocity.y); }
    else if (launch.w > 0.0 && fall.y < 0.0) { span = min(1e6, (blow + velocity.y) / -fall.y); }
    let part = clamp(time - elapsed, 0.0, span);
    centre += (velocity + 0.5 * fall.xyz * part) * part;
    angle += spin * vec2f(part, span);
    elapsed += span;
    if (span >= 1e6) { break; }
    if (arc == 0) { landing = span; }
    velocity = (velocity + fall.xyz * span) * 0.55;
    velocity.y = blow * (0.2 + 0.15 * luck.z);
    spin *= 0.4;
    height = 0.0;
  }
  var lean = vec4f(0.0, 1.0, 0.0, 0.0);
  if (elapsed < 1e6) {
    var slide = clamp(time - elapsed, 0.0, 0.2);
    slide -= slide * slide * 2.5;
    centre += vec3f(velocity.x, 0.0, velocity.z) * slide;
    angle += spin * vec2f(slide, 0.1);
    let last = cbTurn(normal, vec4f(axis, angle.y));
    let up = normalize(vec3f(scatter.z * 0.15, select(1.0, -1.0, last.y < 0.0), scatter.x * 0.15));
    let hinge = cross(last, up) + 1e-9;
    lean = vec4f(normalize(hinge), atan2(length(hinge), dot(last, up)) * smoothstep(landing, elapsed + 0.2, time));
  }
  let share = max(clock.z * (0.6 + 0.4 * luck.z), 1e-6);
  let size = 1.0 - smoothstep(0.0, 1.0, (clock.y - 1.0 + clock.z) / share);
  var pose = cbShard(centre, 1.0, vec4f(axis, angle.x), lean);
  let tilt = cbShardTurn(pose, normal).y;
  let reach = size * (shape.x * sqrt(max(1e-4, 1.0 - tilt * tilt)) + shape.y * abs(tilt) + shape.z * max(tilt, 0.0));
  let lowest = mix(min(start.y, fall.w + reach), fall.w + reach, smoothstep(0.0, 0.15, time));
  if (launch.w > 0.0) { pose.centre.y = max(centre.y - (1.0 - size) * shape.y, lowest); }
  pose.size = size;
  return pose;
}`,
};
