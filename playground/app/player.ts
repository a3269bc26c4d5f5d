import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Scene } from "@babylonjs/core/scene.js";
import { WeatherSound, type Quality } from "../../src/index.js";
import type { IDemoScene } from "./demoScene.js";
import { createEngineAsync, fitToPage, type BackEnd } from "./engines.js";
import { literal } from "./listing.js";
import { Panel } from "./panel.js";

const VOLUMES = ["volume", "rainVolume", "thunderVolume", "windVolume", "stepVolume"] as const;

/** Runs one demo scene at a time. */
export class Player {
  public engine: AbstractEngine | null = null;
  public panel: Panel | null = null;
  /** Plays whichever scene is on, once it is switched on. */
  public readonly sound = new WeatherSound({ enabled: false });
  private scene: Scene | null = null;
  private leaving = new AbortController();

  /** Resolves once the scene is on screen. Calls must not overlap. */
  public async playAsync(demo: IDemoScene, backEnd: BackEnd, quality: Quality): Promise<void> {
    this.stop();
    if (this.engine?.isWebGPU !== (backEnd === "webgpu")) {
      this.engine?.dispose();
      this.engine = null;
      this.engine = await createEngineAsync(backEnd);
    }
    fitToPage(this.engine, quality);
    const scene = (this.scene = new Scene(this.engine));
    this.panel = new Panel();
    this.leaving = new AbortController();
    await demo.createAsync({ scene, quality, panel: this.panel, sound: this.sound, signal: this.leaving.signal });
    this.sound.attach(scene);
    this.panel.addCode(() => (this.sound.enabled ? `new WeatherSound(${this.volumes}).attach(scene);` : ""));
    await scene.whenReadyAsync();
    this.engine.runRenderLoop(() => scene.render());
  }

  /** Those that have been changed, as source text. */
  private get volumes(): string {
    const changed = VOLUMES.filter((name) => this.sound[name] !== 1).map((name) => [name, this.sound[name]]);
    return changed.length > 0 ? literal(Object.fromEntries(changed)) : "";
  }

  private stop(): void {
    this.engine?.stopRenderLoop();
    this.leaving.abort();
    this.panel?.gui.destroy();
    this.scene?.dispose();
    this.panel = this.scene = null;
  }
}
