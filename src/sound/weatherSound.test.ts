import { buildSync } from "esbuild";
import { createNullScene, takeMessages } from "../../test/harness/nullScene.js";
import { Storm, WeatherSound } from "../index.js";

const VOLUMES = ["volume", "rainVolume", "thunderVolume", "windVolume", "stepVolume"];

describe("WeatherSound", () => {
  test("without Web Audio it warns once and does nothing", async () => {
    const scene = createNullScene();
    const sound = new WeatherSound();
    sound.attach(scene);
    await sound.whenReadyAsync();
    for (const enabled of [true, false, true]) {
      sound.enabled = enabled;
      scene.render();
    }
    sound.dispose();
    expect(takeMessages()).toEqual([expect.stringMatching(/^WeatherSound: .*no Web Audio/)]);
  });

  test.each(VOLUMES)("%s is 1, from 0 to 4", (name) => {
    const sound = new WeatherSound();
    expect(sound[name]).toBe(1);
    expect([-1, 9].map((value) => ((sound[name] = value), sound[name]))).toEqual([0, 4]);
    expect(() => new WeatherSound({ [name]: 4.1 })).toThrow(RangeError);
    expect(() => (sound[name] = NaN)).toThrow(`WeatherSound: ${name} must be`);
  });

  test("it refuses what is no context, node or list of buffers, by name", () => {
    const buffer = { getChannelData() {} };
    const audioContext = { createGain() {} };
    const output = { connect() {}, numberOfInputs: 1, context: audioContext };
    const bad = {
      audioContext: [{}, "default", output],
      output: [audioContext, { ...output, numberOfInputs: 0 }],
      samples: [null, [buffer], { rain: buffer }, { rain: ["rain.ogg"] }, { steps: [buffer] }],
    };
    for (const [name, values] of Object.entries(bad)) {
      for (const value of values)
        expect(() => new WeatherSound({ [name]: value })).toThrow(`WeatherSound: ${name} must be`);
    }
    expect(() => new WeatherSound({ audioContext: { ...audioContext }, output })).toThrow("another context");
    const sound = new WeatherSound({ audioContext, output, samples: { rain: [buffer], step: [], thunder: undefined } });
    expect(sound.samples).toEqual({ rain: [buffer] });
    expect(() => (sound.output = null)).toThrow("fixed");
  });

  test("a storm has none unless asked, and passes on its switch, seed and clock", () => {
    expect([new Storm().sound, new Storm({ sound: false }).sound]).toEqual([null, null]);
    expect(new Storm({ sound: true }).sound).toBeInstanceOf(WeatherSound);
    expect(() => new Storm({ sound: "loud" })).toThrow("Storm: sound must be true, false or");
    const storm = new Storm({ sound: { volume: 2 }, seed: 5 });
    Object.assign(storm, { enabled: false, timeScale: 0 });
    const { volume, seed, enabled, timeScale } = storm.sound;
    expect({ volume, seed, enabled, timeScale }).toEqual({ volume: 2, seed: 5, enabled: false, timeScale: 0 });
  });

  test("a program that imports neither it nor Storm carries none of it", () => {
    const [without, withIt] = ["RainSystem, Lightning, Wader, PuddleDecal, WetSurfaces", "WeatherSound"].map(
      (names) => {
        const stdin = { contents: `export { ${names} } from "./src/index.ts";`, resolveDir: process.cwd() };
        const options = { stdin, bundle: true, write: false, format: "esm", external: ["@babylonjs/*"] };
        return buildSync(options).outputFiles[0].text.includes("// src/sound/");
      },
    );
    expect([without, withIt]).toEqual([false, true]);
  });
});
