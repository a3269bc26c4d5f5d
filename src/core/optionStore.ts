import { Logger } from "@babylonjs/core/Misc/logger.js";
import { checkOptionNames, describeValue, isRefusal, parseOption, type IOptionRule } from "./optionRules.js";
import type { Quality } from "./quality.js";

export type OptionRules = Readonly<Record<string, IOptionRule<unknown>>>;

/** A vector or a colour. */
interface ITuple {
  clone(): ITuple;
  copyFrom(other: ITuple): unknown;
  equals(other: ITuple): boolean;
}

interface ISlot {
  readonly name: string;
  readonly rule: IOptionRule<unknown>;
  value: unknown;
  /** The last valid state of a value that can be edited in place. */
  accepted: ITuple | null;
  /** False while it is left at its default. */
  chosen: boolean;
  warned: boolean;
}

/** The checked values of one object's options. */
export class OptionStore {
  private readonly slots = new Map<string, ISlot>();
  private readonly tupleSlots: ISlot[] = [];
  private quality: Quality | undefined;

  public constructor(
    private readonly owner: string,
    rules: OptionRules,
    options: object | undefined,
    private readonly onChanged: (name: string) => void,
  ) {
    checkOptionNames(owner, options, Object.keys(rules));
    const given = (options ?? {}) as Record<string, unknown>;
    this.quality = rules.quality && (parseOption(owner, "quality", rules.quality, given.quality, false) as Quality);
    for (const [name, rule] of Object.entries(rules)) {
      const slot: ISlot = { name, rule, value: null, accepted: null, chosen: given[name] !== undefined, warned: false };
      this.slots.set(name, slot);
      if (rule.members) this.tupleSlots.push(slot);
      this.store(name, parseOption(owner, name, rule, given[name], false, this.quality));
    }
  }

  public get<T>(name: string): T {
    return this.slots.get(name)!.value as T;
  }

  /** A user's assignment: checked, clamped, and reported if it changes anything. */
  public set(name: string, value: unknown): void {
    const slot = this.slots.get(name)!;
    const { rule, value: current, accepted } = slot;
    if (rule.fixed) {
      const refused = `${name} cannot be set to ${describeValue(value)}`;
      throw new TypeError(`${this.owner}: ${refused}: it is fixed, so give it to the constructor.`);
    }
    const parsed = parseOption(this.owner, name, rule, value, true, this.quality);
    const unchanged = accepted && parsed ? accepted.equals(parsed as ITuple) : parsed === current;
    this.store(name, parsed);
    slot.chosen = value !== undefined;
    if (unchanged) return;
    const followers = name === "quality" ? this.followQuality(parsed as Quality) : [];
    for (const changed of [name, ...followers]) this.onChanged(changed);
  }

  /** The owner's own write: neither checked nor reported. A vector keeps its identity. */
  public store(name: string, value: unknown): void {
    const slot = this.slots.get(name)!;
    if (!slot.rule.members || value === null) {
      slot.value = value;
      slot.accepted = null;
    } else if (slot.accepted) {
      (slot.value as ITuple).copyFrom(value as ITuple);
      slot.accepted.copyFrom(value as ITuple);
    } else {
      slot.value = (value as ITuple).clone();
      slot.accepted = (value as ITuple).clone();
    }
  }

  /** Reports vectors and colours that were edited in place, and undoes bad edits. */
  public acceptEdits(): void {
    for (const slot of this.tupleSlots) {
      if (slot.accepted && !slot.accepted.equals(slot.value as ITuple)) this.acceptEdit(slot);
    }
  }

  /** Moves the options that were left at a default by quality, and returns their names. */
  private followQuality(quality: Quality): string[] {
    const before = this.quality!;
    const followers = [...this.slots.values()].filter(({ rule, chosen }) => {
      const fallback = rule.defaultFor(quality);
      return !chosen && typeof fallback !== "object" && fallback !== rule.defaultFor(before);
    });
    this.quality = quality;
    for (const { name, rule } of followers) this.store(name, rule.defaultFor(quality));
    return followers.map(({ name }) => name);
  }

  private acceptEdit(slot: ISlot): void {
    const parsed = slot.rule.parse(slot.value, true);
    if (!isRefusal(parsed)) {
      this.store(slot.name, parsed);
      this.onChanged(slot.name);
      return;
    }
    if (!slot.warned) {
      const problem = `${slot.name} must be ${slot.rule.allowed}, not ${describeValue(slot.value)}`;
      Logger.Warn(`${this.owner}: ${problem}. The edit is ignored.`);
    }
    slot.warned = true;
    this.store(slot.name, slot.accepted);
  }
}
