import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { CloudburstBehavior } from "./behavior.js";
import { numberOption } from "./optionRules.js";
import type { OptionRules } from "./optionStore.js";
import type { TargetClasses } from "./targets.js";

/** The key of what a behavior's past has left in it besides its options, as plain data to save and restore. */
export const HISTORY = /* @__PURE__ */ Symbol("history");
/** The key of the seconds by which a clock is to gain, or lose, in its next frame. */
export const SLEW = /* @__PURE__ */ Symbol("slew");
/** The key of the seconds that a clock has been wound back by, which do not count again as it returns. */
export const REWOUND = /* @__PURE__ */ Symbol("rewound");

const CLOCK_RULES = {
  time: /* @__PURE__ */ numberOption(0, -1e12, 1e12),
  timeScale: /* @__PURE__ */ numberOption(1, 0, 1000),
};

/** A behavior in which something moves. */
export abstract class TimedBehavior<Target extends Scene | Node> extends CloudburstBehavior<Target> {
  /** How fast `time` runs against the scene's clock, from 0 (paused) to 1,000. Default 1. */
  declare public timeScale: number;

  /** @internal */
  public [SLEW] = 0;

  /** @internal */
  public [REWOUND] = 0;

  /** The seconds of `time` that the current frame adds: 0 while it is paused or wound back, and when it is set. */
  protected timeStep = 0;

  protected constructor(className: string, targets: TargetClasses, rules: OptionRules, options: object | undefined) {
    super(className, targets, { ...rules, ...CLOCK_RULES }, options);
  }

  /**
   * The effect's clock in seconds, within ±10¹². Default 0. It advances once a frame. Setting it forgets earlier
   * changes of other options, so that equal options, `seed` and `time` give an equal picture.
   */
  public get time(): number {
    this.wakeUp();
    return this.options.get("time");
  }

  public set time(seconds: number) {
    this.wakeUp();
    this.options.set("time", seconds);
    this.timeStep = this[REWOUND] = 0;
    this.onTimeSet?.();
  }

  /** The user set `time`, attached or not, be it to the value that it had. */
  protected onTimeSet?(): void;

  protected override onTick(seconds: number): void {
    const step = seconds * this.timeScale + this[SLEW];
    this[SLEW] = 0;
    this.timeStep = Math.max(0, step - this[REWOUND]);
    this[REWOUND] = Math.max(0, this[REWOUND] - step);
    this.options.store("time", this.time + step);
  }
}
