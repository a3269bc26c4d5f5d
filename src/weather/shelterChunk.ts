import type { IShaderChunk } from "../core/shaderChunk.js";

/**
 * Reads a shelter map, in any stage. `offset` is a point less the origin given to `ShelterReader.aim`.
 *
 * - `cbShelterDistance`: how far a drop there has yet to fall. Negative past the first surface, huge off the map.
 * - `cbShelterHit`: that surface's normal, and in `w` the same distance, exact on slopes too.
 * - `cbOutsideDryVolumes`: 0 in a dry volume, else 1.
 *
 * `frame` takes an offset to (column, row, height). Its last row holds the centre of the fade in cells, one over the
 * radius of the fade, and the height that the map's depths span. What is read off the map is never used.
 */
export const shelterDepthChunk: IShaderChunk = {
  name: "shelterDepth",
  glsl: /* glsl */ `
float cbShelterHeight(vec2 cell, mat4 frame, highp sampler2D map) {
  return (0.5 - texelFetch(map, ivec2(cell), 0).r) * frame[3].w;
}
float cbShelterReach(vec2 cell, mat4 frame) {
  return length(cell - vec2(frame[0].w, frame[1].w)) * frame[2].w;
}
float cbShelterAlongFall(vec2 cell, float height, mat4 frame) {
  return cbShelterReach(cell, frame) < 1.0 ? height * length(vec3(frame[1].xy / frame[0].x, 1.0)) : frame[3].w;
}
float cbShelterDistance(vec3 offset, mat4 frame, highp sampler2D map) {
  vec3 point = (frame * vec4(offset, 1.0)).xyz;
  return cbShelterAlongFall(point.xy, point.z - cbShelterHeight(point.xy, frame, map), frame);
}
float cbShelterRise(vec2 cell, vec2 axis, float height, mat4 frame, highp sampler2D map) {
  float ahead = cbShelterHeight(cell + axis, frame, map) - height;
  float behind = height - cbShelterHeight(cell - axis, frame, map);
  float rise = abs(ahead) < abs(behind) ? ahead : behind;
  return abs(rise) * frame[0].x < 8.0 ? rise : 0.0;
}
vec4 cbShelterHit(vec3 offset, mat4 frame, highp sampler2D map) {
  vec3 point = (frame * vec4(offset, 1.0)).xyz;
  float height = cbShelterHeight(point.xy, frame, map);
  vec2 rise = vec2(
    cbShelterRise(point.xy, vec2(1.0, 0.0), height, frame, map),
    cbShelterRise(point.xy, vec2(0.0, 1.0), height, frame, map));
  vec3 normal = normalize(vec3(-rise.x * frame[0].x, 1.0 - dot(rise, frame[1].xy), -rise.y * frame[0].x));
  return vec4(normal, cbShelterAlongFall(point.xy, point.z - height - dot(rise, fract(point.xy) - 0.5), frame));
}
float cbOutsideDryVolumes(vec3 offset, mat4 dryX, mat4 dryY, mat4 dryZ) {
  vec4 point = vec4(offset, 1.0);
  vec4 reach = max(abs(dryX * point), max(abs(dryY * point), abs(dryZ * point)));
  return smoothstep(1.002, 1.03, min(min(reach.x, reach.y), min(reach.z, reach.w)));
}`,
  wgsl: /* wgsl */ `
fn cbShelterHeight(cell: vec2f, frame: mat4x4f, map: texture_2d<f32>) -> f32 {
  return (0.5 - textureLoad(map, vec2i(cell), 0).r) * frame[3].w;
}
fn cbShelterReach(cell: vec2f, frame: mat4x4f) -> f32 {
  return length(cell - vec2f(frame[0].w, frame[1].w)) * frame[2].w;
}
fn cbShelterAlongFall(cell: vec2f, height: f32, frame: mat4x4f) -> f32 {
  return select(frame[3].w, height * length(vec3f(frame[1].xy / frame[0].x, 1.0)), cbShelterReach(cell, frame) < 1.0);
}
fn cbShelterDistance(offset: vec3f, frame: mat4x4f, map: texture_2d<f32>) -> f32 {
  let point = (frame * vec4f(offset, 1.0)).xyz;
  return cbShelterAlongFall(point.xy, point.z - cbShelterHeight(point.xy, frame, map), frame);
}
fn cbShelterRise(cell: vec2f, axis: vec2f, height: f32, frame: mat4x4f, map: texture_2d<f32>) -> f32 {
  let ahead = cbShelterHeight(cell + axis, frame, map) - height;
  let behind = height - cbShelterHeight(cell - axis, frame, map);
  let rise = select(behind, ahead, abs(ahead) < abs(behind));
  return select(0.0, rise, abs(rise) * frame[0].x < 8.0);
}
fn cbShelterHit(offset: vec3f, frame: mat4x4f, map: texture_2d<f32>) -> vec4f {
  let point = (frame * vec4f(offset, 1.0)).xyz;
  let height = cbShelterHeight(point.xy, frame, map);
  let rise = vec2f(
    cbShelterRise(point.xy, vec2f(1.0, 0.0), height, frame, map),
    cbShelterRise(point.xy, vec2f(0.0, 1.0), height, frame, map));
  let normal = normalize(vec3f(-rise.x * frame[0].x, 1.0 - dot(rise, frame[1].xy), -rise.y * frame[0].x));
  return vec4f(normal, cbShelterAlongFall(point.xy, point.z - height - dot(rise, fract(point.xy) - 0.5), frame));
}
fn cbOutsideDryVolumes(offset: vec3f, dryX: mat4x4f, dryY: mat4x4f, dryZ: mat4x4f) -> f32 {
  let point = vec4f(offset, 1.0);
  let reach = max(abs(dryX * point), max(abs(dryY * point), abs(dryZ * point)));
  return smoothstep(1.002, 1.03, min(min(reach.x, reach.y), min(reach.z, reach.w)));
}`,
};

