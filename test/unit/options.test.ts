import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import * as CLOUDBURST from "../../src/index.js";
import { createNullScene, takeMessages } from "../harness/nullScene.js";
import { addProps, EFFECTS } from "../page/effects.js";

const CLOCK = { time: 0, timeScale: 1 };

// Programs are written against these.
const DEFAULTS = {
  RainSystem: {
    ...CLOCK,
    rate: 10,
    wind: Vector3.Zero(),
    gusts: 0.3,
    maxDrops: 30_000,
    radius: 15,
    color: new Color3(0.8, 0.8, 0.8),
    opacity: 1,
    seed: 1,
    streakLength: 1,
    streakWidth: 1,
    texture: null,
    shelter: true,
    splashes: true,
    mist: 0.5,
    quality: "medium",
  },
  PuddleDecal: {
    ...CLOCK,
    size: new Vector2(2, 2),
    angle: 0,
    mask: null,
    softness: 0.3,
    level: 1,
    followRain: false,
    opacity: 0.15,
    texture: null,
    swirl: 0.02,
    reflection: "mirror",
    quality: "medium",
  },
  Wader: { radius: 0.15, strength: 1 },
  InflateBehavior: { amount: 0, directions: "welded", roundness: 0, weight: null },
  ShatterBehavior: {
    progress: 0,
    duration: 2,
    gravity: new Vector3(0, -9.81, 0),
    origin: null,
    floor: null,
    shardSize: 0,
    fade: 0,
  },
  WetSurfaces: { followRain: true },
  WetGlass: { ...CLOCK, amount: null, dropSize: 1, refraction: true, airflow: true, wipers: null, quality: "medium" },
  LensDrops: { ...CLOCK, intensity: 1 },
  Lightning: { ...CLOCK, strikesPerMinute: 4, reducedFlashes: false },
  Storm: { ...CLOCK, preset: "thunderstorm", clouds: true, quality: "medium" },
};

const BAD_VALUES = [NaN, Infinity, "nonsense", Symbol("bad"), [1], new Vector3(NaN, 0, 0), new Color3(0, Infinity, 0)];

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

/** The names that a class lists when it is given an unknown one. */
function optionNames(name) {
  return thrownBy(() => new CLOUDBURST[name]({ nonsense: 1 }))
    .message.split("Allowed: ")[1]
    .slice(0, -1)
    .split(", ");
}

function attached(name) {
  const props = addProps(createNullScene());
  const behavior = new CLOUDBURST[name](EFFECTS[name].options);
  behavior.attach(props[EFFECTS[name].targets[0]]);
  return behavior;
}

describe.each(Object.keys(EFFECTS))("%s", (name) => {
  test("has its defaults", () => {
    const behavior = new CLOUDBURST[name]();
    const expected = { enabled: true, ...DEFAULTS[name] };
    for (const option of Object.keys(expected))
      expect([option, String(behavior[option])]).toEqual([option, String(expected[option])]);
    expect(optionNames(name)).toEqual(expect.arrayContaining(Object.keys(expected)));
  });

  test("refuses a bad value of every option, by name, and goes on", async () => {
    const behavior = attached(name);
    for (const option of optionNames(name)) {
      const before = String(behavior[option]);
      for (const value of BAD_VALUES) {
        for (const error of [
          thrownBy(() => new CLOUDBURST[name]({ [option]: value })),
          thrownBy(() => (behavior[option] = value)),
        ]) {
          expect(`${error}`).toMatch(new RegExp(`^(Type|Range)Error: ${name}: .*${option}`));
        }
      }
      expect([option, String(behavior[option])]).toEqual([option, before]);
    }
    await behavior.whenReadyAsync();
    behavior.getScene().render();
  });

  test("clamps every number in a setter, where the constructor refuses it, and goes on", async () => {
    const behavior = attached(name);
    await behavior.whenReadyAsync();
    for (const option of optionNames(name).filter((option) => typeof behavior[option] === "number")) {
      const usual = behavior[option];
      if (/fixed/.test(thrownBy(() => (behavior[option] = usual)))) continue;
      for (const extreme of [-1e30, 1e30]) {
        behavior[option] = extreme;
        const clamped = behavior[option] !== extreme;
        const refused = thrownBy(() => new CLOUDBURST[name]({ [option]: extreme })) instanceof RangeError;
        expect([option, refused]).toEqual([option, clamped]);
        behavior.getScene().render();
        expect([option, Number.isFinite(behavior[option])]).toEqual([option, true]);
      }
      behavior[option] = usual;
    }
  });

  test("ignores a bad edit in place of every vector and colour, with one warning", () => {
    const behavior = attached(name);
    for (const option of optionNames(name)) {
      const member = behavior[option] instanceof Color3 ? "r" : behavior[option]?.x !== undefined && "x";
      if (!member) continue;
      const before = behavior[option][member];
      for (let frame = 0; frame < 2; frame++) {
        behavior[option][member] = NaN;
        behavior.getScene().render();
      }
      expect([option, behavior[option][member]]).toEqual([option, before]);
      expect(takeMessages()).toEqual([expect.stringContaining(`${name}: ${option} must be`)]);
    }
  });
});
