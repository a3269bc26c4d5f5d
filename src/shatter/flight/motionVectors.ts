import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { deriveEffect } from "../../engine/materials/deriveEffect.js";

/** A member that a scene has only once the user has imported its module. */
interface IGeometryBufferScene {
  geometryBufferRenderer?: { getGBuffer(): { renderPassId: number } } | null;
}

export function isDrawingGeometryBuffer(scene: Scene): boolean {
  const buffer = (scene as IGeometryBufferScene).geometryBufferRenderer?.getGBuffer();
  return buffer?.renderPassId === scene.getEngine().currentRenderPassId;
}

/**
 * Babylon reads a bone's last pose from uniforms, which hold no shard's. An effect that writes motion vectors is
 * exchanged for one that takes the present pose for the last, so that they show the camera's motion alone.
 */
export function withoutBoneMotion(effect: Effect): Effect {
  const { defines } = effect;
  const isGraph = (effect.name as { vertex?: string }).vertex?.startsWith("nodeMaterial");
  if (isGraph || !defines.includes("BONES_VELOCITY_ENABLED") || !/VELOCITY(_LINEAR)?$/m.test(defines)) return effect;
  const edit = (_stage: string, source: string): string =>
    source.replace(/previousInfluence\s*=\s*(uniforms\.)?mPreviousBones[^;]*/, "previousInfluence = influence");
  const change = { defines: ["CLOUDBURST_STILL_BONES"], attributes: [], uniforms: [], samplers: [], edit };
  return deriveEffect(effect, change, effect.isReady());
}
