import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { showSliders } from "../core/inspector.js";
import { booleanOption, integerOption, numberOption, parseOption, vector3Option } from "../core/optionRules.js";
import type { OptionRules } from "../core/optionStore.js";
import { randomAt } from "../core/random.js";
import { HISTORY } from "../core/timedBehavior.js";
import { unitsPerMeter } from "../core/units.js";
import { mainCameraOf, WORLD_LAYERS } from "../engine/cameras.js";
import { TimedEffectBehavior } from "../engine/effectBehavior.js";
import { noisesOf } from "../weather/noises.js";
import {
  brightnessAt,
  LONGEST_FLASH_SECONDS,
  planDischarge,
  SPEED_OF_SOUND,
  thunderOf,
  type IDischarge,
  type IStrike,
  type IThunder,
} from "./discharge.js";
import { sceneFlashOf, type IFlashRequest } from "./sceneFlash.js";
import { StrikeSchedule, type SavedSchedule } from "./strikeSchedule.js";

/** The options of `Lightning`. Each is also a live property. */
export type ILightningOptions = OptionsOf<
  Lightning,
  "strikesPerMinute" | "seed" | "intensity" | "reducedFlashes" | "layerMask" | "enabled" | "time" | "timeScale"
>;

const MOST_STRIKES_A_FRAME = 16;

function rules(): OptionRules {
  return {
    strikesPerMinute: numberOption(4, 0, 600),
    seed: numberOption(1),
    intensity: numberOption(1, 0, 1e6),
    layerMask: integerOption(WORLD_LAYERS, 0, 0xffffffff),
    reducedFlashes: booleanOption(globalThis.matchMedia?.("(prefers-reduced-motion: reduce)").matches ?? false),
  };
}

/**
 * Forked bolts and flashes inside the clouds, which light the scene, the sky and the rain. A scene never shows more
 * than three flashes in a second.
 * @example
 * const lightning = new Lightning({ strikesPerMinute: 8 });
 * lightning.attach(scene);
 * lightning.onThunderObservable.add(({ loudness }) => playThunder(loudness));
 */
export class Lightning extends TimedEffectBehavior<Scene> {
  /** How often it strikes by itself, from 0 (only when `strike` is called) to 600. Default 4. */
  declare public strikesPerMinute: number;
  /** Picks the times, places and shapes of the strikes. Any finite number. Default 1. */
  declare public seed: number;
  /** Multiplies the light of a flash, from 0 to 1,000,000. Default 1. */
  declare public intensity: number;
  /** Makes each flash one slow, dim swell. Default: true where the browser asks for reduced motion. */
  declare public reducedFlashes: boolean;
  /** Which cameras see the bolts and the glow of the sky, as for a mesh. 32 bits. Default 0x0fffffff. */
  declare public layerMask: number;

  /** Notified of each strike as it begins, even one whose flash is held back for safety. */
  public readonly onStrikeObservable = new Observable<IStrike>();
  /** Notified when the sound of a strike arrives: its distance ÷ 343 m/s later, in seconds of `time`. */
  public readonly onThunderObservable = new Observable<IThunder>();

  private schedule = new StrikeSchedule();
  private readonly request: IFlashRequest = {
    enabled: this.enabled,
    gentle: false,
    layerMask: 0,
    discharge: null,
    level: 0,
    branches: 0,
    onError: (message) => this.setFailure(message),
  };
  private readonly ordered: (Vector3 | undefined)[] = [];
  private readonly rumbles: { strike: IStrike; arrival: number }[] = [];
  private orders = 0;
  private start = -Infinity;
  /** The schedule's slot that is being shown, or NaN for a strike that was ordered. */
  private slot = NaN;

  public constructor(options?: ILightningOptions) {
    super("Lightning", { Scene }, rules(), options);
  }

  /** @internal */
  public get [HISTORY](): SavedSchedule & { orders: number } {
    return { ...this.schedule.save(), orders: this.orders };
  }

  /** @internal */
  public set [HISTORY](saved: SavedSchedule & { orders: number }) {
    this.forget();
    this.schedule.load(saved, this.seed);
    this.orders = saved.orders;
  }

  /**
   * Brings a bolt down in the next frame: on a world point, on a node's position, or without a target somewhere ahead
   * of the camera. Does nothing while disabled, and throws while not attached.
   */
  public strike(target?: Vector3 | TransformNode | null): void {
    const point = target instanceof TransformNode ? target.computeWorldMatrix(true).getTranslation() : target;
    const rule = { ...vector3Option(Vector3.Zero(), -1e12, 1e12), allowed: "a finite Vector3, a node or nothing" };
    const copy =
      point === undefined || point === null ? undefined : parseOption("Lightning", "target", rule, point, false);
    if (!this.getScene()) throw new Error("Lightning: attach it to a scene before calling strike().");
    if (this.enabled && this.ordered.length < MOST_STRIKES_A_FRAME) this.ordered.push(copy);
  }

