import { definePacked } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";

/** Takes an offset from the reader's origin to a map's column, row and height. */
export const ShelterFrame = /* @__PURE__ */ definePacked("ShelterFrame", "Matrix", {
  cellsPerUnit: "0.x",
  /** The cells by which a point's column and row move for each unit of its height. */
  shear: "1.xy",
  /** The column, row and height of the origin. */
  origin: "3.xyz",
  /** The map fades out towards a circle about this cell. */
  fadeColumn: "0.w",
  fadeRow: "1.w",
  inverseFadeRadius: "2.w",
  /** The height that the map's depths span. */
  depthRange: "3.w",
});

/**
 * Reads a shelter map, in any stage. `offset` is a point less the origin given to `ShelterReader.prepare`. What is read
 * off the map is never used. The texture wraps around, so cells are read through `cbShelterHeight`.
 *
 * - `cbShelterDistance`: how far a drop there has yet to fall. Negative past the first surface, huge off the map.
 * - `cbShelterHit`: that surface's normal, and the same distance, exact on slopes too.
 * - `cbOutsideDryVolumes`: 0 in a dry volume, else 1. Each matrix gives one coordinate in all four boxes.
 */
export const shelterDepthChunk: IShaderChunk = {
  name: "shelterDepth",
  needs: [ShelterFrame],
  constants: {
    /** A step of more cells than this between neighbours is an edge, not a slope. */
    STEEPEST_RISE_CELLS: 8,
    /** A box spans -1 to 1. Its own faces are inside it. */
    DRY_EDGE_START: 1.002,
    DRY_EDGE_END: 1.02,
  },
  glsl: /* glsl */ `
struct CbShelterHit { vec3 normal; float clearance; };
vec3 cbShelterPoint(vec3 offset, CbShelterFrame frame) {
  return vec3(offset.xz * frame.cellsPerUnit + frame.shear * offset.y, offset.y) + frame.origin;
}
float cbShelterHeight(vec2 cell, CbShelterFrame frame, highp sampler2D map) {
  return (0.5 - texelFetch(map, ivec2(cell) & (textureSize(map, 0) - 1), 0).r) * frame.depthRange;
}
// 0 in the middle of the map, and 1 where it ends.
float cbShelterReach(vec2 cell, CbShelterFrame frame) {
  return length(cell - vec2(frame.fadeColumn, frame.fadeRow)) * frame.inverseFadeRadius;
}
float cbShelterAlongFall(vec2 cell, float height, CbShelterFrame frame) {
  float slant = length(vec3(frame.shear / frame.cellsPerUnit, 1.0));
  return cbShelterReach(cell, frame) < 1.0 ? height * slant : frame.depthRange;
}
float cbShelterDistance(vec3 offset, CbShelterFrame frame, highp sampler2D map) {
  vec3 point = cbShelterPoint(offset, frame);
  return cbShelterAlongFall(point.xy, point.z - cbShelterHeight(point.xy, frame, map), frame);
}
// The gentler of the two sides, so that a cell beside an edge keeps its own slope.
float cbShelterRise(vec2 cell, vec2 axis, float height, CbShelterFrame frame, highp sampler2D map) {
  float ahead = cbShelterHeight(cell + axis, frame, map) - height;
  float behind = height - cbShelterHeight(cell - axis, frame, map);
  float rise = abs(ahead) < abs(behind) ? ahead : behind;
  return abs(rise) * frame.cellsPerUnit < STEEPEST_RISE_CELLS ? rise : 0.0;
}
CbShelterHit cbShelterHit(vec3 offset, CbShelterFrame frame, highp sampler2D map) {
  vec3 point = cbShelterPoint(offset, frame);
  float height = cbShelterHeight(point.xy, frame, map);
  vec2 rise = vec2(
    cbShelterRise(point.xy, vec2(1.0, 0.0), height, frame, map),
    cbShelterRise(point.xy, vec2(0.0, 1.0), height, frame, map));
  vec3 normal = normalize(vec3(-rise.x * frame.cellsPerUnit, 1.0 - dot(rise, frame.shear), -rise.y * frame.cellsPerUnit));
  float above = point.z - height - dot(rise, fract(point.xy) - 0.5);
  return CbShelterHit(normal, cbShelterAlongFall(point.xy, above, frame));
}
float cbOutsideDryVolumes(vec3 offset, mat4 dryX, mat4 dryY, mat4 dryZ) {
#ifdef CB_NO_DRY_VOLUMES
  return 1.0;
#else
  vec4 point = vec4(offset, 1.0);
  vec4 reach = max(abs(dryX * point), max(abs(dryY * point), abs(dryZ * point)));
  return smoothstep(DRY_EDGE_START, DRY_EDGE_END, min(min(reach.x, reach.y), min(reach.z, reach.w)));
#endif
}`,
  wgsl: /* wgsl */ `
struct CbShelterHit { normal: vec3f, clearance: f32 }
fn cbShelterPoint(offset: vec3f, frame: CbShelterFrame) -> vec3f {
  return vec3f(offset.xz * frame.cellsPerUnit + frame.shear * offset.y, offset.y) + frame.origin;
}
fn cbShelterHeight(cell: vec2f, frame: CbShelterFrame, map: texture_2d<f32>) -> f32 {
  return (0.5 - textureLoad(map, vec2i(cell) & (vec2i(textureDimensions(map)) - 1), 0).r) * frame.depthRange;
}
fn cbShelterReach(cell: vec2f, frame: CbShelterFrame) -> f32 {
  return length(cell - vec2f(frame.fadeColumn, frame.fadeRow)) * frame.inverseFadeRadius;
}
fn cbShelterAlongFall(cell: vec2f, height: f32, frame: CbShelterFrame) -> f32 {
  let slant = length(vec3f(frame.shear / frame.cellsPerUnit, 1.0));
  return select(frame.depthRange, height * slant, cbShelterReach(cell, frame) < 1.0);
}
fn cbShelterDistance(offset: vec3f, frame: CbShelterFrame, map: texture_2d<f32>) -> f32 {
  let point = cbShelterPoint(offset, frame);
  return cbShelterAlongFall(point.xy, point.z - cbShelterHeight(point.xy, frame, map), frame);
}
fn cbShelterRise(cell: vec2f, axis: vec2f, height: f32, frame: CbShelterFrame, map: texture_2d<f32>) -> f32 {
  let ahead = cbShelterHeight(cell + axis, frame, map) - height;
  let behind = height - cbShelterHeight(cell - axis, frame, map);
  let rise = select(behind, ahead, abs(ahead) < abs(behind));
  return select(0.0, rise, abs(rise) * frame.cellsPerUnit < STEEPEST_RISE_CELLS);
}
fn cbShelterHit(offset: vec3f, frame: CbShelterFrame, map: texture_2d<f32>) -> CbShelterHit {
  let point = cbShelterPoint(offset, frame);
  let height = cbShelterHeight(point.xy, frame, map);
  let rise = vec2f(
    cbShelterRise(point.xy, vec2f(1.0, 0.0), height, frame, map),
    cbShelterRise(point.xy, vec2f(0.0, 1.0), height, frame, map));
  let normal = normalize(vec3f(-rise.x * frame.cellsPerUnit, 1.0 - dot(rise, frame.shear), -rise.y * frame.cellsPerUnit));
  let above = point.z - height - dot(rise, fract(point.xy) - 0.5);
  return CbShelterHit(normal, cbShelterAlongFall(point.xy, above, frame));
}
fn cbOutsideDryVolumes(offset: vec3f, dryX: mat4x4f, dryY: mat4x4f, dryZ: mat4x4f) -> f32 {
#ifdef CB_NO_DRY_VOLUMES
  return 1.0;
#else
  let point = vec4f(offset, 1.0);
  let reach = max(abs(dryX * point), max(abs(dryY * point), abs(dryZ * point)));
  return smoothstep(DRY_EDGE_START, DRY_EDGE_END, min(min(reach.x, reach.y), min(reach.z, reach.w)));
#endif
}`,
};

