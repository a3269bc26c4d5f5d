import { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { randomAt } from "../core/random.js";
import { TimedBehavior } from "../core/timedBehavior.js";
import { weatherOf } from "../weather/weather.js";
import { hasWebAudio, isOffline, isPlaying, OwnContext } from "./audioOutput.js";
import { BankBuilder } from "./soundBank.js";
import { soundRules, type IWeatherSamples } from "./soundRules.js";
import { Soundscape } from "./soundscape.js";

/** The options of `WeatherSound`. Each is described at the property of the same name. */
export type IWeatherSoundOptions = OptionsOf<
  WeatherSound,
  | "audioContext"
  | "output"
  | "volume"
  | "rainVolume"
  | "thunderVolume"
  | "windVolume"
  | "stepVolume"
  | "samples"
  | "seed"
  | "enabled"
  | "time"
  | "timeScale"
>;

/** A scene that has drawn no frame at this many checks in a row, as in a hidden tab, is paused. */
const IDLE_CHECKS = 2;
const IDLE_CHECK_MS = 500;

/**
 * Plays the rain, wind, thunder and steps of its scene as the active camera hears them. It needs no files.
 * @example
 * new WeatherSound({ volume: 0.8 }).attach(scene);
 */
export class WeatherSound extends TimedBehavior<Scene> {
  /** The context to play in, an offline one too. Default null: that of `output`, or else one of its own. Fixed. */
  declare public readonly audioContext: BaseAudioContext | null;
  /** The node to play into, such as a game's mixer. Default null: the context's destination. Fixed. */
  declare public readonly output: AudioNode | null;
  /** Multiplies all of the sound, from 0 to 4. Default 1. */
  declare public volume: number;
  /** Multiplies the rain, on the ground and on roofs, from 0 to 4. Default 1. */
  declare public rainVolume: number;
  /** Multiplies the thunder, from 0 to 4. Default 1. */
  declare public thunderVolume: number;
  /** Multiplies the wind, from 0 to 4. Default 1. */
  declare public windVolume: number;
  /** Multiplies the steps and the hiss of every `Wader`, from 0 to 4. Default 1. */
  declare public stepVolume: number;
  /** Recordings that stand in for the synthesised rain, thunder or steps. Default: none. Fixed. */
  declare public readonly samples: IWeatherSamples;
  /** Picks how each sound varies. Any finite number. Default 1. */
  declare public seed: number;

  /** Where the sound goes, if that is known or may be found by now. */
  private sink: { readonly destination: AudioNode | null } | null = null;
  private builder: BankBuilder | null = null;
  private soundscape: Soundscape | null = null;
  private draws = 0;
  private idleChecks = 0;

  public constructor(options?: IWeatherSoundOptions) {
    super("WeatherSound", { Scene }, soundRules(), options);
    if (this.audioContext && this.output && this.output.context !== this.audioContext) {
      throw new TypeError("WeatherSound: output must be a node of audioContext, not of another context.");
    }
  }

  protected override onAttach(_target: Scene, _scene: Scene, cleanup: Cleanup): void {
    const destination = this.output ?? this.audioContext?.destination;
    if (!destination && !hasWebAudio()) return this.warn("there is no Web Audio here, so it plays nothing.");
    this.sink = destination ? { destination } : new OwnContext(cleanup);
    this.onTimeSet();
    if (!destination || !isOffline(destination.context)) {
      const timer = setInterval(() => ++this.idleChecks >= IDLE_CHECKS && this.soundscape?.stop(), IDLE_CHECK_MS);
      cleanup.add(() => clearInterval(timer));
    }
    cleanup.add(() => {
      this.builder?.dispose();
      this.soundscape?.dispose();
      this.sink = this.builder = this.soundscape = null;
    });
  }

  protected override isReady(): boolean {
    this.prepare();
    return this.builder?.bank !== null;
  }

  protected override onOptionChanged(name: string): void {
    // Safari starts a context only within the click that switches the sound on.
    if (name === "enabled" && this.enabled) this.prepare();
    if (!this.isAudible()) this.soundscape?.stop();
  }

  protected override onTimeSet(): void {
    this.draws = Math.floor(this.time * 1000);
  }

  protected override onTick(seconds: number): void {
    super.onTick(seconds);
    this.idleChecks = 0;
    if (this.enabled) this.prepare();
  }

  protected override onUpdate(): void {
    if (this.isAudible()) this.soundscape?.play();
    else this.soundscape?.stop();
  }

  /** Takes the next step towards a soundscape. */
  private prepare(): void {
    const output = this.sink?.destination;
    if (this.soundscape || !output || output.context.state === "closed") return;
    const builder = (this.builder ??= new BankBuilder(output.context));
    // An offline context has no frame to be late for, and its sound must not depend on the machine's speed.
    if (isOffline(output.context)) builder.work(Infinity);
    if (!builder.bank) return;
    const random = (): number => randomAt(this.seed, this.draws++);
    this.soundscape = new Soundscape(this.getScene()!, this, builder.bank, output, random, () => this.isAudible());
  }

  private isAudible(): boolean {
    if (!this.soundscape || !this.enabled || this.volume === 0 || this.timeScale === 0) return false;
    const { rain } = weatherOf(this.getScene()!);
    return rain?.timeScale !== 0 && isPlaying(this.sink!.destination!.context);
  }
}
