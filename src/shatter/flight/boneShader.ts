import { definePacked } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { SHARDS_PER_ROW } from "../cutting/measure.js";
import { Blast, flightChunk, FlightClock } from "./flightChunk.js";

export const BonePage = /* @__PURE__ */ definePacked("BonePage", "Vector4", {
  bonesPerRow: "x",
  firstBone: "y",
  bonesPerShard: "z",
  radiusScale: "w",
});

/** One column of a bone's matrix, which takes a vertex from the model's space to the shard mesh's. */
const boneChunk: IShaderChunk = {
  name: "boneColumn",
  needs: [flightChunk],
  uniforms: { basis: "Matrix", clock: FlightClock, blast: Blast, page: BonePage, unscale: "Vector4" },
  samplers: { shardSampler: "data" },
  constants: {
    SHARDS_PER_ROW: /* @__PURE__ */ BigInt(SHARDS_PER_ROW),
    /** A shard whose mean normal is shorter is a closed lump, with no side to lie on. */
    MIN_FLATNESS: 0.01,
    LUMP_DEPTH_RADII: 0.6,
    THICKEST_RADII: 0.7,
    /** Shards start as the model's skin, and grow their thickness within this time. */
    THICKEN_SECONDS: 0.1,
  },
  glsl: /* glsl */ `
vec4 cbBoneColumn(ivec2 texel) {
  int column = texel.x % 4;
  int bone = int(page.firstBone) + texel.y * int(page.bonesPerRow) + texel.x / 4;
  int number = bone / int(page.bonesPerShard);
  // Its centre and radius, then its mean normal and depth: see SHARD_FLOATS.
  ivec2 entry = ivec2(number % SHARDS_PER_ROW * 2, number / SHARDS_PER_ROW);
  vec4 middle = texelFetch(shardSampler, entry, 0);
  vec4 face = texelFetch(shardSampler, entry + ivec2(1, 0), 0);
  mat3 axes = mat3(basis[0].xyz, basis[1].xyz, basis[2].xyz);
  mat3 normals = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
  float flatness = length(face.xyz);
  vec3 facing = normals * (flatness > MIN_FLATNESS ? face.xyz : cbHash(vec3(float(number))) - 0.4999) / dot(axes[0], normals[0]);
  float radius = middle.w * page.radiusScale;
  float depth = flatness > MIN_FLATNESS ? face.w / length(facing) : radius * LUMP_DEPTH_RADII;
  float thickness = min(blast.thickness, radius * THICKEST_RADII) * flatness;
  CbShard shard = CbShard(axes * middle.xyz, normalize(facing), radius, depth, thickness, float(number));
  CbShardPose pose = cbShardPose(shard, clock, blast);
  // A shard's second bone carries its inner face.
  vec3 inward = shard.normal * thickness * float(bone % int(page.bonesPerShard)) * smoothstep(0.0, THICKEN_SECONDS, clock.seconds);
  vec3 turned = cbShardTurn(pose, column < 3 ? basis[column].xyz : -shard.start - inward);
  return unscale * (column < 3 ? vec4(turned, 0.0) : vec4(turned + pose.centre, 1.0));
}`,
  wgsl: /* wgsl */ `
fn cbBoneColumn(texel: vec2i) -> vec4f {
  let column = texel.x % 4;
  let bone = i32(page.firstBone) + texel.y * i32(page.bonesPerRow) + texel.x / 4;
  let number = bone / i32(page.bonesPerShard);
  let entry = vec2i(number % SHARDS_PER_ROW * 2, number / SHARDS_PER_ROW);
  let middle = textureLoad(shardSampler, entry, 0);
  let face = textureLoad(shardSampler, entry + vec2i(1, 0), 0);
  let axes = mat3x3f(basis[0].xyz, basis[1].xyz, basis[2].xyz);
  let normals = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
  let flatness = length(face.xyz);
  let facing = normals * (select(cbHash(vec3f(f32(number))) - 0.4999, face.xyz, flatness > MIN_FLATNESS)) / dot(axes[0], normals[0]);
  let radius = middle.w * page.radiusScale;
  let depth = select(radius * LUMP_DEPTH_RADII, face.w / length(facing), flatness > MIN_FLATNESS);
  let thickness = min(blast.thickness, radius * THICKEST_RADII) * flatness;
  let shard = CbShard(axes * middle.xyz, normalize(facing), radius, depth, thickness, f32(number));
  let pose = cbShardPose(shard, clock, blast);
  let inward = shard.normal * thickness * f32(bone % i32(page.bonesPerShard)) * smoothstep(0.0, THICKEN_SECONDS, clock.seconds);
  let turned = cbShardTurn(pose, select(-shard.start - inward, basis[column].xyz, column < 3));
  return unscale * (select(vec4f(turned + pose.centre, 1.0), vec4f(turned, 0.0), column < 3));
}`,
};

export const boneShader: IShaderChunk = {
  name: "shardBones",
  needs: [boneChunk],
  glsl: /* glsl */ `
void main(void) {
  gl_FragColor = cbBoneColumn(ivec2(gl_FragCoord.xy));
}`,
  wgsl: /* wgsl */ `
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  fragmentOutputs.color = cbBoneColumn(vec2i(fragmentInputs.position.xy));
}`,
};