/** The share of the way to a map's end from which its shelter fades out. */
export const FADE_START = 0.65;

/**
 * Adds `cbShelterExposure`: 0 (covered) to 1 (open) for a point on a surface, fading to 1 at the end of the map. It
 * filters 4 by 4 cells, of which a third being open is enough: so slopes show no acne, the foot of a wall no dry line,
 * and a pole no dry spot.
 */
export const shelterChunk: IShaderChunk = {
  name: "shelter",
  needs: [shelterDepthChunk],
  constants: {
    /** How far the point is moved off its surface, along the normal of a wall and upwards. */
    WALL_BIAS_CELLS: 0.75,
    UP_BIAS_CELLS: 0.25,
    /** Of the filter's total weight of 9. */
    OPEN_WEIGHT: 3,
    FADE_START,
  },
  glsl: /* glsl */ `
float cbShelterExposure(vec3 offset, vec3 normal, CbShelterFrame frame, highp sampler2D map) {
  vec3 lift = normal * WALL_BIAS_CELLS * length(normal.xz) + vec3(0.0, UP_BIAS_CELLS, 0.0);
  vec3 point = cbShelterPoint(offset + lift / frame.cellsPerUnit, frame);
  vec2 first = floor(point.xy - 1.5) + 0.5;
  float texel = 1.0 / float(textureSize(map, 0).x);
  vec2 blend = fract(point.xy - 1.5);
  float depth = 0.5 - point.z / frame.depthRange;
  float open = 0.0;
  // The first round reads the corners, and is the only one where they agree.
  int rounds = 1;
  int index = 0;
  do {
    vec2 inset = vec2(index & 1, index >> 1);
    vec4 cells = vec4(first + inset, first + 3.0 - inset) * texel;
    vec4 taps = step(depth, vec4(
      textureLod(map, cells.xy, 0.0).r, textureLod(map, cells.zy, 0.0).r,
      textureLod(map, cells.xw, 0.0).r, textureLod(map, cells.zw, 0.0).r));
    vec4 weights = max(vec4(1.0 - blend, blend), inset.xyxy);
    open += dot(taps, weights.xzxz * weights.yyww);
    if (taps != taps.xxxx) rounds = 4;
  } while (++index < rounds);
  float exposure = rounds > 1 ? min(open / OPEN_WEIGHT, 1.0) : open;
  return mix(exposure, 1.0, smoothstep(FADE_START, 1.0, cbShelterReach(point.xy, frame)));
}`,
  wgsl: /* wgsl */ `
fn cbShelterExposure(offset: vec3f, normal: vec3f, frame: CbShelterFrame, map: texture_2d<f32>) -> f32 {
  let lift = normal * WALL_BIAS_CELLS * length(normal.xz) + vec3f(0.0, UP_BIAS_CELLS, 0.0);
  let point = cbShelterPoint(offset + lift / frame.cellsPerUnit, frame);
  let first = vec2i(point.xy - 1.5);
  let blend = fract(point.xy - 1.5);
  let depth = 0.5 - point.z / frame.depthRange;
  var open = 0.0;
  var rounds = 1;
  var index = 0;
  loop {
    let inset = vec2i(index & 1, index >> 1u);
    let cells = vec4i(first + inset, first + 3 - inset) & vec4i(i32(textureDimensions(map).x) - 1);
    let taps = step(vec4f(depth), vec4f(
      textureLoad(map, cells.xy, 0).r, textureLoad(map, cells.zy, 0).r,
      textureLoad(map, cells.xw, 0).r, textureLoad(map, cells.zw, 0).r));
    let weights = max(vec4f(1.0 - blend, blend), vec4f(inset.xyxy));
    open += dot(taps, weights.xzxz * weights.yyww);
    if (any(taps != taps.xxxx)) { rounds = 4; }
    index++;
    if (index >= rounds) { break; }
  }
  let exposure = select(open, min(open / OPEN_WEIGHT, 1.0), rounds > 1);
  return mix(exposure, 1.0, smoothstep(FADE_START, 1.0, cbShelterReach(point.xy, frame)));
}`,
};
