import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import {
  booleanOption,
  byQuality,
  choiceOption,
  colorOption,
  meshFilterOption,
  numberOption,
  qualityOption,
  sizeOption,
  textureOption,
  vector3Option,
} from "../core/optionRules.js";
import type { OptionRules } from "../core/optionStore.js";

export function puddleRules(): OptionRules {
  return {
    position: vector3Option(Vector3.Zero(), -1e12, 1e12),
    size: sizeOption(2, 0.001, 1e6),
    angle: numberOption(0),
    mask: textureOption(),
    seed: numberOption(1),
    softness: numberOption(0.3, 0, 1),
    level: numberOption(1, 0, 1),
    followRain: booleanOption(false),
    fillTime: numberOption(30, 0.01, 1e6),
    dryTime: numberOption(60, 0.01, 1e6),
    dampTime: numberOption(30, 0, 1e6),
    color: colorOption(new Color3(0.82, 0.8, 0.76)),
    opacity: numberOption(0.15, 0, 1),
    texture: textureOption(),
    swirl: numberOption(0.02, 0, 1),
    reflection: byQuality(choiceOption("mirror", ["mirror", "environment"]), {
      low: "environment",
      medium: "mirror",
      high: "mirror",
    }),
    reflectionExclude: meshFilterOption(),
    reflectance: numberOption(0.06, 0, 1),
    quality: qualityOption(),
  };
}
