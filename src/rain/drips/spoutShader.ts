import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { shelterDepthChunk, ShelterFrame } from "../../weather/shelter/shelterChunk.js";

/** Lines of the shelter map that are searched for edges: how many each way, and how many cells apart. */
export const LINES = 80;
export const LINE_CELLS = 3;
/** Each line is followed out from the middle both ways, along X and along Z, for its nearest few edges. */
export const WAYS = 4;
export const EDGES_PER_WAY = 2;

/**
 * Finds the spouts: the spots from which a roof's water falls. A texel is one edge on one line, as its place in cells from
 * the frame's origin, and in `w` its fall in whole quarter cells plus its share of the water, which is under 1. Its sign is
 * the way off the roof, along the line. 0 is none.
 *
 * The map is sheared by the wind, so a spout is moved along its edge to a lattice that is fixed in the world. `first` is
 * the origin's place in that lattice.
 */
export const spoutShader: IShaderChunk = {
  name: "spouts",
  needs: [shelterDepthChunk],
  uniforms: { frame: ShelterFrame, first: "Vector2" },
  samplers: { shelter: "data" },
  constants: {
    LINES,
    LINE_CELLS,
    WAYS,
    REACH_CELLS: (LINES * LINE_CELLS) / 2,
    /** All in cells: the step down that makes an edge, the steepest roof, and the least and the longest fall. */
    EDGE_STEP: 3.2,
    STEEPEST_ROOF: 2.4,
    FALL_LIMITS: [4, 200],
    /** How far round an edge the roof is looked for. */
    PROBE_CELLS: 2.6,
    /** The tilt at which a roof sheds water one way only, and how squarely that must meet the edge. */
    PITCHED: [0.13, 0.2],
    SQUARELY: [0.35, 0.75],
    FLAT_SHARE: 1,
    /** A twig's share of what an eave sheds. */
    THIN_SHARE: 0.35,
  },
  glsl: /* glsl */ `
varying vec2 vUV;
float cbTop(vec2 cell) {
  return (cbShelterHeight(cell, frame, shelter) - frame.origin.z) * frame.cellsPerUnit;
}
vec2 cbLean(float height) {
  return frame.origin.xy + frame.shear * height / frame.cellsPerUnit;
}
// The last high cell at the edge of that number, and in z the way down from it: 1 onward, -1 back, 0 if there is none.
vec3 cbEdge(vec2 start, vec2 way, float steps, float number) {
  vec4 heights = vec4(0.0, cbTop(start - way), cbTop(start), cbTop(start + way));
  float left = number;
  for (float taken = 0.0; taken < steps; taken++) {
    heights = vec4(heights.yzw, cbTop(start + way * (taken + 2.0)));
    vec3 falls = heights.xyz - heights.yzw;
    float down = sign(falls.y);
    if (abs(falls.y) < EDGE_STEP || down * (down > 0.0 ? falls.x : falls.z) > STEEPEST_ROOF) continue;
    if (--left < 0.0) return vec3(start + way * (taken + 0.5 - 0.5 * down), down);
  }
  return vec3(0.0);
}
vec4 cbSpout(vec2 texel) {
  float turn = mod(texel.y, WAYS);
  vec2 side = turn < 2.0 ? vec2(0.0, 1.0) : vec2(1.0, 0.0);
  vec2 way = side.yx * (mod(turn, 2.0) * 2.0 - 1.0);
  vec2 middle = frame.origin.xy;
  vec2 start = floor(middle / LINE_CELLS) * LINE_CELLS + side * (texel.x - 0.5 * LINES) * LINE_CELLS + 0.5;
  vec3 edge = cbEdge(start, way, REACH_CELLS, floor(texel.y / WAYS));
  if (edge.z == 0.0) return vec4(0.0);

  float along = dot(edge.xy - cbLean(cbTop(edge.xy)), side);
  float lane = floor(along / LINE_CELLS);
  float fixedAlong = (lane + 0.15 + 0.7 * fract(0.618034 * mod(lane + dot(first, side), 1024.0))) * LINE_CELLS;
  vec2 outward = way * edge.z;
  edge = cbEdge(edge.xy + side * floor(fixedAlong - along + 0.5) - 3.0 * outward, outward, 7.0, 0.0);
  if (edge.z <= 0.0) return vec4(0.0);
  float top = cbTop(edge.xy);
  vec2 place = mix(edge.xy + 0.7 * outward - cbLean(top), vec2(fixedAlong), side);

  vec2 away = vec2(0.0);
  float roof = 0.0;
  for (float probe = 0.0; probe < 8.0; probe++) {
    vec2 around = vec2(cos(0.7854 * probe), sin(0.7854 * probe));
    float low = step(cbTop(edge.xy + around * PROBE_CELLS), top - EDGE_STEP);
    away += around * low;
    roof += 0.25 * (1.0 - low);
  }
  vec2 downhill = cbShelterHit(vec3(edge.xy - cbLean(top), top).xzy / frame.cellsPerUnit, frame, shelter).normal.xz;
  float squarely = smoothstep(SQUARELY.x, SQUARELY.y, dot(downhill, away) / (length(downhill) * length(away) + 1e-6));
  float share = mix(THIN_SHARE, mix(FLAT_SHARE, squarely, smoothstep(PITCHED.x, PITCHED.y, length(downhill))), min(roof * roof, 1.0));
  share *= clamp(4.0 - 4.0 * length(edge.xy - middle) / REACH_CELLS, 0.0, 0.99) * step(cbShelterReach(edge.xy, frame), 0.97);

  // Down the wall that slanting rain shows under an eave. In the lee the floor is hidden, and taken to be level.
  float floorHeight = cbTop(edge.xy + outward);
  for (float again = 0.0; again < 12.0; again++) floorHeight = min(floorHeight, cbTop(place + cbLean(floorHeight)));
  float fall = min(top - floorHeight, FALL_LIMITS.y);
  return vec4(place.x, top, place.y, step(FALL_LIMITS.x, fall) * (floor(4.0 * fall) + share) * (outward.x + outward.y));
}
void main() {
  gl_FragColor = cbSpout(floor(gl_FragCoord.xy));
}`,
  wgsl: /* wgsl */ `
varying vUV: vec2f;
fn cbTop(cell: vec2f) -> f32 {
  return (cbShelterHeight(cell, frame, shelter) - frame.origin.z) * frame.cellsPerUnit;
}
fn cbLean(height: f32) -> vec2f {
  return frame.origin.xy + frame.shear * height / frame.cellsPerUnit;
}
fn cbEdge(start: vec2f, way: vec2f, steps: f32, number: f32) -> vec3f {
  var heights = vec4f(0.0, cbTop(start - way), cbTop(start), cbTop(start + way));
  var left = number;
  for (var taken = 0.0; taken < steps; taken += 1) {
    heights = vec4f(heights.yzw, cbTop(start + way * (taken + 2.0)));
    let falls = heights.xyz - heights.yzw;
    let down = sign(falls.y);
    if (abs(falls.y) < EDGE_STEP || down * select(falls.z, falls.x, down > 0.0) > STEEPEST_ROOF) { continue; }
    left -= 1;
    if (left < 0.0) { return vec3f(start + way * (taken + 0.5 - 0.5 * down), down); }
  }
  return vec3f(0.0);
}
fn cbSpout(texel: vec2f) -> vec4f {
  let turn = texel.y % WAYS;
  let side = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), turn < 2.0);
  let way = side.yx * (turn % 2.0 * 2.0 - 1.0);
  let middle = frame.origin.xy;
  let start = floor(middle / LINE_CELLS) * LINE_CELLS + side * (texel.x - 0.5 * LINES) * LINE_CELLS + 0.5;
  var edge = cbEdge(start, way, REACH_CELLS, floor(texel.y / WAYS));
  if (edge.z == 0.0) { return vec4f(0.0); }

  let along = dot(edge.xy - cbLean(cbTop(edge.xy)), side);
  let lane = floor(along / LINE_CELLS);
  let fixedAlong = (lane + 0.15 + 0.7 * fract(0.618034 * fract((lane + dot(first, side)) / 1024.0) * 1024.0)) * LINE_CELLS;
  let outward = way * edge.z;
  edge = cbEdge(edge.xy + side * floor(fixedAlong - along + 0.5) - 3.0 * outward, outward, 7.0, 0.0);
  if (edge.z <= 0.0) { return vec4f(0.0); }
  let top = cbTop(edge.xy);
  let place = mix(edge.xy + 0.7 * outward - cbLean(top), vec2f(fixedAlong), side);

  var away = vec2f(0.0);
  var roof = 0.0;
  for (var probe = 0.0; probe < 8.0; probe += 1) {
    let around = vec2f(cos(0.7854 * probe), sin(0.7854 * probe));
    let low = step(cbTop(edge.xy + around * PROBE_CELLS), top - EDGE_STEP);
    away += around * low;
    roof += 0.25 * (1.0 - low);
  }
  let downhill = cbShelterHit(vec3f(edge.xy - cbLean(top), top).xzy / frame.cellsPerUnit, frame, shelter).normal.xz;
  let squarely = smoothstep(SQUARELY.x, SQUARELY.y, dot(downhill, away) / (length(downhill) * length(away) + 1e-6));
  var share = mix(THIN_SHARE, mix(FLAT_SHARE, squarely, smoothstep(PITCHED.x, PITCHED.y, length(downhill))), min(roof * roof, 1.0));
  share *= clamp(4.0 - 4.0 * length(edge.xy - middle) / REACH_CELLS, 0.0, 0.99) * step(cbShelterReach(edge.xy, frame), 0.97);

  var floorHeight = cbTop(edge.xy + outward);
  for (var again = 0.0; again < 12.0; again += 1) { floorHeight = min(floorHeight, cbTop(place + cbLean(floorHeight))); }
  let fall = min(top - floorHeight, FALL_LIMITS.y);
  return vec4f(place.x, top, place.y, step(FALL_LIMITS.x, fall) * (floor(4.0 * fall) + share) * (outward.x + outward.y));
}
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  fragmentOutputs.color = cbSpout(floor(fragmentInputs.position.xy));
}`,
};
