import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { IVertexPatch } from "../../deform/vertexPatch.js";
import { definePacked } from "../../render/shader/packed.js";
import { bindingsOf, chunkSource, type IShaderChunk } from "../../render/shader/shaderChunk.js";

// pointOffset.ts does the same sums on the CPU.

/** A direction longer than this belongs to a sharp edge, where several faces have to stay flat. */
export const SHARP_LENGTH = 1.1;
/** The width of the field's texture, unless the mesh has fewer vertices. */
export const FIELD_WIDTH = 4096;
export const MAX_ACTIVE_MORPHS = 8;
/** A trace of the mesh's own normal is always kept, for points where the balloon has none. */
export const MOST_ROUND_SHADING = 0.999;

/** How one mesh or instance is inflated. */
export const InflateValues = /* @__PURE__ */ definePacked("InflateValues", "Vector4", {
  amount: "x",
  roundness: "y",
  /** Where layer 0 of its field starts. */
  firstRow: "z",
  /** How far the balloon has filled. */
  filled: "w",
});

/**
 * Moves along a normal by a distance in world units, whatever the matrix's scale or handedness. Users multiply the move
 * by `m[3].w`, which is not 1 where a vertex's bone weights do not add up.
 */
export const alongNormalChunk: IShaderChunk = {
  name: "alongNormal",
  glsl: /* glsl */ `
vec3 cbUnit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }
float cbVolume(mat4 m) { return dot(m[0].xyz, cross(m[1].xyz, m[2].xyz)); }
mat3 cbNormalMatrix(mat4 m) {
  mat3 cofactors = mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
  float volume = cbVolume(m);
  return cofactors * (sign(volume) / max(abs(volume), 1e-30));
}
vec3 cbWorldNormal(mat4 m, vec3 n) { return cbUnit(cbNormalMatrix(m) * n); }
vec3 cbLocalOffset(mat4 m, vec3 offset) { return offset * cbNormalMatrix(m); }`,
  wgsl: /* wgsl */ `
fn cbUnit(v: vec3f) -> vec3f { return v * inverseSqrt(max(dot(v, v), 1e-36)); }
fn cbVolume(m: mat4x4f) -> f32 { return dot(m[0].xyz, cross(m[1].xyz, m[2].xyz)); }
fn cbNormalMatrix(m: mat4x4f) -> mat3x3f {
  let cofactors = mat3x3f(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
  let volume = cbVolume(m);
  return cofactors * (sign(volume) / max(abs(volume), 1e-30));
}
fn cbWorldNormal(m: mat4x4f, n: vec3f) -> vec3f { return cbUnit(cbNormalMatrix(m) * n); }
fn cbLocalOffset(m: mat4x4f, offset: vec3f) -> vec3f { return offset * cbNormalMatrix(m); }`,
};

/**
 * Moves a vertex by the field that the behavior has prepared: a texture of layers with one texel for each vertex.
 * Layer 0 is the even direction and the weight, and layers from 1 are what each morph target adds to that direction and
 * to its length. `cbInflateMorphs` is the active targets' layers, then their influences.
 */
