import { definePacked } from "../../render/shader/packed.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { Blast, flightChunk, FlightClock } from "./flightChunk.js";

export const BonePage = /* @__PURE__ */ definePacked("BonePage", "Vector4", {
  bonesPerRow: "x",
  firstBone: "y",
  bonesPerShard: "z",
  bonesPerCopy: "w",
});

/** Where one copy of a mesh broke. */
export const BrokenPlace = /* @__PURE__ */ definePacked("BrokenPlace", "Matrix", {
  xAxis: "0.xyz",
  yAxis: "1.xyz",
  zAxis: "2.xyz",
  /** From the shard mesh to the copy. */
  offset: "3.xyz",
  radiusScale: "3.w",
});

/** Each copy has a row of `copySampler`, with these from that texel on. `UNSCALE` undoes the shard mesh's scaling. */
export const COPY = { PLACE: 0, BLAST: 4, CLOCK: 8, UNSCALE: 9, TEXELS: 10 };

export const SHAPE = {
  /** A shard whose mean normal is shorter is a closed lump, with no side to lie on. */
  MIN_FLATNESS: 0.01,
  LUMP_DEPTH_RADII: 0.6,
  THICKEST_RADII: 0.7,
  /** Shards start as the model's skin, and grow their thickness within this time. */
  THICKEN_SECONDS: 0.1,
  /** A chunk's arcs end a little low, since it was cut at a rounded scale. Its hull then holds it up. */
  HULL_DEPTH_SHARE: 0.9,
};