  protected override onAttach(scene: Scene, _scene: Scene, cleanup: Cleanup): void {
    const flash = sceneFlashOf(scene);
    cleanup.add(() => this.forget());
    cleanup.add(flash.add(this.request));
    cleanup.add(
      showSliders(flash.bolt!.sky.material, this as Lightning, { strikesPerMinute: [0, 60], intensity: [0, 4] }),
    );
  }

  protected override isReady(): boolean {
    return sceneFlashOf(this.getScene()!).isReady();
  }

  protected override onOptionChanged(name: string): void {
    this.request.enabled = this.enabled;
    if (name === "enabled") this.silence();
    if (name === "seed" && !Number.isNaN(this.slot)) {
      this.slot = NaN;
      this.start = -Infinity;
    }
  }

  protected override onTimeSet(): void {
    this.schedule.timeWasSet();
  }

  protected override onTick(seconds: number): void {
    // So that a strike in the very first frame is announced.
    if (this.enabled && !this.schedule.started) this.followSchedule();
    super.onTick(seconds);
    // It keeps count while it is off, so that it comes back in step with other players'.
    if (!this.enabled && !this.schedule.isAheadOf(this.time))
      this.schedule.step(this.time, this.strikesPerMinute / 60, this.seed);
  }

  protected override onAdvance(): void {
    const { request, ordered, rumbles, time, reducedFlashes } = this;
    const { onThunder } = noisesOf(this.getScene()!);
    this.followSchedule();
    // Observers may order more, which wait for the next frame.
    for (let left = ordered.length; left > 0 && ordered.length > 0; left--) {
      const strike = this.plan(randomAt(this.seed + 0.5, this.orders++), true, ordered.shift());
      if (!strike) break;
      // A swell is left to finish.
      if (!reducedFlashes || time - this.start >= LONGEST_FLASH_SECONDS) this.show(strike, time, NaN);
      this.announce(strike, time);
    }
    while (rumbles.length > 0 && rumbles[0].arrival <= time) {
      const thunder = thunderOf(rumbles.shift()!.strike);
      onThunder.notifyObservers({ ...thunder, position: thunder.position.clone() });
      this.onThunderObservable.notifyObservers(thunder);
    }
    const age = time - this.start;
    request.gentle = reducedFlashes;
    request.layerMask = this.layerMask;
    // A flash that has been seen is not played backwards and then again.
    const discharge = this.schedule.isAheadOf(time) && !Number.isNaN(this.slot) ? null : request.discharge;
    request.level = discharge ? brightnessAt(discharge, age, reducedFlashes) * this.intensity : 0;
    request.branches = reducedFlashes ? 1 : Math.exp(-5 * Math.max(0, age));
  }

  private followSchedule(): void {
    const { schedule, time } = this;
    if (schedule.isAheadOf(time)) return;
    schedule.step(time, this.strikesPerMinute / 60, this.seed);
    const { latest, latestTime, passed, jumped } = schedule;
    if (jumped) {
      this.rumbles.length = this.orders = 0;
      this.start = -Infinity;
    }
    const isNew = latestTime > this.start && time - latestTime < LONGEST_FLASH_SECONDS;
    if (isNew) {
      // Scrubbing within a flash keeps the bolt where it is.
      const strike = latest === this.slot ? this.request.discharge : this.planSlot(latest);
      if (strike) this.show(strike, latestTime, latest);
    }
    for (let slot = latest - Math.min(passed, MOST_STRIKES_A_FRAME) + 1; slot <= latest; slot++) {
      const strike = slot === this.slot ? this.request.discharge : this.planSlot(slot);
      if (strike) this.announce(strike, latestTime);
    }
  }

  private planSlot(slot: number): IDischarge | null {
    return this.plan(randomAt(this.seed, 2 * slot + 1), false);
  }

  /** Null if an observer has detached this meanwhile. */
  private plan(chance: number, inView: boolean, target?: Vector3): IDischarge | null {
    const scene = this.getScene();
    if (!scene) return null;
    const camera = mainCameraOf(scene);
    const eye = camera?.getWorldMatrix().getTranslation() ?? Vector3.Zero();
    const forward = camera?.getDirection(Vector3.Forward(scene.useRightHandedSystem)) ?? Vector3.Forward();
    const ahead = inView ? Math.atan2(forward.x, forward.z) : undefined;
    return planDischarge(chance * 2 ** 32, { eye, unitsPerMeter: unitsPerMeter(scene) }, target, ahead);
  }

  private show(strike: IDischarge, start: number, slot: number): void {
    this.request.discharge = strike;
    this.start = start;
    this.slot = slot;
  }

  private announce({ position, distance, hasBolt }: IStrike, time: number): void {
    const strike = { position: position.clone(), distance, hasBolt };
    this.rumbles.push({ strike, arrival: time + distance / SPEED_OF_SOUND });
    this.rumbles.sort((first, second) => first.arrival - second.arrival);
    this.onStrikeObservable.notifyObservers(strike);
  }

  private forget(): void {
    this.schedule = new StrikeSchedule();
    this.silence();
  }

  private silence(): void {
    this.ordered.length = this.rumbles.length = this.request.level = 0;
    this.start = -Infinity;
    this.slot = NaN;
  }
}
