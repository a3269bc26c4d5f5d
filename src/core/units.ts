import type { Scene } from "@babylonjs/core/scene.js";
import { numberOption, parseOption } from "./optionRules.js";
import { perScene } from "./perScene.js";
import { checkScene } from "./targets.js";

const scaleOf = /* @__PURE__ */ perScene(() => ({ unitsPerMeter: 1 }));

/**
 * Says how many scene units make a metre: 1 unless set, from 0.000001 to 1,000,000. Sizes and speeds given in metres
 * are converted with it, from the next frame on.
 * @example
 * setUnitsPerMeter(scene, 100); // a scene built in centimetres
 */
export function setUnitsPerMeter(scene: Scene, unitsPerMeter: number): void {
  checkScene("setUnitsPerMeter", scene);
  const rule = numberOption(1, 1e-6, 1e6);
  scaleOf(scene).unitsPerMeter = parseOption("setUnitsPerMeter", "unitsPerMeter", rule, unitsPerMeter, false);
}

export function unitsPerMeter(scene: Scene): number {
  return scaleOf(scene).unitsPerMeter;
}