/** One column of a bone's matrix, which takes a vertex from the model's space to the shard mesh's. */
const boneChunk: IShaderChunk = {
  name: "boneColumn",
  needs: [flightChunk, FlightClock, Blast, BrokenPlace],
  uniforms: { page: BonePage },
  samplers: { copySampler: "data" },
  constants: { ...SHAPE, ...COPY },
  glsl: /* glsl */ `
vec4 cbCopyTexel(int copy, float column) {
  return texelFetch(copySampler, ivec2(int(column), copy), 0);
}
mat4 cbCopyMatrix(int copy, float column) {
  return mat4(cbCopyTexel(copy, column), cbCopyTexel(copy, column + 1.0), cbCopyTexel(copy, column + 2.0), cbCopyTexel(copy, column + 3.0));
}
vec4 cbBoneColumn(ivec2 texel) {
  int column = texel.x % 4;
  int bone = int(page.firstBone) + texel.y * int(page.bonesPerRow) + texel.x / 4;
  int copy = bone / int(page.bonesPerCopy);
  int number = (bone - copy * int(page.bonesPerCopy)) / int(page.bonesPerShard);
  CbBrokenPlace place = cbUnpackBrokenPlace(cbCopyMatrix(copy, PLACE));
  CbBlast blast = cbUnpackBlast(cbCopyMatrix(copy, BLAST));
  CbFlightClock clock = cbUnpackFlightClock(cbCopyTexel(copy, CLOCK));
  // Its centre and radius, then its mean normal and depth: see SHARD_FLOATS.
  vec4 middle = cbTableTexel(number * 2);
  vec4 face = cbTableTexel(number * 2 + 1);
  mat3 axes = mat3(place.xAxis, place.yAxis, place.zAxis);
  cbAxes = axes;
  float flatness = length(face.xyz);
  vec3 facing = cbBasisNormal(flatness > MIN_FLATNESS ? face.xyz : cbHash(vec3(float(number))) - 0.4999);
  float radius = middle.w * place.radiusScale;
  float depth = flatness > MIN_FLATNESS ? face.w * abs(cbBasisVolume()) / max(length(facing), 1e-30) : radius * LUMP_DEPTH_RADII;
  float thickness = min(blast.thickness, radius * THICKEST_RADII) * flatness;
  CbShard shard = CbShard(axes * middle.xyz, cbUnit(facing), radius, depth, thickness, float(number), 0, vec4(1.0, 1.0, 0.0, 0.0));
  if (face.w < 0.0) {
    int hull = int(-face.w);
    vec4 header = cbTableTexel(hull);
    shard = CbShard(shard.start, cbUnit(axes * face.xyz), radius, header.z * place.radiusScale * HULL_DEPTH_SHARE, 0.0, header.x, hull, cbHullLaunch(hull));
  }
  CbShardPose pose = cbShardPose(shard, clock, blast);
  // A shard's second bone carries its inner face.
  vec3 inward = shard.normal * shard.thickness * float(bone % int(page.bonesPerShard)) * smoothstep(0.0, THICKEN_SECONDS, clock.seconds);
  vec3 turned = cbShardTurn(pose, column < 3 ? axes[min(column, 2)] : -shard.start - inward);
  return cbCopyTexel(copy, UNSCALE) * (column < 3 ? vec4(turned, 0.0) : vec4(turned + pose.centre + place.offset, 1.0));
}`,
  wgsl: /* wgsl */ `
fn cbCopyTexel(copy: i32, column: f32) -> vec4f {
  return textureLoad(copySampler, vec2i(i32(column), copy), 0);
}
fn cbCopyMatrix(copy: i32, column: f32) -> mat4x4f {
  return mat4x4f(cbCopyTexel(copy, column), cbCopyTexel(copy, column + 1.0), cbCopyTexel(copy, column + 2.0), cbCopyTexel(copy, column + 3.0));
}
fn cbBoneColumn(texel: vec2i) -> vec4f {
  let column = texel.x % 4;
  let bone = i32(page.firstBone) + texel.y * i32(page.bonesPerRow) + texel.x / 4;
  let copy = bone / i32(page.bonesPerCopy);
  let number = (bone - copy * i32(page.bonesPerCopy)) / i32(page.bonesPerShard);
  let place = cbUnpackBrokenPlace(cbCopyMatrix(copy, PLACE));
  let blast = cbUnpackBlast(cbCopyMatrix(copy, BLAST));
  let clock = cbUnpackFlightClock(cbCopyTexel(copy, CLOCK));
  let middle = cbTableTexel(number * 2);
  let face = cbTableTexel(number * 2 + 1);
  let axes = mat3x3f(place.xAxis, place.yAxis, place.zAxis);
  cbAxes = axes;
  let flatness = length(face.xyz);
  let facing = cbBasisNormal(select(cbHash(vec3f(f32(number))) - 0.4999, face.xyz, flatness > MIN_FLATNESS));
  let radius = middle.w * place.radiusScale;
  let depth = select(radius * LUMP_DEPTH_RADII, face.w * abs(cbBasisVolume()) / max(length(facing), 1e-30), flatness > MIN_FLATNESS);
  let thickness = min(blast.thickness, radius * THICKEST_RADII) * flatness;
  var shard = CbShard(axes * middle.xyz, cbUnit(facing), radius, depth, thickness, f32(number), 0, vec4f(1.0, 1.0, 0.0, 0.0));
  if (face.w < 0.0) {
    let hull = i32(-face.w);
    let header = cbTableTexel(hull);
    shard = CbShard(shard.start, cbUnit(axes * face.xyz), radius, header.z * place.radiusScale * HULL_DEPTH_SHARE, 0.0, header.x, hull, cbHullLaunch(hull));
  }
  let pose = cbShardPose(shard, clock, blast);
  let inward = shard.normal * shard.thickness * f32(bone % i32(page.bonesPerShard)) * smoothstep(0.0, THICKEN_SECONDS, clock.seconds);
  let turned = cbShardTurn(pose, select(-shard.start - inward, axes[min(column, 2)], column < 3));
  return cbCopyTexel(copy, UNSCALE) * (select(vec4f(turned + pose.centre + place.offset, 1.0), vec4f(turned, 0.0), column < 3));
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

/** Covers the rows between two shares of the texture's height. */
export const boneRowsShader: IShaderChunk = {
  name: "shardBoneRows",
  uniforms: { rows: "Vector2" },
  glsl: /* glsl */ `
attribute vec2 position;
void main(void) {
  gl_Position = vec4(position.x, 2.0 * (position.y < 0.0 ? rows.x : rows.y) - 1.0, 0.0, 1.0);
}`,
  wgsl: /* wgsl */ `
attribute position: vec2f;
@vertex
fn main(input: VertexInputs) -> FragmentInputs {
  let corner = vertexInputs.position;
  vertexOutputs.position = vec4f(corner.x, 2.0 * select(rows.y, rows.x, corner.y < 0.0) - 1.0, 0.0, 1.0);
}`,
};
