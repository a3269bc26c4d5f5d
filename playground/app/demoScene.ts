import type { Scene } from "@babylonjs/core/scene.js";
import type { Quality } from "../../src/index.js";
import type { Panel } from "./panel.js";

export interface IDemoContext {
  scene: Scene;
  quality: Quality;
  panel: Panel;
  /** Aborted when the scene is left: pass it to every listener on the page. */
  signal: AbortSignal;
}

export interface IDemoScene {
  title: string;
  /** What to do in the scene, in one line. */
  hint: string;
  createAsync(context: IDemoContext): Promise<void>;
}