export const inflateFieldChunk: IShaderChunk = {
  name: "inflateField",
  needs: [alongNormalChunk],
  uniforms: { cbInflate: InflateValues, cbInflateRows: "Float", cbInflateMorphs: "Matrix" },
  samplers: { cbInflateField: "data" },
  constants: {
    SHARP_LENGTH,
    MOST_ROUND_SHADING,
    FIELD_WIDTH: /* @__PURE__ */ BigInt(FIELD_WIDTH),
    MAX_ACTIVE_MORPHS: /* @__PURE__ */ BigInt(MAX_ACTIVE_MORPHS),
    FILL_LAYER: -1,
    ROUND_NORMAL_LAYER: -2,
  },
  glsl: /* glsl */ `
#if defined(INSTANCES) && !defined(THIN_INSTANCES)
attribute vec4 cbInflateInstance;
CbInflateValues cbInflateValues() { return cbUnpackInflateValues(cbInflateInstance); }
#else
CbInflateValues cbInflateValues() { return cbInflate; }
#endif
struct CbInflation { vec3 even; vec3 rounded; vec3 fill; float amount; float roundness; float shading; };
vec4 cbInflateLayer(float layer) {
  int row = int(cbInflateValues().firstRow + layer * cbInflateRows);
  return texelFetch(cbInflateField, ivec2(gl_VertexID % FIELD_WIDTH, row + gl_VertexID / FIELD_WIDTH), 0);
}
CbInflation cbInflation() {
  CbInflateValues values = cbInflateValues();
  vec4 rest = cbInflateLayer(0.0);
  float weight = rest.w;
  vec4 morphed = vec4(0.0);
#ifdef MORPHTARGETS
  for (int i = 0; i < MAX_ACTIVE_MORPHS; i++) {
    float influence = cbInflateMorphs[2 + i / 4][i & 3];
    if (influence == 0.0) break;
    morphed += cbInflateLayer(cbInflateMorphs[i / 4][i & 3]) * influence;
  }
#endif
  vec3 even = cbUnit(rest.xyz + morphed.xyz) * (length(rest.xyz) + morphed.w);
  CbInflation result = CbInflation(even, even, vec3(0.0), values.amount * weight, 0.0, 0.0);
  if (values.roundness > 0.0 && result.amount > 0.0) {
    // The shading rounds off sooner than the shape does.
    float unfilled = 1.0 - min(values.filled * weight, 1.0);
    result.fill = cbInflateLayer(FILL_LAYER).xyz * (1.0 - unfilled * unfilled);
    vec4 balloon = cbInflateLayer(ROUND_NORMAL_LAYER);
    result.rounded = balloon.xyz + morphed.xyz;
    result.roundness = values.roundness * balloon.w;
    result.shading = MOST_ROUND_SHADING * result.roundness * (1.0 - unfilled * unfilled * unfilled * unfilled);
  }
  return result;
}
vec3 cbInflateNormal(CbInflation at, vec3 n) { return mix(cbUnit(n), cbUnit(at.rounded), at.shading); }
vec3 cbInflateOffset(CbInflation at, mat4 m) {
  mat3 normals = cbNormalMatrix(m);
  float size = length(at.even);
  // At a sharp edge the direction turns with the mesh and loses its scale, so that each face moves by the amount.
  vec4 sharp = m * vec4(at.even * vec3(length(normals[0]), length(normals[1]), length(normals[2])), 0.0);
  vec3 even = size > SHARP_LENGTH ? sharp.xyz : cbUnit(normals * at.even) * size;
  float amount = at.amount * m[3].w;
  vec3 balloon = cbUnit(normals * at.rounded) * amount + (m * vec4(at.fill, 0.0)).xyz;
  return mix(even * amount, balloon, at.roundness);
}`,
  wgsl: /* wgsl */ `
#if defined(INSTANCES) && !defined(THIN_INSTANCES)
attribute cbInflateInstance: vec4f;
fn cbInflateValues() -> CbInflateValues { return cbUnpackInflateValues(vertexInputs.cbInflateInstance); }
#else
fn cbInflateValues() -> CbInflateValues { return cbInflate; }
#endif
struct CbInflation { even: vec3f, rounded: vec3f, fill: vec3f, amount: f32, roundness: f32, shading: f32 }
fn cbInflateLayer(layer: f32) -> vec4f {
  let row = i32(cbInflateValues().firstRow + layer * cbInflateRows);
  let id = i32(vertexInputs.vertexIndex);
  return textureLoad(cbInflateField, vec2i(id % FIELD_WIDTH, row + id / FIELD_WIDTH), 0);
}
fn cbInflation() -> CbInflation {
  let values = cbInflateValues();
  let rest = cbInflateLayer(0.0);
  let weight = rest.w;
  var morphed = vec4f(0.0);
#ifdef MORPHTARGETS
  for (var i = 0; i < MAX_ACTIVE_MORPHS; i++) {
    let influence = cbInflateMorphs[2 + i / 4][i & 3];
    if (influence == 0.0) { break; }
    morphed += cbInflateLayer(cbInflateMorphs[i / 4][i & 3]) * influence;
  }
#endif
  let even = cbUnit(rest.xyz + morphed.xyz) * (length(rest.xyz) + morphed.w);
  var result = CbInflation(even, even, vec3f(0.0), values.amount * weight, 0.0, 0.0);
  if (values.roundness > 0.0 && result.amount > 0.0) {
    let unfilled = 1.0 - min(values.filled * weight, 1.0);
    result.fill = cbInflateLayer(FILL_LAYER).xyz * (1.0 - unfilled * unfilled);
    let balloon = cbInflateLayer(ROUND_NORMAL_LAYER);
    result.rounded = balloon.xyz + morphed.xyz;
    result.roundness = values.roundness * balloon.w;
    result.shading = MOST_ROUND_SHADING * result.roundness * (1.0 - unfilled * unfilled * unfilled * unfilled);
  }
  return result;
}
fn cbInflateNormal(at: CbInflation, n: vec3f) -> vec3f { return mix(cbUnit(n), cbUnit(at.rounded), at.shading); }
fn cbInflateOffset(at: CbInflation, m: mat4x4f) -> vec3f {
  let normals = cbNormalMatrix(m);
  let size = length(at.even);
  let sharp = m * vec4f(at.even * vec3f(length(normals[0]), length(normals[1]), length(normals[2])), 0.0);
  let even = select(cbUnit(normals * at.even) * size, sharp.xyz, size > SHARP_LENGTH);
  let amount = at.amount * m[3].w;
  let balloon = cbUnit(normals * at.rounded) * amount + (m * vec4f(at.fill, 0.0)).xyz;
  return mix(even * amount, balloon, at.roundness);
}`,
};

