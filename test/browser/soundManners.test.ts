import { describeInBrowser } from "../harness/backEnds.js";
import { samplesOf } from "../package/docSamples.js";

/** Plays a storm in real time, with no help from the test: a script that Playwright runs counts as a gesture. */
function playOnLoad() {
  const contexts = (globalThis.contexts = []);
  globalThis.AudioContext = class extends AudioContext {
    meter = this.createAnalyser();
    constructor() {
      super();
      this.meter.connect(super.destination);
      contexts.push(this);
    }
    get destination() {
      return this.meter;
    }
  };
  globalThis.peak = () => {
    const samples = new Float32Array(2048);
    contexts[0].meter.getFloatTimeDomainData(samples);
    return Math.max(...samples.map(Math.abs));
  };
  const scene = helpers.sound.createScene();
  const storm = (globalThis.storm = new CLOUDBURST.Storm({ quality: "low", sound: true }));
  storm.attach(scene);
  setInterval(() => globalThis.frozen || scene.render(), 16);
  storm.sound.whenReadyAsync().then(() => setTimeout(() => console.info(`contexts: ${contexts.length}`), 300));
}

describeInBrowser("sound as a guest", ({ run, open }) => {
  test("under a strict policy it waits for a gesture, stops with the frames, and closes its own context", async () => {
    const { page } = await open("/blank");
    const scripts = ["/node_modules/babylonjs/babylon.js", "/stage.js", "/play.js"];
    const body = `<!doctype html><meta charset="utf-8">${scripts.map((url) => `<script src="${url}"></script>`).join("")}`;
    const headers = { "Content-Security-Policy": "default-src 'none'; script-src 'self'" };
    await page.route("**/strict", (route) => route.fulfill({ contentType: "text/html", headers, body }));
    await page.route("**/play.js", (route) =>
      route.fulfill({ contentType: "text/javascript", body: `(${playOnLoad})()` }),
    );
    const waiting = page.waitForEvent("console", (message) => message.text().startsWith("contexts"));
    await page.goto(new URL("/strict", page.url()).href);
    expect((await waiting).text()).toBe("contexts: 0");
    // The policy refuses `waitForFunction`.
    const until = async (condition) => {
      while (!(await page.evaluate(condition))) await page.waitForTimeout(50);
    };
    await page.mouse.click(10, 10);
    await until("contexts.length === 1 && peak() > 0.02");
    await page.evaluate("frozen = true");
    await until("peak() < 1e-6");
    await page.evaluate("frozen = false");
    await until("peak() > 0.02");
    await page.evaluate("storm.dispose()");
    await until(`contexts[0].state === "closed"`);
    await page.mouse.click(10, 10);
    expect(await page.evaluate("contexts.length")).toBe(1);
  });

  test("a game's context is neither resumed nor closed, and nothing is saved up while it is suspended", async () => {
    const result = await run(async () => {
      const scene = helpers.sound.createScene();
      const audioContext = new AudioContext();
      await audioContext.suspend();
      let sources = 0;
      audioContext.createBufferSource = () => (sources++, new AudioBufferSourceNode(audioContext));
      const storm = new CLOUDBURST.Storm({ quality: "low", sound: { audioContext } });
      storm.attach(scene);
      await storm.sound.whenReadyAsync();
      storm.lightning.strike(new BABYLON.Vector3(0, 0, 5));
      for (let frame = 0; frame < 10; frame++) scene.render();
      const suspended = [audioContext.state, sources];
      await audioContext.resume();
      scene.render();
      scene.getEngine().dispose();
      await new Promise((resolve) => setTimeout(resolve, 400));
      const after = [audioContext.state, sources > 0];
      await audioContext.close();
      return { suspended, after };
    });
    expect(result).toEqual({ suspended: ["suspended", 0], after: ["running", true] });
  });

  test("the docs' recipe plays through a bus of Babylon's audio engine", async () => {
    const { code } = samplesOf("docs/sound.md").find(({ code }) => code.includes("CreateAudioEngineAsync"));
    const [onBus, turnedDown, direct] = await run(async (_, code) => {
      const studio = new helpers.sound.Studio(3);
      const given = { ...CLOUDBURST, CreateAudioEngineAsync: BABYLON.CreateAudioEngineAsync, scene: studio.scene };
      given.AudioContext = function () {
        return studio.context;
      };
      const body = `return (async () => { ${code.replace(/^import .*/gm, "")} return { audioEngine }; })()`;
      const { audioEngine } = await new Function(...Object.keys(given), body)(...Object.values(given));
      studio.at(2, () => (audioEngine.volume = 0));
      const mixed = await studio.record();
      audioEngine.dispose();
      const plain = new helpers.sound.Studio(3);
      new CLOUDBURST.Storm({ sound: { audioContext: plain.context } }).attach(plain.scene);
      return [mixed.between(1, 2).level, mixed.between(2.5).level, (await plain.record()).between(1, 2).level];
    }, code);
    expect(direct).toBeGreaterThan(-30);
    expect(onBus - direct).toBeCloseTo(20 * Math.log10(0.5), 1);
    expect(turnedDown).toBeLessThan(-150);
  });

  test("it is silent while paused, disabled or detached, and no change clicks", async () => {
    const { off, on, click, cut } = await run(async () => {
      const studio = new helpers.sound.Studio(13);
      const [rain, lightning] = [studio.addRain({ rate: 25 }), studio.addLightning()];
      // Whatever is high in a low tone is a click.
      const sound = studio.addSound({ samples: { rain: [studio.tone(100, 5, 0.2)] } });
      const switches = [
        (on) => (sound.enabled = on),
        (on) => (sound.timeScale = Number(on)),
        (on) => (rain.timeScale = Number(on)),
        (on) => (sound.volume = Number(on)),
        (on) => (on ? sound.attach(studio.scene) : sound.detach()),
      ];
      switches.forEach((set, index) => {
        studio.at(1.003 + 1.5 * index, () => set(false));
        studio.at(1.9 + 1.5 * index, () => set(true));
      });
      studio.at(1.1, () => lightning.strike(new BABYLON.Vector3(0, 0, 20)));
      studio.at(8.5, () => (rain.rate = 2));
      studio.at(9, () => (sound.rainVolume = 3));
      studio.at(9.5, () => studio.addRoom(14, true));
      studio.at(11, () => (studio.camera.rotation.y = 3));
      studio.at(12, () => (studio.camera.position.x = 50));
      studio.at(12.6, () => studio.scene.dispose());
      const all = await studio.record();
      const chopped = all.left.slice(0, 48_000).fill(0, 24_000, 24_120);
      return {
        off: switches.map((_, index) => all.between(1.4 + 1.5 * index, 1.85 + 1.5 * index).peak),
        on: switches.map((_, index) => all.between(2.2 + 1.5 * index, 2.5 + 1.5 * index).peak),
        click: all.above(3000).peak,
        cut: new helpers.acoustics.Recording(chopped, chopped).above(3000).peak,
      };
    });
    expect(Math.max(...off)).toBeLessThan(1e-6);
    expect(Math.min(...on)).toBeGreaterThan(0.1);
    expect(click).toBeLessThan(0.001);
    expect(cut).toBeGreaterThan(0.01);
  });

  test("the wildest storm at the highest volume does not clip, and its nodes do not pile up", async () => {
    const { peak, level, counts, made, left } = await run(async () => {
      const studio = new helpers.sound.Studio(33);
      const { context } = studio;
      const connected = new Set();
      let made = 0;
      for (const kind of ["Gain", "BufferSource", "BiquadFilter", "StereoPanner", "ConstantSource"]) {
        const create = context[`create${kind}`].bind(context);
        context[`create${kind}`] = () => {
          const node = create();
          made++;
          connected.add(node);
          node.disconnect = () => (connected.delete(node), AudioNode.prototype.disconnect.call(node));
          return node;
        };
      }
      studio.addRain({ rate: 200, wind: new BABYLON.Vector3(30, 0, 0), gusts: 1 });
      const [lightning, foot] = [studio.addLightning(), studio.addFoot(1, 1, { strength: 10 })];
      const sound = studio.addSound({ volume: 4, rainVolume: 4, thunderVolume: 4, windVolume: 4, stepVolume: 4 });
      const counts = [];
      for (let at = 1; at < 30; at += 0.25) studio.at(at, () => lightning.strike(new BABYLON.Vector3(at, 0, 5)));
      for (const at of [10, 20, 29]) studio.at(at, () => counts.push(connected.size));
      studio.at(30, () => sound.dispose());
      const { peak, level } = await studio.record((seconds) => (foot.position.y = 0.2 + 0.1 * Math.sin(60 * seconds)));
      return { peak, level, counts, made, left: [...connected].filter((node) => node.start).length };
    });
    expect(level).toBeGreaterThan(-15);
    expect(peak).toBeLessThan(0.98);
    expect(made).toBeGreaterThan(1500);
    expect(Math.max(...counts)).toBeLessThan(130);
    expect(left).toBe(0);
  });
});
