import { defineBlock } from "../../../render/graph/functionBlock.js";
import { hashChunk } from "../../../render/noise/hashChunk.js";
import { definePacked } from "../../../render/shader/packed.js";
import { Presence, Tier, Traits } from "../particleChunk.js";
import { LATTICE_PERIOD, Turn } from "./latticeWindow.js";

// Three vertices make a particle. Particles are numbered by tier, then by rank (the rate decides how many ranks show),
// then by their cell in the pyramid of latticeWindow.ts. Each upright line of cells has one size and its own phase.

/** A rank of which less than this shows is not drawn. */
export const RANK_SLACK = 0.00137;

/** The cells of one tier that a view takes. The first four fields are a `CellPyramid`'s. */
export const LatticeWindow = /* @__PURE__ */ definePacked("LatticeWindow", "Matrix", {
  growth: "0.x",
  apex: "0.y",
  widthSlope: "0.z",
  baseWidth: "0.w",
  /** The pyramid's axis, in cells to the right of and above the eye's. */
  middle: "1.xy",
  cellCount: "1.z",
  /** The depth in metres to which those cells fill the view. */
  reach: "1.w",
  eyeInCell: "2.xyz",
  cellSize: "2.w",
  /** Within the lattice's period. */
  eyeCell: "3.xyz",
  salt: "3.w",
});