export const FIELD_UNIFORMS = /* @__PURE__ */ bindingsOf(inflateFieldChunk).uniforms;
export const FIELD_SAMPLER = "cbInflateField";
export const INSTANCE_ATTRIBUTE = "cbInflateInstance";

/**
 * Moves the vertex by a world offset, in one of Babylon's shaders that has made `finalWorld` but not yet used it. The move
 * goes into the local position, from which depth and both ends of a motion vector follow.
 */
export function moveVertexCode(offset: string, wgsl: boolean): string {
  const [vec4, output, scene, uniforms] = wgsl
    ? ["vec4f", "vertexOutputs.", "scene.", "uniforms."]
    : ["vec4", "", "", ""];
  // Unless it follows the bones, a prepass has worked out its motion vector by now.
  const motion = (bones: string): string => `
${output}vCurrentPosition = ${scene}viewProjection * finalWorld * ${vec4}(positionUpdated, 1.0);
${output}vPreviousPosition = ${uniforms}previousViewProjection * finalPreviousWorld${bones} * ${vec4}(positionUpdated, 1.0);`;
  return `
positionUpdated += cbLocalOffset(finalWorld, ${offset});
#if defined(PREPASS) && !defined(BONES_VELOCITY_ENABLED) && !defined(BAKED_VERTEX_ANIMATION_TEXTURE)
#if defined(PREPASS_VELOCITY) || defined(PREPASS_VELOCITY_LINEAR)
#if NUM_BONE_INFLUENCERS > 0${motion(" * influence")}
#else${motion("")}
#endif
#endif
#endif
`;
}

/** The field's step for the shaders that have no hook for it. */
export function createInflatePatch(): IVertexPatch {
  const main = (declare: string, vec4: string) => (shader: string) => {
    const offset = "cbInflateOffset(inflation, finalWorld)";
    // Any other shader may have used its local position already, or have none.
    const step =
      shader.includes("vPreviousPosition") && shader.includes("positionUpdated")
        ? moveVertexCode(offset, declare === "let")
        : `finalWorld[3] += ${vec4}(${offset}, 0.0);`;
    const move = `${declare} inflation = cbInflation();\n${step}`;
    const round = "normalUpdated = cbInflateNormal(inflation, normalUpdated);";
    // Normals matter to a material that has no plugin, and to the geometry buffer.
    if (shader.includes("CUSTOM_VERTEX_UPDATE_NORMAL")) return `${move}\n#ifdef NORMAL\n${round}\n#endif`;
    return shader.includes("vNormalV") ? `${move}\n${round}` : move;
  };
  return {
    name: "inflate",
    attributes: [INSTANCE_ATTRIBUTE],
    uniforms: FIELD_UNIFORMS,
    samplers: [FIELD_SAMPLER],
    glsl: { declarations: chunkSource(inflateFieldChunk, ShaderLanguage.GLSL), main: main("CbInflation", "vec4") },
    wgsl: { declarations: chunkSource(inflateFieldChunk, ShaderLanguage.WGSL), main: main("let", "vec4f") },
  };
}
