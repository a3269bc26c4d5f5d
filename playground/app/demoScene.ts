import type { Scene } from "@babylonjs/core/scene.js";
import type { Quality, WeatherSound } from "../../src/index.js";
import type { Panel } from "./panel.js";

export interface IDemoContext {
  scene: Scene;
  quality: Quality;
  panel: Panel;
  /** The page's one sound, which plays whichever scene is on. */
  sound: WeatherSound;
  /** Aborted when the scene is left: pass it to every listener on the page. */
  signal: AbortSignal;
}

export interface IDemoScene {
  title: string;
  /** What to do in the scene, in one line. */
  hint: string;
  createAsync(context: IDemoContext): Promise<void>;
}
