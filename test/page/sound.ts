import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import { Lightning, RainSystem, Wader, WeatherSound } from "../../src/index.js";
import { groundWaterOf } from "../../src/weather/groundWater.js";
import { Recording, SAMPLE_RATE } from "./acoustics.js";

const FRAME_SECONDS = 0.016;

/** A scene that draws nothing, with 16 ms steps and a camera at (0, 1.7, 0) that looks along +Z. */
export function createScene(): Scene {
  Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;
  const scene = new Scene(new NullEngine());
  scene.useConstantAnimationDeltaTime = true;
  new FreeCamera("camera", new Vector3(0, 1.7, 0), scene);
  return scene;
}

/** A scene and an offline context, stepped together. */
export class Studio {
  public readonly scene = createScene();
  public readonly camera = this.scene.activeCamera;
  public readonly context: OfflineAudioContext;
  private readonly cues: [seconds: number, action: () => void][] = [];

  public constructor(private readonly seconds: number) {
    this.context = new OfflineAudioContext(2, seconds * SAMPLE_RATE, SAMPLE_RATE);
  }

  public addSound(options = {}): WeatherSound {
    return this.add(new WeatherSound({ audioContext: this.context, ...options }));
  }

  public addRain(options): RainSystem {
    return this.add(new RainSystem({ maxDrops: 100, quality: "low", ...options }));
  }

  public addLightning(): Lightning {
    return this.add(new Lightning({ strikesPerMinute: 0 }));
  }

  public addBox(size: number[], centre: number[]) {
    const box = CreateBox("box", { width: size[0], height: size[1], depth: size[2] }, this.scene);
    box.position.fromArray(centre);
    return box;
  }

  /** A room 6 m square and that high around the origin, with or without a door 1 m wide towards +X. */
  public addRoom(height: number, hasDoor: boolean): void {
    this.addBox([6.2, 0.2, 6.2], [0, height + 0.1, 0]);
    this.addBox([0.2, height, 6], [-3, height / 2, 0]);
    for (const side of [-1, 1]) {
      this.addBox([6, height, 0.2], [0, height / 2, 3 * side]);
      this.addBox([0.2, height, hasDoor ? 2.5 : 3.5], [3, height / 2, 1.75 * side]);
    }
  }

  /** A wader over ground at height 0 that has that much water everywhere. */
  public addFoot(wetness: number, depth: number, options = {}) {
    groundWaterOf(this.scene).add({ wetnessAt: () => wetness, depthAt: () => depth, heightAt: () => 0, splash() {} });
    const foot = this.addBox([0.1, 0.1, 0.1], [0, 0.2, 0]);
    return foot.addBehavior(new Wader(options));
  }

  /** A buffer that holds a sine. */
  public tone(hertz: number, seconds: number, level: number): AudioBuffer {
    const buffer = this.context.createBuffer(1, seconds * SAMPLE_RATE, SAMPLE_RATE);
    const samples = buffer.getChannelData(0);
    samples.forEach((_, at) => (samples[at] = level * Math.sin((2 * Math.PI * hertz * at) / SAMPLE_RATE)));
    return buffer;
  }

  /** Runs `action` before the first frame from that time on. */
  public at(seconds: number, action: () => void): void {
    this.cues.push([seconds, action]);
  }

  /** Plays it all. `onFrame` is called before each frame with its time. */
  public async record(onFrame?: (seconds: number) => void): Promise<Recording> {
    const { context, scene } = this;
    const frame = (seconds: number): void => {
      for (const [at, action] of this.cues)
        if (Math.ceil(at / FRAME_SECONDS) === Math.round(seconds / FRAME_SECONDS)) action();
      onFrame?.(seconds);
      if (!scene.isDisposed) scene.render();
    };
    frame(0);
    const failure = new Promise<never>((_, reject) => {
      for (let index = 1; index * FRAME_SECONDS < this.seconds - FRAME_SECONDS; index++) {
        const seconds = index * FRAME_SECONDS;
        context
          .suspend(seconds - 1e-6)
          .then(() => frame(seconds))
          .then(() => context.resume(), reject);
      }
    });
    const buffer = await Promise.race([context.startRendering(), failure]);
    scene.getEngine().dispose();
    return new Recording(buffer.getChannelData(0), buffer.getChannelData(1));
  }

  private add<T extends { attach(scene: Scene): void }>(behavior: T): T {
    behavior.attach(this.scene);
    return behavior;
  }
}

/** Steady rain, once it has settled. `build` adds to the scene. */
export async function recordRain(rate: number, seconds = 5, build?: (studio: Studio, rain: RainSystem) => void) {
  const studio = new Studio(seconds + 1.5);
  const rain = studio.addRain({ rate });
  build?.(studio, rain);
  studio.addSound();
  return (await studio.record()).between(1.5);
}

/** One strike at that point, the time of `onThunderObservable`, and the sound from then on. */
export async function recordThunder(point: number[], seed = 1, seconds = 16) {
  const delay = Math.hypot(...point) / 343;
  const studio = new Studio(Math.ceil(delay + seconds));
  const lightning = studio.addLightning();
  studio.addSound({ seed });
  lightning.strike(Vector3.FromArray(point));
  let announced = NaN;
  lightning.onThunderObservable.add(() => (announced = studio.context.currentTime));
  const whole = await studio.record();
  return { whole, announced, thunder: whole.between(announced) };
}