/** Finds the particle that a vertex belongs to: its position in metres from the eye, and its class of size as a mask. */
export const LatticeBlock = /* @__PURE__ */ defineBlock({
  className: "RainLatticeBlock",
  stage: "Vertex",
  inputs: {
    slot: "Float",
    ranks: "Float",
    turn: Turn,
    farWindow: LatticeWindow,
    farFallen: "Vector4",
    nearWindow: LatticeWindow,
    nearFallen: "Vector4",
    farTier: Tier,
    nearTier: Tier,
  },
  optional: ["farTier", "nearTier"],
  outputs: { position: "Vector3", size: "Vector4", traits: Traits, presence: Presence, tier: Tier },
  savedAs: { position: "place" },
  needs: [
    hashChunk,
    {
      name: "turnCells",
      glsl: /* glsl */ `
// A rotation as three shears, each rounded to whole cells.
vec2 cbTurnCells(vec2 cell, float sine, float halfTangent) {
  float x = cell.x - floor(halfTangent * cell.y + 0.5);
  float y = cell.y + floor(sine * x + 0.5);
  return vec2(x - floor(halfTangent * y + 0.5), y);
}`,
      wgsl: /* wgsl */ `
fn cbTurnCells(cell: vec2f, sine: f32, halfTangent: f32) -> vec2f {
  let x = cell.x - floor(halfTangent * cell.y + 0.5);
  let y = cell.y + floor(sine * x + 0.5);
  return vec2f(x - floor(halfTangent * y + 0.5), y);
}`,
    },
  ],
  constants: {
    LATTICE_PERIOD,
    RANK_SLACK,
    /** A particle fades in over this share of a rank. */
    RANK_FADE: 0.1,
    /** Brings out a hash's lower bits, as more random numbers. */
    REHASH: 251,
    HASH_RANGE: 2 ** 24,
  },
  glsl: /* glsl */ `
  float particle = floor((slot + 0.5) / 3.0);
  float farParticles = ceil(ranks * (1.0 - farTier.thinning) - RANK_SLACK) * farWindow.cellCount;
  bool near = particle >= farParticles;
  CbLatticeWindow window = farWindow;
  CbTier tier = farTier;
  if (near) window = nearWindow;
  if (near) tier = nearTier;
  float inTier = particle - (near ? farParticles : 0.0);
  float rank = floor((inTier + 0.5) / window.cellCount);
  float number = inTier - rank * window.cellCount;

  // The cell of that number: its layer by a cube root, then its row and column in the layer.
  float apex = window.apex;
  float layer = floor(pow((number + 0.5) / window.growth + apex * apex * apex, 1.0 / 3.0) - apex);
  float depth = apex + layer;
  float inLayer = number - floor(window.growth * layer * (3.0 * apex * depth + layer * layer) + 0.5);
  float width = max(1.0, floor(window.widthSlope * layer + window.baseWidth + 0.5));
  float height = window.growth * (3.0 * depth * (depth + 1.0) + 1.0) / width;
  float row = floor((inLayer + 0.5) / width);
  vec2 inView = vec2(inLayer - row * width, row) + ceil(window.middle - 0.5 * vec2(width, height));
  vec2 rolled = cbTurnCells(inView, turn.rollSine, turn.halfTangents.x);
  vec2 pitched = cbTurnCells(vec2(rolled.y, layer), turn.pitchSine, turn.halfTangents.y);
  vec2 yawed = cbTurnCells(vec2(pitched.y, rolled.x), turn.yawSine, turn.halfTangents.z);
  vec3 cell = turn.right * yawed.y + turn.up * pitched.x + turn.forward * yawed.x;

  // The line that it lies on, and the particle that is passing through it.
  vec3 line = cbHash(vec3(fract((window.eyeCell.xz + cell.xz) / LATTICE_PERIOD) * LATTICE_PERIOD, window.salt + rank));
  vec4 size = vec4(equal(vec4(floor(line.x * 4.0)), vec4(0.0, 1.0, 2.0, 3.0)));
  float fallen = dot(size, near ? nearFallen : farFallen) + line.y;
  float passed = floor(fallen + 0.5);
  float inLine = fract((window.eyeCell.y + cell.y + passed) / LATTICE_PERIOD) * LATTICE_PERIOD;
  vec3 jitter = cbHash(vec3(line.z * HASH_RANGE, inLine, 0.0));
  vec3 random = fract(jitter * REHASH);
  cell.y -= fallen - passed;
  return Result(
    (cell + jitter - 0.5 - window.eyeInCell) * window.cellSize,
    size,
    CbTraits(random.x, random.y, slot - 3.0 * particle, tier.fine),
    CbPresence(clamp(((ranks * (1.0 - tier.thinning) - rank) * (1.0 + RANK_FADE) - random.z) / RANK_FADE, 0.0, 1.0), window.reach),
    tier);`,
  wgsl: /* wgsl */ `
  let particle = floor((slot + 0.5) / 3.0);
  let farParticles = ceil(ranks * (1.0 - farTier.thinning) - RANK_SLACK) * farWindow.cellCount;
  let near = particle >= farParticles;
  var window = farWindow;
  var tier = farTier;
  if (near) { window = nearWindow; }
  if (near) { tier = nearTier; }
  let inTier = particle - (select(0.0, farParticles, near));
  let rank = floor((inTier + 0.5) / window.cellCount);
  let number = inTier - rank * window.cellCount;

  let apex = window.apex;
  let layer = floor(pow((number + 0.5) / window.growth + apex * apex * apex, 1.0 / 3.0) - apex);
  let depth = apex + layer;
  let inLayer = number - floor(window.growth * layer * (3.0 * apex * depth + layer * layer) + 0.5);
  let width = max(1.0, floor(window.widthSlope * layer + window.baseWidth + 0.5));
  let height = window.growth * (3.0 * depth * (depth + 1.0) + 1.0) / width;
  let row = floor((inLayer + 0.5) / width);
  let inView = vec2f(inLayer - row * width, row) + ceil(window.middle - 0.5 * vec2f(width, height));
  let rolled = cbTurnCells(inView, turn.rollSine, turn.halfTangents.x);
  let pitched = cbTurnCells(vec2f(rolled.y, layer), turn.pitchSine, turn.halfTangents.y);
  let yawed = cbTurnCells(vec2f(pitched.y, rolled.x), turn.yawSine, turn.halfTangents.z);
  var cell = turn.right * yawed.y + turn.up * pitched.x + turn.forward * yawed.x;

  let line = cbHash(vec3f(fract((window.eyeCell.xz + cell.xz) / LATTICE_PERIOD) * LATTICE_PERIOD, window.salt + rank));
  let size = vec4f(vec4f(floor(line.x * 4.0)) == vec4f(0.0, 1.0, 2.0, 3.0));
  let fallen = dot(size, select(farFallen, nearFallen, near)) + line.y;
  let passed = floor(fallen + 0.5);
  let inLine = fract((window.eyeCell.y + cell.y + passed) / LATTICE_PERIOD) * LATTICE_PERIOD;
  let jitter = cbHash(vec3f(line.z * HASH_RANGE, inLine, 0.0));
  let random = fract(jitter * REHASH);
  cell.y -= fallen - passed;
  return Result(
    (cell + jitter - 0.5 - window.eyeInCell) * window.cellSize,
    size,
    CbTraits(random.x, random.y, slot - 3.0 * particle, tier.fine),
    CbPresence(saturate(((ranks * (1.0 - tier.thinning) - rank) * (1.0 + RANK_FADE) - random.z) / RANK_FADE), window.reach),
    tier);`,
});
