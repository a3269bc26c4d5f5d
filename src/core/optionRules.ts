import { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Node } from "@babylonjs/core/node.js";
import type { MeshFilter } from "./meshFilter.js";
import type { Quality } from "./quality.js";

/** What one option accepts, and its default. */
export interface IOptionRule<T> {
  /** Completes "… must be". */
  readonly allowed: string;
  /** Set in the constructor only. */
  readonly fixed?: boolean;
  /** The members of a vector or colour, which is copied in and may be edited in place. */
  readonly members?: readonly string[];
  defaultFor(quality: Quality): T;
  /** The value to keep, or the kind of error to throw. With `clamp`, a finite number is brought into range. */
  parse(value: unknown, clamp: boolean): T | Refusal;
}

export type Refusal = TypeErrorConstructor | RangeErrorConstructor;

export function isRefusal(result: unknown): result is Refusal {
  return result === TypeError || result === RangeError;
}

export function describeValue(value: unknown): string {
  if (typeof value === "string") return `"${value}"`;
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "a list";
  if (typeof value !== "object" || value === null) return String(value);
  return typeof value.toString === "function" && value.toString !== Object.prototype.toString
    ? `${value}`
    : "an object";
}

/** Applies a rule, or throws an error that names the class, the option, the value and what is allowed. */
export function parseOption<T>(
  owner: string,
  name: string,
  rule: IOptionRule<T>,
  value: unknown,
  clamp: boolean,
  quality: Quality = "medium",
): T {
  if (value === undefined) return rule.defaultFor(quality);
  const result = rule.parse(value, clamp);
  if (isRefusal(result)) throw new result(`${owner}: ${name} must be ${rule.allowed}, not ${describeValue(value)}.`);
  return result;
}

/** Throws unless `options` is absent, or an object that holds none but the known names. */
export function checkOptionNames(owner: string, options: unknown, known: readonly string[]): void {
  if (options === undefined) return;
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new TypeError(`${owner}: options must be an object, not ${describeValue(options)}.`);
  }
  for (const [name, value] of Object.entries(options)) {
    if (known.includes(name)) continue;
    throw new TypeError(`${owner}: unknown option ${name} (${describeValue(value)}). Allowed: ${known.join(", ")}.`);
  }
}

function parseNumber(value: unknown, min: number, max: number, clamp: boolean): number | Refusal {
  if (typeof value !== "number") return TypeError;
  if (!Number.isFinite(value)) return RangeError;
  if (value >= min && value <= max) return value;
  return clamp ? Math.min(max, Math.max(min, value)) : RangeError;
}

function describeRange(min: number, max: number): string {
  if (max < Infinity) return ` from ${min} to ${max}`;
  return min > -Infinity ? ` of at least ${min}` : "";
}

export function numberOption(fallback: number, min = -Infinity, max = Infinity): IOptionRule<number> {
  return {
    allowed: `a finite number${describeRange(min, max)}`,
    defaultFor: () => fallback,
    parse: (value, clamp) => parseNumber(value, min, max, clamp),
  };
}

export function integerOption(fallback: number, min: number, max: number): IOptionRule<number> {
  return {
    allowed: `a whole number${describeRange(min, max)}`,
    defaultFor: () => fallback,
    parse: (value, clamp) => {
      const number = parseNumber(value, min, max, clamp);
      if (isRefusal(number) || Number.isInteger(number)) return number;
      return clamp ? Math.round(number) : RangeError;
    },
  };
}

export function testedOption<T>(allowed: string, fallback: T, test: (value: unknown) => boolean): IOptionRule<T> {
  return { allowed, defaultFor: () => fallback, parse: (value) => (test(value) ? (value as T) : TypeError) };
}

export function booleanOption(fallback: boolean): IOptionRule<boolean> {
  return testedOption("true or false", fallback, (value) => typeof value === "boolean");
}

export function choiceOption<T extends string>(fallback: T, choices: readonly T[]): IOptionRule<T> {
  return {
    allowed: `one of ${choices.map(describeValue).join(", ")}`,
    defaultFor: () => fallback,
    parse: (value) =>
      choices.includes(value as T) ? (value as T) : typeof value === "string" ? RangeError : TypeError,
  };
}

function tupleOption<T extends { clone(): T }>(
  type: new () => T,
  noun: string,
  members: readonly string[],
  fallback: T,
  min: number,
  max: number,
): IOptionRule<T> {
  return {
    allowed: `${noun} of finite numbers${describeRange(min, max)}`,
    members,
    defaultFor: () => fallback.clone(),
    parse: (value, clamp) => {
      if (!(value instanceof type)) return TypeError;
      const copy = value.clone();
      const numbers = copy as unknown as Record<string, number>;
      for (const member of members) {
        const number = parseNumber(numbers[member], min, max, clamp);
        if (isRefusal(number)) return number;
        numbers[member] = number;
      }
      return copy;
    },
  };
}

export function vector3Option(fallback: Vector3, min = -Infinity, max = Infinity): IOptionRule<Vector3> {
  return tupleOption(Vector3, "a Vector3", ["x", "y", "z"], fallback, min, max);
}

export function colorOption(fallback: Color3): IOptionRule<Color3> {
  return tupleOption(Color3, "a Color3", ["r", "g", "b"], fallback, 0, Infinity);
}

/** A `Vector2`, for which one number may stand. */
export function sizeOption(fallback: number, min: number, max: number): IOptionRule<Vector2> {
  const rule = tupleOption(Vector2, "a number or a Vector2", ["x", "y"], new Vector2(fallback, fallback), min, max);
  return {
    ...rule,
    parse: (value, clamp) => rule.parse(typeof value === "number" ? new Vector2(value, value) : value, clamp),
  };
}

export function textureOption(): IOptionRule<BaseTexture | null> {
  return nullable(testedOption("a 2D texture", null, (value) => value instanceof BaseTexture && !value.isCube));
}

export function functionOption<T>(): IOptionRule<T | null> {
  return nullable(testedOption("a function", null, (value) => typeof value === "function"));
}

export function meshFilterOption(): IOptionRule<MeshFilter | null> {
  const isFilter = (value: unknown): boolean =>
    typeof value === "function" || (Array.isArray(value) && value.every((item) => item instanceof Node));
  return nullable(testedOption("a list of nodes or a predicate", null, isFilter));
}

export function qualityOption(): IOptionRule<Quality> {
  return choiceOption<Quality>("medium", ["low", "medium", "high"]);
}

/** Also allows null, and makes it the default. */
export function nullable<T>(rule: IOptionRule<T>): IOptionRule<T | null> {
  return {
    ...rule,
    allowed: `${rule.allowed}, or null`,
    defaultFor: () => null,
    parse: (value, clamp) => (value === null ? null : rule.parse(value, clamp)),
  };
}

export function fixed<T>(rule: IOptionRule<T>): IOptionRule<T> {
  return { ...rule, fixed: true };
}

export function byQuality<T>(rule: IOptionRule<T>, defaults: Readonly<Record<Quality, T>>): IOptionRule<T> {
  return { ...rule, defaultFor: (quality) => defaults[quality] };
}

/** Checks the point that a method is given. Games pass one every frame, so a good one is not copied. */
export function checkPoint(owner: string, point: unknown): Vector3 {
  if (point instanceof Vector3 && Number.isFinite(point.x + point.y + point.z)) return point;
  return parseOption(owner, "point", vector3Option(Vector3.ZeroReadOnly), point ?? null, false);
}
