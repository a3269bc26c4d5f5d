import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { removeFrom } from "../core/lists.js";
import { perScene } from "../core/perScene.js";

/** What the pools on a mesh show, which a puddle among them goes by. */
export interface IPoolLook {
  readonly hasDetail: boolean;
  readonly hasMirror: boolean;
}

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
  /** Pushes its water aside between two world points, as a wheel does. */
  track?(from: Vector3, to: Vector3): void;
  /** The mesh that a world point lies on, if that is one which it can wet. */
  groundAt?(point: Vector3): AbstractMesh | null;
  /** How wet it makes a mesh where rain reaches that, from 0 to 1. */
  wetnessOf?(mesh: AbstractMesh): number;
  readonly poolLook?: IPoolLook;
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

  public groundAt(point: Vector3): AbstractMesh | null {
    return this.sources.map((source) => source.groundAt?.(point)).find(Boolean) ?? null;
  }

  public wetnessOf(mesh: AbstractMesh): number {
    return Math.max(0, ...this.sources.map((source) => source.wetnessOf?.(mesh) ?? 0));
  }

  /** Null on dry ground. */
  public poolLookOf(mesh: AbstractMesh): IPoolLook | null {
    return this.sources.find((source) => source.wetnessOf?.(mesh))?.poolLook ?? null;
  }

  public track(from: Vector3, to: Vector3): void {
    for (const source of this.sources) source.track?.(from, to);
  }

  public splash(point: Vector3, strength: number): void {
    for (const source of this.sources) source.splash(point, strength);
  }
}

export const groundWaterOf = /* @__PURE__ */ perScene(() => new GroundWater());
