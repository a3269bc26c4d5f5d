import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { removeFrom } from "../../../core/lists.js";
import { perScene } from "../../../core/perScene.js";
import { drawnCamerasOf, eyesOf } from "../../../engine/cameras.js";
import { WATER_QUALITY } from "../waterQuality.js";
import type { IMirrorSurface } from "./mirrorSurface.js";
import { MirrorView } from "./mirrorView.js";

/** A camera keeps its mirrors for this many frames after it was last drawn. */
const IDLE_FRAMES = 120;

/** The mirror passes of one scene, which all its water shares. */
export class Mirrors {
  /** The most passes for each camera. Null goes by the surfaces' best quality. */
  public limit: number | null = null;

  private readonly surfaces: IMirrorSurface[] = [];
  private readonly views = new Map<Camera, MirrorView>();
  private plannedFrame = NaN;

  public constructor(private readonly scene: Scene) {}

  /** Counts `surface` in, until the returned function is called. */
  public add(surface: IMirrorSurface): () => void {
    this.surfaces.push(surface);
    return () => {
      removeFrom(this.surfaces, surface);
      for (const view of this.views.values()) {
        view.forget(surface);
        if (this.surfaces.length === 0) this.drop(view);
      }
    };
  }

  public viewOf(eye: Camera): MirrorView | undefined {
    return this.views.get(eye);
  }

  /** Compiles what the passes may draw, without a frame. */
  public isReady(): boolean {
    return this.limit === 0 || this.findViews().every((view) => view.isReady(this.surfaces));
  }

  /** Plans this frame's passes, once all surfaces are in place. Later calls within the frame do nothing. */
  public update(): void {
    if (this.plannedFrame === this.scene.getFrameId()) return;
    this.plannedFrame = this.scene.getFrameId();
    let best = WATER_QUALITY.low;
    for (const surface of this.surfaces) surface.place();
    for (const surface of this.surfaces) {
      surface.seen = false;
      if (surface.wantsMirror && WATER_QUALITY[surface.quality].mirrors > best.mirrors)
        best = WATER_QUALITY[surface.quality];
    }
    this.findViews();
    for (const view of this.views.values()) {
      if (view.camera.isDisposed() || this.scene.getFrameId() - view.lastFrame > IDLE_FRAMES) this.drop(view);
      else view.update(this.surfaces, this.limit ?? best.mirrors, best);
    }
  }

  private findViews(): MirrorView[] {
    return drawnCamerasOf(this.scene)
      .flatMap(eyesOf)
      .map((eye) => {
        const view = this.views.get(eye) ?? new MirrorView(eye);
        this.views.set(eye, view);
        view.lastFrame = this.scene.getFrameId();
        return view;
      });
  }

  private drop(view: MirrorView): void {
    view.dispose();
    this.views.delete(view.camera);
  }
}

export const mirrorsOf = /* @__PURE__ */ perScene((scene) => new Mirrors(scene));
