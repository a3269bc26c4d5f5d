import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Matrix, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { frameSeconds } from "../core/frameLoop.js";
import { unitsPerMeter } from "../core/units.js";
import { screenRectToRef } from "./mirrorMath.js";
import { MirrorPass, type ISighting } from "./mirrorPass.js";
import type { Puddle } from "./puddle.js";

/** Puddles within this many metres of one height share a pass. */
const SAME_HEIGHT = 0.03;
const FADE_SECONDS = 0.3;
/** A height that has a pass keeps it until another covers this much more of the screen. */
const LOYALTY = 1.5;

interface IRankedSighting extends ISighting {
  /** Whether it asks for a mirror in this frame, and did in the last. */
  asks: boolean;
  asked: boolean;
  /** The first sighting at its height, which holds the score of them all. */
  leader: IRankedSighting | null;
  score: number;
  wanted: boolean;
}

/** Deals one camera's few mirror passes to the heights that cover most of its screen. */
export class MirrorView {
  /** From a world point to the screen, from 0 to 1 and times `w`. */
  public readonly toScreen = Matrix.Zero();
  public lastFrame = -1;

  private readonly sightings: IRankedSighting[] = [];
  private readonly passes: MirrorPass[] = [];

  public constructor(public readonly camera: Camera) {}

  public sightingOf(puddle: Puddle): ISighting | null {
    for (let index = 0; index < this.sightings.length; index++) {
      if (this.sightings[index].puddle === puddle) return this.sightings[index];
    }
    return null;
  }

  public forget(puddle: Puddle): void {
    const index = this.sightings.findIndex((sighting) => sighting.puddle === puddle);
    if (index >= 0) this.sightings.splice(index, 1);
  }

  /** Compiles what a pass may draw. All passes use the same shaders. */
  public isReady(puddles: readonly Puddle[]): boolean {
    this.track(puddles);
    return (this.passes[0] ??= new MirrorPass(this.camera, this.sightings)).isReady();
  }

  /** Plans this frame's passes: at most `limit`, at `scale` of the camera's pixels. */
  public update(puddles: readonly Puddle[], limit: number, scale: number): void {
    const { camera, toScreen, passes } = this;
    const tolerance = SAME_HEIGHT * unitsPerMeter(camera.getScene());
    this.track(puddles);
    camera.getViewMatrix().multiplyToRef(camera.getProjectionMatrix(), toScreen);
    this.measure(tolerance);
    this.release(limit, tolerance);
    this.assign(limit, tolerance);
    for (let index = 0; index < passes.length; index++) passes[index].schedule(scale);
    const { m } = toScreen;
    for (let at = 0; at < 16; at += 4) {
      toScreen.setRowFromFloats(at / 4, (m[at] + m[at + 3]) / 2, (m[at + 1] + m[at + 3]) / 2, 0, m[at + 3]);
    }
  }

  public dispose(): void {
    for (const pass of this.passes) pass.dispose();
  }

  private track(puddles: readonly Puddle[]): void {
    for (let index = this.sightings.length; index < puddles.length; index++) {
      const seen = { puddle: puddles[index], rect: new Vector4(), area: 0, pass: null, weight: 0 };
      this.sightings.push({ ...seen, asks: false, asked: false, leader: null, score: 0, wanted: false });
    }
  }

  private measure(tolerance: number): void {
    const { camera, sightings } = this;
    const active = this.lastFrame === camera.getScene().getFrameId();
    for (let index = 0; index < sightings.length; index++) {
      const sighting = sightings[index];
      const { puddle, rect } = sighting;
      const { minimumWorld, maximumWorld } = puddle.box;
      const drawn = active && puddle.shown && (puddle.mesh.layerMask & camera.layerMask) !== 0;
      const seen = drawn && screenRectToRef(minimumWorld, maximumWorld, this.toScreen, rect);
      sighting.area = seen ? (rect.z - rect.x) * (rect.w - rect.y) : 0;
      puddle.seen ||= seen;
      sighting.asked = sighting.asks;
      sighting.asks = seen && puddle.wantsMirror && camera.globalPosition.y > puddle.basin.origin.y;
      sighting.score = 0;
      sighting.leader = null;
      if (!sighting.asks) continue;
      let leader = sighting;
      for (let other = 0; other < index && leader === sighting; other++) {
        const gap = Math.abs(sightings[other].puddle.basin.origin.y - puddle.basin.origin.y);
        if (sightings[other].score > 0 && gap <= tolerance) leader = sightings[other];
      }
      sighting.leader = leader;
      leader.score += sighting.area * (sighting.pass ? LOYALTY : 1);
    }
  }

  /** Fades out the puddles that have lost their pass. The others set the height of theirs. */
  private release(limit: number, tolerance: number): void {
    const { sightings, passes } = this;
    const fade = frameSeconds(this.camera.getScene()) / FADE_SECONDS;
    for (let index = 0; index < passes.length; index++) passes[index].height = NaN;
    for (let index = 0; index < sightings.length; index++) {
      const sighting = sightings[index];
      let rank = 0;
      for (let other = 0; sighting.score > 0 && other < sightings.length; other++) {
        const lead = sightings[other].score - sighting.score;
        if (lead > 0 || (lead === 0 && other < index)) rank++;
      }
      sighting.wanted = sighting.score > 0 ? rank < limit : (sighting.leader?.wanted ?? false);
      const { pass } = sighting;
      sighting.weight = pass ? Math.min(1, sighting.weight + (sighting.wanted ? fade : -fade)) : 0;
      if (!pass) continue;
      const height = sighting.puddle.basin.origin.y;
      const lost = !sighting.asks || sighting.weight <= 0 || passes.indexOf(pass) >= limit;
      if (lost || Math.abs(pass.height - height) > tolerance) sighting.pass = null;
      else if (Number.isNaN(pass.height)) pass.height = height;
    }
  }

  private assign(limit: number, tolerance: number): void {
    const { sightings, passes } = this;
    for (let index = 0; index < sightings.length; index++) {
      const sighting = sightings[index];
      if (!sighting.wanted || sighting.pass) continue;
      const height = sighting.puddle.basin.origin.y;
      let chosen = -1;
      for (let slot = Math.min(limit - 1, passes.length); slot >= 0; slot--) {
        const taken = passes[slot]?.height ?? NaN;
        if (Number.isNaN(taken)) chosen = slot;
        if (!(Math.abs(taken - height) <= tolerance)) continue;
        chosen = slot;
        break;
      }
      if (chosen < 0) continue;
      const pass = (sighting.pass = passes[chosen] ??= new MirrorPass(this.camera, sightings));
      if (Number.isNaN(pass.height)) pass.height = height;
      // A puddle that has just come into view has no earlier look to fade from.
      if (!sighting.asked) sighting.weight = 1;
    }
  }
}
