import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { removeFrom } from "../core/lists.js";
import { perScene } from "../core/perScene.js";

/** Water that is no decal, on the ground under a world point. A point is lent for the call only. */
export interface IGroundWaterSource {
  /** How wet that ground is, from 0 to 1. */
  wetnessAt(point: Vector3): number;
  /** Its standing water, from 0 to 1. */
  depthAt(point: Vector3): number;
  /** Starts a wave in its standing water. A strength of 1 is a firm step. */
  splash(point: Vector3, strength: number): void;
  /** Its world height, which tells a lifted foot from a planted one. Without it, whatever is over it touches it. */
  heightAt?(point: Vector3): number | null;
}

/** All such water in one scene. */
export class GroundWater {
  private readonly sources: IGroundWaterSource[] = [];

  public get isEmpty(): boolean {
    return this.sources.length === 0;
  }

  /** Counts `source` in, until the returned function is called. */
  public add(source: IGroundWaterSource): () => void {
    this.sources.push(source);
    return () => removeFrom(this.sources, source);
  }

  public wetnessAt(point: Vector3): number {
    let wetness = 0;
    for (const source of this.sources) wetness = Math.max(wetness, source.wetnessAt(point));
    return wetness;
  }

  public depthAt(point: Vector3): number {
    let depth = 0;
    for (const source of this.sources) depth = Math.max(depth, source.depthAt(point));
    return depth;
  }

  /** Null where no source knows it. */
  public heightAt(point: Vector3): number | null {
    let height = -Infinity;
    for (const source of this.sources) height = Math.max(height, source.heightAt?.(point) ?? -Infinity);
    return height > -Infinity ? height : null;
  }

  public splash(point: Vector3, strength: number): void {
    for (const source of this.sources) source.splash(point, strength);
  }
}

export const groundWaterOf = /* @__PURE__ */ perScene(() => new GroundWater());
