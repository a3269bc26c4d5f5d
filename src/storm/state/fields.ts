import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { booleanOption, describeValue, isRefusal, numberOption, type IOptionRule } from "../../core/optionRules.js";

/** How one value is written as JSON and read back. `read` throws an error that names `path`. */
export interface IField {
  write(value: never): unknown;
  read(json: unknown, path: string): unknown;
}

export function refuse(
  path: string,
  allowed: string,
  json: unknown,
  kind: new (message: string) => Error = TypeError,
): never {
  throw new kind(
    json === undefined ? `${path} is missing.` : `${path} must be ${allowed}, not ${describeValue(json)}.`,
  );
}

function plain(rule: IOptionRule<unknown>): IField {
  return {
    // JSON has no negative zero.
    write: (value) => (value === 0 ? 0 : value),
    read: (json, path) => {
      const value = rule.parse(json, false);
      return isRefusal(value) ? refuse(path, rule.allowed, json, value) : value;
    },
  };
}

export function numberField(min?: number, max?: number): IField {
  return plain(numberOption(0, min, max));
}

export function booleanField(): IField {
  return plain(booleanOption(false));
}

export function orNull(field: IField): IField {
  return {
    write: (value) => (value === null ? null : field.write(value)),
    read: (json, path) => (json === null ? null : field.read(json, path)),
  };
}

export function listField(length: number, item: IField): IField {
  return {
    write: (values: never[]) => values.map((value) => item.write(value)),
    read: (json, path) => {
      if (!Array.isArray(json)) return refuse(path, "a list", json);
      if (json.length !== length) throw new RangeError(`${path} must have ${length} items, not ${json.length}.`);
      return Array.from(json, (value, index) => item.read(value, `${path}[${index}]`));
    },
  };
}

export function tripleField(type: typeof Vector3 | typeof Color3, min?: number, max?: number): IField {
  const list = listField(3, numberField(min, max));
  return {
    write: (value: Vector3 | Color3) => list.write(value.asArray() as never),
    read: (json, path) => new type(...(list.read(json, path) as [number, number, number])),
  };
}

/** Other names are left out on the way in, so that a game may add its own. */
export function groupField(fields: Readonly<Record<string, IField>>): IField {
  const each = (get: (name: string, field: IField) => unknown): object =>
    Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, get(name, field)]));
  return {
    write: (value: Record<string, never>) => each((name, field) => field.write(value[name])),
    read: (json, path) =>
      typeof json === "object" && json !== null && !Array.isArray(json)
        ? each((name, field) => field.read((json as Record<string, unknown>)[name], `${path}.${name}`))
        : refuse(path, "an object", json),
  };
}
