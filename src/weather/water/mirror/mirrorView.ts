import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Matrix, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { frameSeconds } from "../../../core/frameLoop.js";
import { removeFrom } from "../../../core/lists.js";
import { unitsPerMeter } from "../../../core/units.js";
import type { IWaterQuality } from "../waterQuality.js";
import { screenRectToRef } from "./mirrorMath.js";
import { MirrorPass } from "./mirrorPass.js";
import type { IMirrorPlane, IMirrorSurface, IVisibleSurface } from "./mirrorSurface.js";

/** Surfaces within this many metres of one height share a pass. */
const SAME_HEIGHT = 0.03;
const FADE_SECONDS = 0.3;
/** A height that has a pass keeps it until another covers this much more of the screen. */
const HYSTERESIS = 1.5;

interface IRankedSurface extends IVisibleSurface<MirrorPass> {
  /** Whether it asks for a mirror in this frame, and did in the last. */
  asks: boolean;
  asked: boolean;
  /** The first surface at its height, which holds the score of them all. */
  leader: IRankedSurface | null;
  score: number;
  wanted: boolean;
}

function isSamePlane(one: IMirrorPlane, other: IMirrorPlane, tolerance: number): boolean {
  return Math.abs(one.height - other.height) <= tolerance && one.normal.equals(other.normal);
}

/** Deals one camera's few mirror passes to the heights that cover most of its screen. */
export class MirrorView {
  /** From a world point to the screen, from 0 to 1 and times `w`. */
  public readonly toScreen = Matrix.Zero();
  public lastFrame = -1;

  private readonly ranked: IRankedSurface[] = [];
  private readonly entries = new Map<IMirrorSurface, IRankedSurface>();
  private readonly passes: MirrorPass[] = [];

  public constructor(public readonly camera: Camera) {}

  public visibilityOf(surface: IMirrorSurface): IVisibleSurface<MirrorPass> | null {
    return this.entries.get(surface) ?? null;
  }

  public forget(surface: IMirrorSurface): void {
    removeFrom<IVisibleSurface | null>(this.ranked, this.visibilityOf(surface));
    this.entries.delete(surface);
  }

  /** Compiles what a pass may draw. All passes use the same shaders. */
  public isReady(surfaces: readonly IMirrorSurface[]): boolean {
    this.track(surfaces);
    return (this.passes[0] ??= new MirrorPass(this.camera, this.ranked)).isReady();
  }

  /** Plans this frame's passes: at most `limit`. */
  public update(surfaces: readonly IMirrorSurface[], limit: number, quality: IWaterQuality): void {
    const { camera, toScreen, passes } = this;
    const tolerance = SAME_HEIGHT * unitsPerMeter(camera.getScene());
    this.track(surfaces);
    camera.getViewMatrix().multiplyToRef(camera.getProjectionMatrix(), toScreen);
    this.measure(tolerance);
    this.release(limit, tolerance);
    this.assign(limit, tolerance);
    for (const pass of passes) pass.schedule(quality);
    const { m } = toScreen;
    for (let at = 0; at < 16; at += 4) {
      toScreen.setRowFromFloats(at / 4, (m[at] + m[at + 3]) / 2, (m[at + 1] + m[at + 3]) / 2, 0, m[at + 3]);
    }
  }

  public dispose(): void {
    for (const pass of this.passes) pass.dispose();
  }

  private track(surfaces: readonly IMirrorSurface[]): void {
    for (let index = this.ranked.length; index < surfaces.length; index++) {
      const surface = surfaces[index];
      // Written out, since a spread would give each a shape of its own.
      const entry = {
        surface,
        rect: new Vector4(),
        area: 0,
        pass: null,
        weight: 0,
        asks: false,
        asked: false,
        leader: null,
        score: 0,
        wanted: false,
      };
      this.ranked.push(entry);
      this.entries.set(surface, entry);
    }
  }

  private measure(tolerance: number): void {
    const { camera, ranked } = this;
    const active = this.lastFrame === camera.getScene().getFrameId();
    const leaders: IRankedSurface[] = [];
    const planes: IMirrorPlane[] = [];
    for (const entry of ranked) {
      const { surface, rect } = entry;
      const { minimumWorld, maximumWorld } = surface.bounds;
      const drawn = active && surface.shown && surface.isSeenBy(camera);
      const seen = drawn && screenRectToRef(minimumWorld, maximumWorld, this.toScreen, rect);
      entry.area = seen ? (rect.z - rect.x) * (rect.w - rect.y) : 0;
      surface.seen ||= seen;
      entry.asked = entry.asks;
      entry.asks = seen && surface.wantsMirror && camera.globalPosition.y > surface.height;
      entry.score = 0;
      entry.leader = null;
      if (!entry.asks) continue;
      const leader = (entry.leader =
        leaders[planes.findIndex((other) => isSamePlane(other, surface, tolerance))] ?? entry);
      leader.score += entry.area * (entry.pass ? HYSTERESIS : 1);
      if (leader !== entry || entry.score === 0) continue;
      leaders.push(entry);
      planes.push({ height: surface.height, normal: surface.normal });
    }
  }

  /** Fades out the surfaces that have lost their pass. The others set the height of theirs. */
  private release(limit: number, tolerance: number): void {
    const { ranked, passes } = this;
    const fade = frameSeconds(this.camera.getScene()) / FADE_SECONDS;
    for (const pass of passes) pass.height = NaN;
    for (let index = 0; index < ranked.length; index++) {
      const entry = ranked[index];
      let rank = 0;
      for (let other = 0; entry.score > 0 && rank < limit && other < ranked.length; other++) {
        const lead = ranked[other].score - entry.score;
        if (lead > 0 || (lead === 0 && other < index)) rank++;
      }
      entry.wanted = entry.score > 0 ? rank < limit : (entry.leader?.wanted ?? false);
      const { pass } = entry;
      entry.weight = pass ? Math.min(1, entry.weight + (entry.wanted ? fade : -fade)) : 0;
      if (!pass) continue;
      const lost = !entry.asks || entry.weight <= 0 || passes.indexOf(pass) >= limit;
      if (!lost && pass.isFree) pass.take(entry.surface);
      else if (lost || !isSamePlane(pass, entry.surface, tolerance)) entry.pass = null;
    }
  }

  private assign(limit: number, tolerance: number): void {
    const { ranked, passes } = this;
    for (const entry of ranked) {
      if (!entry.wanted || entry.pass) continue;
      let chosen = -1;
      for (let slot = Math.min(limit - 1, passes.length); slot >= 0; slot--) {
        if (passes[slot]?.isFree ?? true) chosen = slot;
        if (chosen === slot || !isSamePlane(passes[slot], entry.surface, tolerance)) continue;
        chosen = slot;
        break;
      }
      if (chosen < 0) continue;
      const pass = (entry.pass = passes[chosen] ??= new MirrorPass(this.camera, ranked));
      if (pass.isFree) pass.take(entry.surface);
      // A surface that has just come into view has no earlier look to fade from.
      if (!entry.asked) entry.weight = 1;
    }
  }
}
