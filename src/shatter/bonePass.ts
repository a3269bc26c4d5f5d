import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { ShaderStore } from "@babylonjs/core/Engines/shaderStore.js";
import { EffectRenderer, EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.js";
import type { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { chunkSource, shaderLanguageOf, type IShaderChunk } from "../core/shaderChunk.js";
import type { Flight } from "./flight.js";
import { flightChunk } from "./flightChunk.js";
import { SHARDS_PER_ROW, type ShardSet } from "./shardSet.js";
import type { ShardSkeleton } from "./shardSkeleton.js";

const NAME = "cloudburstShardBones";
const VECTORS = ["clock", "launch", "impact", "wave", "fall", "page", "unscale"];

/**
 * Each texel is one column of a bone's matrix, which takes a vertex from the model's space to the stand-in's.
 * `page`: bones in a row, the first bone, bones for each shard, and the scale of radii. `wave.z` is the thickness.
 */
const boneShader: IShaderChunk = {
  name: "shardBones",
  needs: [flightChunk],
  glsl: /* glsl */ `
uniform highp sampler2D shardSampler;
uniform mat4 basis;
${VECTORS.map((name) => `uniform vec4 ${name};`).join("\n")}
void main(void) {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  int column = texel.x % 4;
  int bone = int(page.y) + texel.y * int(page.x) + texel.x / 4;
  int shard = bone / int(page.z);
  ivec2 entry = ivec2(shard % ${SHARDS_PER_ROW} * 2, shard / ${SHARDS_PER_ROW});
  vec4 middle = texelFetch(shardSampler, entry, 0);
  vec4 face = texelFetch(shardSampler, entry + ivec2(1, 0), 0);
  mat3 axes = mat3(basis);
  mat3 normals = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
  vec3 start = axes * middle.xyz;
  float flatness = length(face.xyz);
  vec3 facing = normals * (flatness > 0.01 ? face.xyz : cbHash(vec3(shard)) - 0.4999) / dot(axes[0], normals[0]);
  vec3 normal = normalize(facing);
  float radius = middle.w * page.w;
  vec4 shape = vec4(radius, flatness > 0.01 ? face.w / length(facing) : radius * 0.6, min(wave.z, radius * 0.7) * flatness, float(shard));
  cbShard pose = cbShardPose(start, normal, shape, clock, launch, impact, wave.xy, fall);
  vec3 inward = normal * shape.z * float(bone % int(page.z)) * smoothstep(0.0, 0.1, clock.x);
  vec3 turned = cbShardTurn(pose, column < 3 ? basis[column].xyz : -start - inward);
  gl_FragColor = unscale * (column < 3 ? vec4(turned, 0.0) : vec4(turned + pose.centre, 1.0));
}`,
  wgsl: /* wgsl */ `
var shardSampler: texture_2d<f32>;
uniform basis: mat4x4f;
${VECTORS.map((name) => `uniform ${name}: vec4f;`).join("\n")}
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  let page = uniforms.page;
  let texel = vec2i(fragmentInputs.position.xy);
  let column = texel.x % 4;
  let bone = i32(page.y) + texel.y * i32(page.x) + texel.x / 4;
  let shard = bone / i32(page.z);
  let entry = vec2i(shard % ${SHARDS_PER_ROW} * 2, shard / ${SHARDS_PER_ROW});
  let middle = textureLoad(shardSampler, entry, 0);
  let face = textureLoad(shardSampler, entry + vec2i(1, 0), 0);
  let axes = mat3x3f(uniforms.basis[0].xyz, uniforms.basis[1].xyz, uniforms.basis[2].xyz);
  let normals = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
  let start = axes * middle.xyz;
  let flatness = length(face.xyz);
  let facing = normals * select(cbHash(vec3f(f32(shard))) - 0.4999, face.xyz, flatness > 0.01) / dot(axes[0], normals[0]);
  let normal = normalize(facing);
  let radius = middle.w * page.w;
  let shape = vec4f(radius, select(radius * 0.6, face.w / length(facing), flatness > 0.01), min(uniforms.wave.z, radius * 0.7) * flatness, f32(shard));
  let pose = cbShardPose(start, normal, shape, uniforms.clock, uniforms.launch, uniforms.impact, uniforms.wave.xy, uniforms.fall);
  let inward = normal * shape.z * f32(bone % i32(page.z)) * smoothstep(0.0, 0.1, uniforms.clock.x);
  let turned = cbShardTurn(pose, select(-start - inward, uniforms.basis[column].xyz, column < 3));
  fragmentOutputs.color = uniforms.unscale * select(vec4f(turned + pose.centre, 1.0), vec4f(turned, 0.0), column < 3);
}`,
};

/** Where and how one mesh broke. */
export interface IBreak {
  /** The mesh's world matrix at the time. */
  readonly world: Matrix;
  /** The stand-in's place and scale. It is not turned. */
  readonly position: Vector3;
  readonly scaling: Vector3;
  /** Takes the radii of the `ShardSet` to scene units. */
  readonly radiusScale: number;
  /** Tells this mesh's luck from that of others with the same shards. */
  readonly salt: number;
}

/** Draws the matrices of shards' bones into their skeleton's textures. */
export class BonePass {
  private readonly engine: AbstractEngine;
  private readonly renderer: EffectRenderer;
  private readonly wrapper: EffectWrapper;

  public constructor(scene: Scene) {
    const shaderLanguage = shaderLanguageOf(scene);
    ShaderStore.GetShadersStore(shaderLanguage)[`${NAME}PixelShader`] = chunkSource(boneShader, shaderLanguage);
    this.engine = scene.getEngine();
    this.renderer = new EffectRenderer(this.engine);
    this.wrapper = new EffectWrapper({
      engine: this.engine,
      name: NAME,
      useShaderStore: true,
      fragmentShader: NAME,
      uniformNames: ["basis", ...VECTORS],
      samplerNames: ["shardSampler"],
      shaderLanguage,
    });
  }

  public isReady(): boolean {
    return this.wrapper.isReady();
  }

  public draw(flight: Flight, at: IBreak, shards: ShardSet, skeleton: ShardSkeleton): void {
    const { engine, renderer, wrapper } = this;
    const { effect } = wrapper;
    const { origin, gravity, floor } = flight;
    const { position, scaling } = at;
    const from = origin ?? position;
    renderer.saveStates();
    engine.setAlphaMode(Constants.ALPHA_DISABLE);
    for (let page = 0; page < skeleton.pages.length; page++) {
      const target = skeleton.pages[page].renderTarget!;
      engine.bindFramebuffer(target, 0, undefined, undefined, true);
      renderer.applyEffectWrapper(wrapper);
      engine.setState(false);
      effect.setTexture("shardSampler", shards.texture);
      effect.setMatrix("basis", at.world);
      effect.setFloat4("clock", flight.seconds, flight.progress, flight.fade, flight.seed + at.salt);
      effect.setFloat4("launch", flight.speed, flight.spin, origin ? 1 : 0, floor === null ? 0 : 1);
      effect.setFloat4("impact", from.x - position.x, from.y - position.y, from.z - position.z, flight.nearest);
      effect.setFloat4("wave", 1 / flight.waveLength, flight.waveSeconds, flight.thickness, 0);
      effect.setFloat4("fall", gravity.x, gravity.y, gravity.z, floor === null ? 0 : floor - position.y);
      effect.setFloat4("page", target.width / 4, page * shards.bonesPerPage, shards.bonesPerShard, at.radiusScale);
      effect.setFloat4("unscale", 1 / scaling.x, 1 / scaling.y, 1 / scaling.z, 1);
      renderer.draw();
      engine.unBindFramebuffer(target, true);
    }
    renderer.restoreStates();
  }

  public dispose(): void {
    this.wrapper.dispose();
    this.renderer.dispose();
  }
}