/**
 * Adds `cbShelterExposure`: 0 (covered) to 1 (open) for a point on a surface, fading to 1 at the end of the map. It
 * filters 4 by 4 cells, of which a third being open is enough: so slopes show no acne, the foot of a wall no dry line,
 * and a pole no dry spot. The first pass reads the corners, and is the only one where they agree. It runs
 * for every wet pixel, so it multiplies out only the parts of `frame` that are not zero.
 */
export const shelterChunk: IShaderChunk = {
  name: "shelter",
  needs: [shelterDepthChunk],
  glsl: /* glsl */ `
float cbShelterExposure(vec3 offset, vec3 normal, mat4 frame, highp sampler2D map) {
  vec3 lift = normal * 0.75 * length(normal.xz) + vec3(0.0, 0.25, 0.0);
  float rise = offset.y + lift.y / frame[0].x;
  vec3 point = vec3(offset.xz * frame[0].x + lift.xz + frame[1].xy * rise, rise) + frame[3].xyz;
  vec2 first = floor(point.xy - 1.5) + 0.5;
  float texel = 1.0 / float(textureSize(map, 0).x);
  vec2 blend = fract(point.xy - 1.5);
  float depth = 0.5 - point.z / frame[3].w;
  float open = 0.0;
  int passes = 1;
  int index = 0;
  do {
    vec2 inset = vec2(index & 1, index >> 1);
    vec4 cells = vec4(first + inset, first + 3.0 - inset) * texel;
    vec4 taps = step(depth, vec4(
      textureLod(map, cells.xy, 0.0).r, textureLod(map, cells.zy, 0.0).r,
      textureLod(map, cells.xw, 0.0).r, textureLod(map, cells.zw, 0.0).r));
    vec4 weights = max(vec4(1.0 - blend, blend), inset.xyxy);
    open += dot(taps, weights.xzxz * weights.yyww);
    if (taps != taps.xxxx) passes = 4;
  } while (++index < passes);
  return mix(passes > 1 ? min(open / 3.0, 1.0) : open, 1.0, smoothstep(0.75, 1.0, cbShelterReach(point.xy, frame)));
}`,
  wgsl: /* wgsl */ `
fn cbShelterExposure(offset: vec3f, normal: vec3f, frame: mat4x4f, map: texture_2d<f32>) -> f32 {
  let lift = normal * 0.75 * length(normal.xz) + vec3f(0.0, 0.25, 0.0);
  let rise = offset.y + lift.y / frame[0].x;
  let point = vec3f(offset.xz * frame[0].x + lift.xz + frame[1].xy * rise, rise) + frame[3].xyz;
  let first = vec2i(point.xy - 1.5);
  let blend = fract(point.xy - 1.5);
  let depth = 0.5 - point.z / frame[3].w;
  var open = 0.0;
  var passes = 1;
  var index = 0;
  loop {
    let inset = vec2i(index & 1, index >> 1u);
    let cells = vec4i(first + inset, first + 3 - inset);
    let taps = step(vec4f(depth), vec4f(
      textureLoad(map, cells.xy, 0).r, textureLoad(map, cells.zy, 0).r,
      textureLoad(map, cells.xw, 0).r, textureLoad(map, cells.zw, 0).r));
    let weights = max(vec4f(1.0 - blend, blend), vec4f(inset.xyxy));
    open += dot(taps, weights.xzxz * weights.yyww);
    if (any(taps != taps.xxxx)) { passes = 4; }
    index++;
    if (index >= passes) { break; }
  }
  return mix(select(open, min(open / 3.0, 1.0), passes > 1), 1.0, smoothstep(0.75, 1.0, cbShelterReach(point.xy, frame)));
}`,
};
