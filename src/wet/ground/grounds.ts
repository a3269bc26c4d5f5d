import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { drawnCamerasOf, isOverlay, rigRootOf, WORLD_LAYERS } from "../../engine/cameras.js";
import { FullPass } from "../../render/shader/fullPass.js";
import type { ShelterReader } from "../../weather/shelter/shelterReader.js";
import { mirrorsOf } from "../../weather/water/mirror/mirrors.js";
import type { IWeathering } from "./groundMemory.js";
import { Lee } from "./lee.js";
import { memoryShader } from "./memoryShader.js";
import { ViewGround, type IGroundSettings } from "./viewGround.js";

/** The grounds of one `WetSurfaces`: one for each camera that is drawn. */
export class Grounds {
  public readonly lee: Lee;

  private readonly grounds = new Map<Camera, ViewGround>();
  private readonly pass: FullPass;
  private weathering: IWeathering | null = null;

  public constructor(
    private readonly scene: Scene,
    private readonly settings: IGroundSettings,
    private readonly shelter: ShelterReader,
    cleanup: Cleanup,
  ) {
    this.lee = cleanup.own(new Lee(scene, shelter));
    this.pass = new FullPass(scene, memoryShader, cleanup);
    cleanup.add(() => this.follow([]));
    // Added after the shelter's observer, so that the maps are up to date.
    cleanup.observe(scene.onBeforeRenderTargetsRenderObservable, () => {
      const { weathering } = this;
      this.weathering = null;
      for (const { map, memory, camera } of weathering ? this.grounds.values() : [])
        if (map) memory?.update(map, camera, shelter, this.lee, weathering!);
    });
  }

  public get all(): Iterable<ViewGround> {
    return this.grounds.values();
  }

  /** The camera's own. A reflection probe's or a portal's camera borrows the first. */
  public of(eye: Camera): ViewGround | undefined {
    return this.grounds.get(rigRootOf(eye)) ?? this.grounds.values().next().value;
  }

  public isReady(): boolean {
    const mapped = this.work(true);
    return [
      mapped,
      this.pass.isReady(),
      !this.settings.mayMirror || ![...this.all].some(({ map }) => map) || mirrorsOf(this.scene).isReady(),
    ].every(Boolean);
  }

  /** Once a frame. */
  public update(weathering: IWeathering): void {
    this.weathering = weathering;
    this.lee.update();
    if (weathering.wetness > 0) this.work(false);
    mirrorsOf(this.scene).update();
  }

  /** Frees those of all other cameras. */
  public follow(cameras: readonly Camera[]): void {
    for (const [camera, ground] of this.grounds)
      if (!cameras.includes(camera) && this.grounds.delete(camera)) ground.dispose();
    for (const camera of cameras)
      if (!this.grounds.has(camera)) this.grounds.set(camera, new ViewGround(camera, this.settings, this.pass));
  }

  private work(waiting: boolean): boolean {
    this.follow(drawnCamerasOf(this.scene).filter((camera) => camera.layerMask & WORLD_LAYERS && !isOverlay(camera)));
    return [...this.all].map((ground) => ground.update(this.shelter.focusOf(ground.camera), waiting)).every(Boolean);
  }
}
