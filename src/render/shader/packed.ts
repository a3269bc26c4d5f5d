import { Color4, type Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector2, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { FloatArray } from "@babylonjs/core/types.js";
import type { IPackedType } from "./shaderChunk.js";
import { COMPONENTS, floatType, functionSource, structSource, typed, type Language } from "./shaderTypes.js";

type Lane = "x" | "y" | "z" | "w";
type Pair = "xy" | "yz" | "zw";
type Swizzle = Lane | Pair | "xyz" | "xyzw";

/** Where a field lies: in a vector's components, or in those of a matrix's column, as in `"2.xy"`. */
type Slot = Swizzle | `${0 | 1 | 2 | 3}.${Swizzle}`;

type Layout = Readonly<Record<string, Slot>>;

type SlotValue<S> = S extends `${number}.${infer Components}`
  ? SlotValue<Components>
  : S extends Lane
    ? number | boolean
    : readonly number[] | (S extends Pair ? Vector2 : S extends "xyz" ? Vector3 | Color3 : Vector4 | Color4);

export type PackedFields<L> = { readonly [Name in keyof L]?: SlotValue<L[Name]> };

interface IStorage {
  Vector2: Vector2;
  Vector3: Vector3;
  Vector4: Vector4;
  Color4: Color4;
  Matrix: Matrix;
}

const LANES = "xyzw";

/** Named fields in one vector or matrix. Shaders see the struct `Cb<name>`, and TypeScript sets the same names. */
export class Packed<Type extends keyof IStorage, L extends Layout> implements IPackedType {
  public readonly offsets = {} as Record<keyof L, number>;

  public constructor(
    public readonly name: string,
    public readonly valueType: Type,
    private readonly layout: L,
  ) {
    for (const [field, slot] of Object.entries(layout)) {
      this.offsets[field as keyof L] = 4 * (parseInt(slot) || 0) + LANES.indexOf(componentsOf(slot)[0]);
    }
  }

  public get glsl(): string {
    return this.source("glsl");
  }

  public get wgsl(): string {
    return this.source("wgsl");
  }

  /** A value for a uniform. What `fields` leaves out is 0. */
  public create(fields: PackedFields<L> = {}): PackedValue<Type, L> {
    return new PackedValue(this).set(fields);
  }

  /** Writes fields into an array of such values, such as a vertex buffer, for the one that starts at `start`. */
  public write(numbers: FloatArray, start: number, fields: PackedFields<L>): void {
    for (const name in fields) {
      const value = fields[name] as SlotValue<Slot>;
      const at = start + this.offsets[name];
      if (typeof value !== "object") numbers[at] = Number(value);
      else if ("toArray" in value) value.toArray(numbers as number[], at);
      else for (let index = 0; index < value.length; index++) numbers[at + index] = value[index];
    }
  }

  private source(language: Language): string {
    const struct = `Cb${this.name}`;
    const size = COMPONENTS[this.valueType];
    const storage = floatType(size, language);
    const fields = Object.entries(this.layout);
    const members = fields.map(([field, slot]) =>
      typed(field, floatType(componentsOf(slot).length, language), language),
    );
    const reads = fields.map(([, slot]) => `value${size === 16 ? slot.replace(/\d/, "[$&]") : `.${slot}`}`);
    const writes = new Array<string | null>(size).fill("0.0");
    for (const [field, slot] of fields) {
      writes.fill(null, this.offsets[field], this.offsets[field] + componentsOf(slot).length);
      writes[this.offsets[field]] = `fields.${field}`;
    }
    const convert = (verb: string, parameter: string, from: string, to: string, parts: unknown[]): string =>
      functionSource(
        `cb${verb}${this.name}`,
        [typed(parameter, from, language)],
        to,
        ` return ${to}(${parts.join(", ")});`,
        language,
      );
    return [
      structSource(struct, members, language),
      convert("Unpack", "value", storage, struct, reads),
      // Only vectors pass from one block to the next.
      size < 16 ? convert("Pack", "fields", struct, storage, writes.filter(Boolean)) : "",
    ].join("\n");
  }
}

function componentsOf(slot: Slot): string {
  return slot.replace(/\d\./, "");
}

/** The numbers of a packed uniform. */
export class PackedValue<Type extends keyof IStorage = keyof IStorage, L extends Layout = Layout> {
  /** What is bound. It stays the same object. */
  public readonly value: IStorage[Type];

  private readonly numbers: number[];

  public constructor(private readonly type: Packed<Type, L>) {
    this.value = new { Vector2, Vector3, Vector4, Color4, Matrix }[type.valueType]() as IStorage[Type];
    this.numbers = new Array<number>(COMPONENTS[type.valueType]).fill(0);
  }

  /** A field of one number. */
  public get(name: keyof L): number {
    return this.numbers[this.type.offsets[name]];
  }

  public set(fields: PackedFields<L>): this {
    this.type.write(this.numbers, 0, fields);
    this.value.fromArray(this.numbers);
    return this;
  }

  /** As `set`, for one field of one number or of four. What is set for every draw would otherwise make a lot of garbage. */
  public setField(name: keyof L, x: number, y?: number, z = 0, w = 0): void {
    const { numbers } = this;
    const at = this.type.offsets[name];
    numbers[at] = x;
    if (y !== undefined) {
      numbers[at + 1] = y;
      numbers[at + 2] = z;
      numbers[at + 3] = w;
    }
    this.value.fromArray(numbers);
  }

  /** Where each field is a vector that holds one number of four things, sets those of one thing. */
  public setLane(lane: number, fields: { readonly [Name in keyof L]?: number }): void {
    this.type.write(this.numbers, lane, fields as PackedFields<L>);
    this.value.fromArray(this.numbers);
  }
}

/** The type of the values that a packed type creates. */
export type ValueOf<T> = T extends Packed<infer Type, infer L> ? PackedValue<Type, L> : never;

/**
 * Declares the fields of a packed port, uniform or attribute, for GLSL, WGSL and TypeScript at once.
 * @example
 * const Lens = definePacked("Lens", "Vector4", { forward: "xyz", orthographic: "w" });
 */
export function definePacked<Type extends keyof IStorage, const L extends Layout>(
  name: string,
  valueType: Type,
  layout: L,
): Packed<Type, L> {
  return new Packed(name, valueType, layout);
}
