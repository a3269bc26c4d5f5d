import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../core/cleanup.js";
import { joinFrameLoop, type IFrameMember } from "../core/frameLoop.js";
import { removeFrom } from "../core/lists.js";
import { perScene } from "../core/perScene.js";
import { editBeforeCompiling } from "../engine/materials/recompile.js";
import { skyOf } from "../render/sky/sky.js";
import { weatherOf } from "../weather/weather.js";
import { BoltMesh } from "./boltMesh.js";
import { DirectFlash } from "./directFlash.js";
import type { IDischarge } from "./discharge.js";
import { FlashLight } from "./flashLight.js";
import { FlashLimiter } from "./flashLimiter.js";

/** The share of a flash that comes from the whole sky, casts no shadow, and so reaches indoors. */
const AMBIENT_SHARE = 0.2;

/** What one `Lightning` would like to show in this frame. */
export interface IFlashRequest {
  enabled: boolean;
  gentle: boolean;
  layerMask: number;
  discharge: IDischarge | null;
  /** A share of the discharge's peak. */
  level: number;
  /** The share of `level` that the bolt's branches have. */
  branches: number;
  onError(message: string): void;
}

/** Shows the brightest of a scene's requests, through one limiter, one bolt and one flash. */
export class SceneFlash implements IFrameMember {
  public bolt: BoltMesh | null = null;

  private readonly requests: IFlashRequest[] = [];
  private readonly limiter = new FlashLimiter();
  private readonly light: FlashLight;
  private readonly cleanup = new Cleanup();
  private readonly color = new Color3(0.8, 0.86, 1);
  private direct: DirectFlash | null = null;
  private leaveLoop?: () => void;
  private sceneTime = 0;
  private branches = 0;

  public constructor(private readonly scene: Scene) {
    this.light = new FlashLight(scene);
  }

  /** Takes `request` into account every frame, until the returned function is called. */
  public add(request: IFlashRequest): () => void {
    const { scene, requests, cleanup } = this;
    requests.push(request);
    if (requests.length === 1) {
      cleanup.add(() => {
        this.leaveLoop?.();
        this.light.release();
        this.bolt = this.direct = null;
        this.limiter.level = 0;
        weatherOf(scene).flash.color.setAll(0);
      });
      this.direct = new DirectFlash(scene, cleanup);
      cleanup.add(editBeforeCompiling(scene, () => requests.some(({ enabled }) => enabled) && this.editMaterials()));
      this.bolt = new BoltMesh(scene, cleanup, (message) => requests.forEach((each) => each.onError(message)));
    }
    // Joining anew puts this after everything that makes a request.
    this.leaveLoop?.();
    this.leaveLoop = joinFrameLoop(scene, this);
    return () => {
      removeFrom(requests, request);
      if (requests.length === 0) cleanup.run();
    };
  }

  public isReady(): boolean {
    this.editMaterials();
    return [this.bolt!.sky.isReady(), this.direct!.isReady()].every(Boolean);
  }

  public tick(seconds: number): void {
    this.sceneTime += seconds;
  }

  public advance(): void {
    const { limiter } = this;
    let best: IFlashRequest | null = null;
    let gentle = false;
    let layerMask = 0;
    for (const request of this.requests) {
      if (!request.enabled) continue;
      gentle ||= request.gentle;
      layerMask |= request.layerMask;
      if (!best || request.level > best.level) best = request;
    }
    if (best) this.light.prepare();
    else this.light.release();
    limiter.step(best?.discharge ?? null, best?.level ?? 0, gentle, this.sceneTime, performance.now() / 1000);

    const { level } = limiter;
    const discharge = limiter.source as IDischarge | null;
    const { flash } = weatherOf(this.scene);
    this.color.scaleToRef(level * (discharge?.power ?? 0), flash.color);
    if (discharge) flash.direction.copyFrom(discharge.direction);
    this.direct!.update(best !== null);
    // Branches may brighten only with the flash, or they would flicker past the limiter.
    const branches = best?.discharge === discharge ? best.branches * level : 0;
    this.branches = limiter.rising ? branches : Math.min(this.branches, branches);
    this.bolt!.show(discharge, level, this.branches, 1 - skyOf(this.scene).cloudCover);
    this.bolt!.sky.mesh.isVisible = best !== null;
    if (best) this.bolt!.sky.mesh.layerMask = layerMask;
  }

  public update(): void {
    const { color, direction } = weatherOf(this.scene).flash;
    if (this.limiter.level > 0) this.light.shine({ color: color.scale(AMBIENT_SHARE), direction });
  }

  private editMaterials(): void {
    this.light.prepare();
    this.direct!.coverMaterials();
  }
}

export const sceneFlashOf = /* @__PURE__ */ perScene((scene) => new SceneFlash(scene));
