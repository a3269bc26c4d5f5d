import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { deriveEffect } from "../../engine/materials/deriveEffect.js";

/** The first bone of the first copy that is drawn, and the bones of each copy. */
export const COPIES_UNIFORM = "cloudburstCopies";

/** A member that a scene has only once the user has imported its module. */
interface IGeometryBufferScene {
  geometryBufferRenderer?: { getGBuffer(): { renderPassId: number } } | null;
}

export function isDrawingGeometryBuffer(scene: Scene): boolean {
  const buffer = (scene as IGeometryBufferScene).geometryBufferRenderer?.getGBuffer();
  return buffer?.renderPassId === scene.getEngine().currentRenderPassId;
}

function writesMotion({ defines, name }: Effect): boolean {
  const isGraph = (name as { vertex?: string }).vertex?.startsWith("nodeMaterial");
  return !isGraph && defines.includes("BONES_VELOCITY_ENABLED") && /VELOCITY(_LINEAR)?$/m.test(defines);
}

/**
 * Babylon reads a bone's last pose from uniforms, which hold no shard's. With the present pose for the last, motion
 * vectors show the camera's motion alone.
 */
function withStillBones(source: string): string {
  return source.replace(/previousInfluence\s*=\s*(uniforms\.)?mPreviousBones[^;]*/, "previousInfluence = influence");
}

/** Each instance of a draw reads the bones of the next copy. */
function withCopies(source: string, isWgsl: boolean): string {
  const [declaration, copies, instance] = isWgsl
    ? [`${COPIES_UNIFORM}: vec2f`, `uniforms.${COPIES_UNIFORM}`, "f32(vertexInputs.instanceIndex)"]
    : [`vec2 ${COPIES_UNIFORM}`, COPIES_UNIFORM, "float(gl_InstanceID)"];
  // Babylon's reader takes a sampler of low precision, and copies lie far apart.
  return source
    .replace("readMatrixFromRawSampler(sampler2D", "readMatrixFromRawSampler(highp sampler2D")
    .replace(/(uniform|var)\b[^;#]*\bboneSampler\b[^;]*;/, `$&\nuniform ${declaration};\n`)
    .replaceAll(/readMatrixFromRawSampler\(boneSampler,/g, `$& ${copies}.x + ${copies}.y * ${instance} + `);
}

/** What a shard mesh is drawn with, in place of the effect that a material or a pass gives it. */
export function shardEffectOf(effect: Effect, drawsCopies: boolean): Effect {
  const still = writesMotion(effect);
  if (!still && !drawsCopies) return effect;
  const edit = (stage: string, source: string): string => {
    if (stage !== "vertex") return source;
    const edited = still ? withStillBones(source) : source;
    return drawsCopies ? withCopies(edited, effect.shaderLanguage === ShaderLanguage.WGSL) : edited;
  };
  const defines = [drawsCopies ? "CLOUDBURST_SHARD_COPIES" : "CLOUDBURST_STILL_BONES"];
  const change = { defines, attributes: [], uniforms: [COPIES_UNIFORM], samplers: [], edit };
  return deriveEffect(effect, change, effect.isReady());
}
