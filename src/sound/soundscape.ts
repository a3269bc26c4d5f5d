import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../core/cleanup.js";
import { frameSeconds } from "../core/frameLoop.js";
import { noisesOf } from "../weather/noises.js";
import { weatherOf } from "../weather/weather.js";
import { Listener } from "./hearing/listener.js";
import { Surroundings } from "./hearing/surroundings.js";
import type { ISoundBank } from "./soundBank.js";
import type { IWeatherSamples } from "./soundRules.js";
import type { Random } from "./synthesis/clip.js";
import { Mixer } from "./voices/mixer.js";
import { RainVoice } from "./voices/rainVoice.js";
import { StepVoice } from "./voices/stepVoice.js";
import { ThunderVoice } from "./voices/thunderVoice.js";
import { WindVoice } from "./voices/windVoice.js";

/** What a soundscape reads of its `WeatherSound`. */
export interface ISoundSettings {
  readonly volume: number;
  readonly rainVolume: number;
  readonly thunderVolume: number;
  readonly windVolume: number;
  readonly stepVolume: number;
  readonly samples: IWeatherSamples;
}

/** The weather of one scene, played into one node. */
export class Soundscape {
  private readonly cleanup = new Cleanup();
  private readonly listener: Listener;
  private readonly mixer: Mixer;
  private readonly rain: RainVoice;
  private readonly wind: WindVoice;
  private readonly thunder: ThunderVoice;
  private readonly steps: StepVoice;
  /** Null while it is stopped. */
  private surroundings: Surroundings | null = null;

  /** `isAudible` says whether a sound that began now would be heard now. */
  public constructor(
    private readonly scene: Scene,
    private readonly settings: ISoundSettings,
    bank: ISoundBank,
    output: AudioNode,
    random: Random,
    isAudible: () => boolean,
  ) {
    const { samples } = settings;
    const listener = (this.listener = new Listener(scene));
    const mixer = (this.mixer = this.cleanup.own(new Mixer(output)));
    this.rain = new RainVoice(bank, samples.rain, mixer, random);
    this.wind = new WindVoice(bank.air, mixer.outside, random);
    this.thunder = new ThunderVoice(bank, samples.thunder, mixer.outside, listener, random);
    this.steps = new StepVoice(bank, samples.step, mixer.underfoot, listener, random);
    const listens = (volume: number): boolean => {
      listener.follow();
      return volume > 0 && isAudible();
    };
    const { onThunder, onStep } = noisesOf(scene);
    this.cleanup.observe(onThunder, (strike) => listens(settings.thunderVolume) && this.thunder.hear(strike));
    this.cleanup.observe(onStep, (step) => listens(settings.stepVolume) && this.steps.hear(step));
  }

  /** Once a frame, while it is to be heard. */
  public play(): void {
    const { scene, settings, listener } = this;
    const { rain, rate } = weatherOf(scene);
    const seconds = frameSeconds(scene);
    const starts = !this.surroundings;
    const surroundings = (this.surroundings ??= new Surroundings(scene));
    listener.follow();
    surroundings.update(listener.position, seconds);
    const { openness, opening, inCabin, roof } = surroundings;
    this.mixer.play(settings.volume, openness, Vector3.Dot(opening, listener.right), inCabin, starts);
    this.rain.play(rate, roof, settings.rainVolume);
    this.wind.play(rain, settings.windVolume);
    this.thunder.play(settings.thunderVolume);
    this.steps.play(settings.stepVolume, seconds);
  }

  /** Fades out, and then plays nothing. */
  public stop(): void {
    if (!this.surroundings) return;
    this.surroundings = null;
    for (const part of [this.mixer, this.rain, this.wind, this.thunder, this.steps]) part.stop();
  }

  public dispose(): void {
    this.stop();
    this.cleanup.run();
  }
}
