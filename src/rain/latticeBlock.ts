import { defineBlock } from "../core/functionBlock.js";
import { hashChunk } from "../core/hashChunk.js";

// Three vertices make a drop. Drops are numbered by rank (the rate decides how many ranks show), then by tier, then by
// their cell in the pyramid of latticeWindow.ts. Each upright line of cells has one size of drop and its own phase.
// Out come the drop's place in metres from the eye, its class as a mask, and `traits`: two random numbers, the corner
// of its triangle, and whether it is of the near tier. `presence` is its share of the rate, and its tier's reach.

/** Finds the drop that a vertex belongs to. */
export const RainLatticeBlock = /* @__PURE__ */ defineBlock({
  className: "RainLatticeBlock",
  stage: "Vertex",
  call: "cbRainLattice",
  inputs: {
    slot: "Float",
    ranks: "Float",
    turn: "Matrix",
    farWindow: "Matrix",
    farFallen: "Vector4",
    nearWindow: "Matrix",
    nearFallen: "Vector4",
  },
  outputs: { place: "Vector3", size: "Vector4", traits: "Vector4", presence: "Vector2" },
  chunk: {
    name: "rainLattice",
    needs: [hashChunk],
    glsl: /* glsl */ `
struct cbRainLatticeResult { vec3 place; vec4 size; vec4 traits; vec2 presence; };
vec2 cbTurnCells(vec2 cell, float sine, float halfTangent) {
  float x = cell.x - floor(halfTangent * cell.y + 0.5);
  float y = cell.y + floor(sine * x + 0.5);
  return vec2(x - floor(halfTangent * y + 0.5), y);
}
cbRainLatticeResult cbRainLattice(float slot, float ranks, mat4 turn, mat4 farWindow, vec4 farFallen, mat4 nearWindow, vec4 nearFallen) {
  float drop = floor((slot + 0.5) / 3.0);
  float perRank = farWindow[1].z + nearWindow[1].z;
  float rank = floor((drop + 0.5) / perRank);
  float number = drop - rank * perRank;
  bool fine = number >= farWindow[1].z;
  number -= fine ? farWindow[1].z : 0.0;
  vec4 pyramid = fine ? nearWindow[0] : farWindow[0];
  vec4 middle = fine ? nearWindow[1] : farWindow[1];
  vec4 eye = fine ? nearWindow[2] : farWindow[2];
  vec4 name = fine ? nearWindow[3] : farWindow[3];

  float apex = pyramid.y;
  float layer = floor(pow((number + 0.5) / pyramid.x + apex * apex * apex, 1.0 / 3.0) - apex);
  float depth = apex + layer;
  float inLayer = number - floor(pyramid.x * layer * (3.0 * apex * depth + layer * layer) + 0.5);
  float width = max(1.0, floor(pyramid.z * layer + pyramid.w + 0.5));
  float height = pyramid.x * (3.0 * depth * (depth + 1.0) + 1.0) / width;
  float row = floor((inLayer + 0.5) / width);
  vec3 cell = vec3(vec2(inLayer - row * width, row) + ceil(middle.xy - 0.5 * vec2(width, height)), layer);
  cell.xy = cbTurnCells(cell.xy, turn[0].w, turn[3].x);
  cell.yz = cbTurnCells(cell.yz, turn[1].w, turn[3].y);
  cell.zx = cbTurnCells(cell.zx, turn[2].w, turn[3].z);
  cell = turn[0].xyz * cell.x + turn[1].xyz * cell.y + turn[2].xyz * cell.z;

  vec3 line = cbHash(vec3(fract((name.xz + cell.xz) / 1024.0) * 1024.0, name.w + rank));
  vec4 size = vec4(equal(vec4(floor(line.x * 4.0)), vec4(0.0, 1.0, 2.0, 3.0)));
  float fallen = dot(size, fine ? nearFallen : farFallen) + line.y;
  float passed = floor(fallen + 0.5);
  vec3 jitter = cbHash(vec3(line.z * 16777216.0, fract((name.y + cell.y + passed) / 1024.0) * 1024.0, 0.0));
  vec3 luck = fract(jitter * 251.0);
  cell.y -= fallen - passed;
  return cbRainLatticeResult(
    (cell + jitter - 0.5 - eye.xyz) * eye.w,
    size,
    vec4(luck.xy, slot - 3.0 * drop, float(fine)),
    vec2(clamp(((ranks - rank) * 1.1 - luck.z) * 10.0, 0.0, 1.0), middle.w));
}`,
    wgsl: /* wgsl */ `
struct cbRainLatticeResult { place: vec3f, size: vec4f, traits: vec4f, presence: vec2f }
fn cbTurnCells(cell: vec2f, sine: f32, halfTangent: f32) -> vec2f {
  let x = cell.x - floor(halfTangent * cell.y + 0.5);
  let y = cell.y + floor(sine * x + 0.5);
  return vec2f(x - floor(halfTangent * y + 0.5), y);
}
fn cbRainLattice(slot: f32, ranks: f32, turn: mat4x4f, farWindow: mat4x4f, farFallen: vec4f, nearWindow: mat4x4f, nearFallen: vec4f) -> cbRainLatticeResult {
  let drop = floor((slot + 0.5) / 3.0);
  let perRank = farWindow[1].z + nearWindow[1].z;
  let rank = floor((drop + 0.5) / perRank);
  var number = drop - rank * perRank;
  let fine = number >= farWindow[1].z;
  number -= select(0.0, farWindow[1].z, fine);
  let pyramid = select(farWindow[0], nearWindow[0], fine);
  let middle = select(farWindow[1], nearWindow[1], fine);
  let eye = select(farWindow[2], nearWindow[2], fine);
  let name = select(farWindow[3], nearWindow[3], fine);

  let apex = pyramid.y;
  let layer = floor(pow((number + 0.5) / pyramid.x + apex * apex * apex, 1.0 / 3.0) - apex);
  let depth = apex + layer;
  let inLayer = number - floor(pyramid.x * layer * (3.0 * apex * depth + layer * layer) + 0.5);
  let width = max(1.0, floor(pyramid.z * layer + pyramid.w + 0.5));
  let height = pyramid.x * (3.0 * depth * (depth + 1.0) + 1.0) / width;
  let row = floor((inLayer + 0.5) / width);
  let rolled = cbTurnCells(vec2f(inLayer - row * width, row) + ceil(middle.xy - 0.5 * vec2f(width, height)), turn[0].w, turn[3].x);
  let pitched = cbTurnCells(vec2f(rolled.y, layer), turn[1].w, turn[3].y);
  let yawed = cbTurnCells(vec2f(pitched.y, rolled.x), turn[2].w, turn[3].z);
  var cell = turn[0].xyz * yawed.y + turn[1].xyz * pitched.x + turn[2].xyz * yawed.x;

  let line = cbHash(vec3f(fract((name.xz + cell.xz) / 1024.0) * 1024.0, name.w + rank));
  let size = vec4f(vec4f(floor(line.x * 4.0)) == vec4f(0.0, 1.0, 2.0, 3.0));
  let fallen = dot(size, select(farFallen, nearFallen, fine)) + line.y;
  let passed = floor(fallen + 0.5);
  let jitter = cbHash(vec3f(line.z * 16777216.0, fract((name.y + cell.y + passed) / 1024.0) * 1024.0, 0.0));
  let luck = fract(jitter * 251.0);
  cell.y -= fallen - passed;
  return cbRainLatticeResult(
    (cell + jitter - 0.5 - eye.xyz) * eye.w,
    size,
    vec4f(luck.xy, slot - 3.0 * drop, f32(fine)),
    vec2f(clamp(((ranks - rank) * 1.1 - luck.z) * 10.0, 0.0, 1.0), middle.w));
}`,
  },
});
