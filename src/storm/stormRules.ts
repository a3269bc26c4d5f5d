import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import {
  booleanOption,
  colorOption,
  integerOption,
  nullable,
  numberOption,
  qualityOption,
  vector3Option,
  type IOptionRule,
} from "../core/optionRules.js";
import type { OptionRules } from "../core/optionStore.js";
import { WORLD_LAYERS } from "../engine/cameras.js";
import { presetOption } from "./presets.js";

/** A setter takes any vector, since one that is animated may pass through zero. */
function directionOption(): IOptionRule<Vector3> {
  const rule = vector3Option(Vector3.Zero());
  return {
    ...rule,
    allowed: `${rule.allowed} with some x or z`,
    parse: (value, clamp) =>
      !clamp && value instanceof Vector3 && value.x === 0 && value.z === 0 ? RangeError : rule.parse(value, clamp),
  };
}

function partOption(optional: boolean): IOptionRule<unknown> {
  const isOptions = (value: unknown): boolean =>
    typeof value === "object" && value !== null && (value.constructor?.name ?? "Object") === "Object";
  return {
    allowed: `an object of options${optional ? ", or false" : ""}`,
    fixed: true,
    defaultFor: () => ({}),
    parse: (value) => (isOptions(value) || (optional && value === false) ? value : TypeError),
  };
}

/** A part that a storm has only if it is asked for. */
function extraPartOption(): IOptionRule<unknown> {
  const rule = partOption(true);
  return {
    ...rule,
    allowed: "true, false or an object of options",
    defaultFor: () => false,
    parse: (value, clamp) => rule.parse(value === true ? {} : value, clamp),
  };
}

export function stormRules(): OptionRules {
  return {
    preset: presetOption(),
    windDirection: nullable(directionOption()),
    clouds: booleanOption(true),
    cloudColor: colorOption(Color3.White()),
    dimming: numberOption(1, 0, 1),
    quality: qualityOption(),
    seed: numberOption(1),
    layerMask: integerOption(WORLD_LAYERS, 0, 0xffffffff),
    rain: partOption(false),
    wetSurfaces: partOption(true),
    lightning: partOption(true),
    lens: extraPartOption(),
    sound: extraPartOption(),
  };
}
