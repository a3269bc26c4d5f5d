import type { IShaderChunk } from "../core/shaderChunk.js";

/**
 * Reads a shelter map, in any stage. `offset` is a point less the origin given to `ShelterReader.aim`.
 *
 * - `cbShelterDistance`: how far a drop there has yet to fall. Negative past the first surface, huge off the map.
 * - `cbShelterHit`: that surface's normal, and in `w` the same distance, exact on slopes too.
 * - `cbShelterExposure`: 0 (covered) to 1 (open) for a point on a surface, fading to 1 at the end of the map. It
 *   filters 4 by 4 samples, of which a third being open is enough: so slopes show no acne, the foot of a wall no dry
 *   line, and a pole no dry spot. Only the corners are read where they agree.
 * - `cbOutsideDryVolumes`: 0 in a dry volume, else 1.
 *
 * `frame` takes an offset to (column, row, height). Its last row holds the centre of the fade in cells, one over the
 * radius of the fade, and the height that the map's depths span.
 */
export const shelterChunk: IShaderChunk = {
  name: "shelter",
  glsl: /* glsl */ `
float cbShelterHeight(vec2 cell, mat4 frame, highp sampler2D map) {
  return (0.5 - texelFetch(map, clamp(ivec2(cell), ivec2(0), textureSize(map, 0) - 1), 0).r) * frame[3].w;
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
float cbShelterOpen(vec3 point, float right, float up, mat4 frame, highp sampler2D map) {
  return step(cbShelterHeight(point.xy + vec2(right, up), frame, map), point.z);
}
float cbShelterExposure(vec3 offset, vec3 normal, mat4 frame, highp sampler2D map) {
  vec3 lift = normal * 1.5 * length(normal.xz) + vec3(0.0, 0.5, 0.0);
  vec3 point = (frame * vec4(offset + lift / frame[0].x, 1.0)).xyz;
  float fade = smoothstep(0.75, 1.0, cbShelterReach(point.xy, frame));
  vec2 blend = fract(point.xy * 0.5 - 0.25);
  point.xy -= blend * 2.0 + 2.0;
  float open = 0.25 * (cbShelterOpen(point, 0.0, 0.0, frame, map) + cbShelterOpen(point, 6.0, 0.0, frame, map)
    + cbShelterOpen(point, 0.0, 6.0, frame, map) + cbShelterOpen(point, 6.0, 6.0, frame, map));
  if (open > 0.0 && open < 1.0) {
    vec4 rows = vec4(1.0 - blend.y, 1.0, 1.0, blend.y);
    open = 0.0;
    for (int row = 0; row < 4; row++) {
      float up = float(row) * 2.0;
      open += rows[row] * (cbShelterOpen(point, 2.0, up, frame, map) + cbShelterOpen(point, 4.0, up, frame, map)
        + mix(cbShelterOpen(point, 0.0, up, frame, map), cbShelterOpen(point, 6.0, up, frame, map), blend.x));
    }
    open = min(open / 3.0, 1.0);
  }
  return mix(open, 1.0, fade);
}
float cbOutsideDryVolumes(vec3 offset, mat4 dryX, mat4 dryY, mat4 dryZ) {
  vec4 point = vec4(offset, 1.0);
  vec4 reach = max(abs(dryX * point), max(abs(dryY * point), abs(dryZ * point)));
  return smoothstep(1.002, 1.03, min(min(reach.x, reach.y), min(reach.z, reach.w)));
}`,
  wgsl: /* wgsl */ `
fn cbShelterHeight(cell: vec2f, frame: mat4x4f, map: texture_2d<f32>) -> f32 {
  return (0.5 - textureLoad(map, clamp(vec2i(cell), vec2i(0), vec2i(textureDimensions(map)) - 1), 0).r) * frame[3].w;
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
fn cbShelterOpen(point: vec3f, right: f32, up: f32, frame: mat4x4f, map: texture_2d<f32>) -> f32 {
  return step(cbShelterHeight(point.xy + vec2f(right, up), frame, map), point.z);
}
fn cbShelterExposure(offset: vec3f, normal: vec3f, frame: mat4x4f, map: texture_2d<f32>) -> f32 {
  let lift = normal * 1.5 * length(normal.xz) + vec3f(0.0, 0.5, 0.0);
  var point = (frame * vec4f(offset + lift / frame[0].x, 1.0)).xyz;
  let fade = smoothstep(0.75, 1.0, cbShelterReach(point.xy, frame));
  let blend = fract(point.xy * 0.5 - 0.25);
  point -= vec3f(blend * 2.0 + 2.0, 0.0);
  var open = 0.25 * (cbShelterOpen(point, 0.0, 0.0, frame, map) + cbShelterOpen(point, 6.0, 0.0, frame, map)
    + cbShelterOpen(point, 0.0, 6.0, frame, map) + cbShelterOpen(point, 6.0, 6.0, frame, map));
  if (open > 0.0 && open < 1.0) {
    let rows = vec4f(1.0 - blend.y, 1.0, 1.0, blend.y);
    open = 0.0;
    for (var row = 0; row < 4; row++) {
      let up = f32(row) * 2.0;
      open += rows[row] * (cbShelterOpen(point, 2.0, up, frame, map) + cbShelterOpen(point, 4.0, up, frame, map)
        + mix(cbShelterOpen(point, 0.0, up, frame, map), cbShelterOpen(point, 6.0, up, frame, map), blend.x));
    }
    open = min(open / 3.0, 1.0);
  }
  return mix(open, 1.0, fade);
}
fn cbOutsideDryVolumes(offset: vec3f, dryX: mat4x4f, dryY: mat4x4f, dryZ: mat4x4f) -> f32 {
  let point = vec4f(offset, 1.0);
  let reach = max(abs(dryX * point), max(abs(dryY * point), abs(dryZ * point)));
  return smoothstep(1.002, 1.03, min(min(reach.x, reach.y), min(reach.z, reach.w)));
}`,
};
