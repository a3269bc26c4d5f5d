import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { HULL, TABLE_WIDTH } from "../chunks/chunkTable.js";

/** Reads the table of shards, and in it a chunk's hull: see `HULL`. Directions are the world's, before the chunk turns. */
export const hullChunk: IShaderChunk = {
  name: "shardHull",
  samplers: { shardSampler: "data" },
  constants: {
    TABLE_WIDTH: /* @__PURE__ */ BigInt(TABLE_WIDTH),
    HULL_LAUNCH: /* @__PURE__ */ BigInt(HULL.LAUNCH),
    HULL_SIDES: /* @__PURE__ */ BigInt(HULL.SIDES),
    HULL_CORNERS: /* @__PURE__ */ BigInt(HULL.CORNERS),
  },
  glsl: /* glsl */ `
// From the mesh's space to the world. Whoever uses this sets it first.
mat3 cbAxes;
// Unlike normalize, it is defined for 0.
vec3 cbUnit(vec3 v) {
  return v * inversesqrt(max(dot(v, v), 1e-30));
}
vec4 cbTableTexel(int index) {
  return texelFetch(shardSampler, ivec2(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}
float cbBasisVolume() {
  return dot(cbAxes[0], cross(cbAxes[1], cbAxes[2]));
}
// Longer than the true one by the basis's volume, which is 0 for a mesh that is scaled flat.
vec3 cbBasisNormal(vec3 normal) {
  mat3 axes = cbAxes;
  vec3 turned = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * normal;
  return cbBasisVolume() < 0.0 ? -turned : turned;
}
vec4 cbHullLaunch(int hull) {
  return vec4(cbTableTexel(hull + HULL_LAUNCH).xyz, cbTableTexel(hull).w);
}
// How far the chunk reaches from its centre.
float cbHullReach(int hull, vec3 direction) {
  vec3 along = direction * cbAxes;
  int count = int(cbTableTexel(hull).y);
  float reach = 0.0;
  for (int corner = 0; corner < count; corner++) reach = max(reach, dot(cbTableTexel(hull + HULL_CORNERS + corner).xyz, along));
  return reach;
}
// Of the sides that it can lie on, the one that is nearest to facing this way.
vec3 cbHullSide(int hull, vec3 direction) {
  vec3 best = -2.0 * direction;
  for (int texel = HULL_SIDES; texel < HULL_CORNERS; texel++) {
    vec3 side = cbUnit(cbBasisNormal(cbTableTexel(hull + texel).xyz));
    if (dot(side, direction) > dot(best, direction)) best = side;
  }
  return best;
}`,
  wgsl: /* wgsl */ `
var<private> cbAxes: mat3x3f;
fn cbUnit(v: vec3f) -> vec3f {
  return v * inverseSqrt(max(dot(v, v), 1e-30));
}
fn cbTableTexel(index: i32) -> vec4f {
  return textureLoad(shardSampler, vec2i(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}
fn cbBasisVolume() -> f32 {
  return dot(cbAxes[0], cross(cbAxes[1], cbAxes[2]));
}
fn cbBasisNormal(normal: vec3f) -> vec3f {
  let axes = cbAxes;
  let turned = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * normal;
  return select(turned, -turned, cbBasisVolume() < 0.0);
}
fn cbHullLaunch(hull: i32) -> vec4f {
  return vec4f(cbTableTexel(hull + HULL_LAUNCH).xyz, cbTableTexel(hull).w);
}
fn cbHullReach(hull: i32, direction: vec3f) -> f32 {
  let along = direction * cbAxes;
  let count = i32(cbTableTexel(hull).y);
  var reach = 0.0;
  for (var corner = 0; corner < count; corner++) { reach = max(reach, dot(cbTableTexel(hull + HULL_CORNERS + corner).xyz, along)); }
  return reach;
}
fn cbHullSide(hull: i32, direction: vec3f) -> vec3f {
  var best = -2.0 * direction;
  for (var texel = HULL_SIDES; texel < HULL_CORNERS; texel++) {
    let side = cbUnit(cbBasisNormal(cbTableTexel(hull + texel).xyz));
    if (dot(side, direction) > dot(best, direction)) { best = side; }
  }
  return best;
}`,
};
