import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { showSliders } from "../core/inspector.js";
import { clamp, ramp, wrap } from "../core/math.js";
import { numberOption, parseOption } from "../core/optionRules.js";
import { unitsPerMeter } from "../core/units.js";
import { mainCameraOf, screenRayOf } from "../engine/cameras.js";
import { TimedEffectBehavior } from "../engine/effectBehavior.js";
import { fallDirectionToRef } from "../weather/dropPhysics.js";
import { EyeVelocity } from "../weather/precipitation/eyeVelocity.js";
import { exposureAt } from "../weather/shelter/exposure.js";
import { leavesNoDrySpot } from "../weather/shelter/shelterCasters.js";
import { LIFE_PERIOD } from "../weather/water/drops/dropChunk.js";
import { amountInRain, patternOf } from "../weather/water/drops/dropInputs.js";
import { weatherOf } from "../weather/weather.js";
import { LensPass } from "./lensPass.js";

/** The options of `LensDrops`, each documented by its property of the same name. */
export type ILensDropsOptions = OptionsOf<LensDrops, "intensity" | "seed" | "enabled" | "time" | "timeScale">;

const GATHERING_SECONDS = 1.5;
const DRYING_SECONDS = 3;
/** The share of the places for a drop that are taken on a wet lens. */
const WET_SHARE = 0.45;
const MAX_SPLASHED = 2;
/** The cosines between the view and the oncoming rain over which the lens gets wet. */
const FACING = [0.02, 0.5];
/** In m/s: the speed of the rain, against which the camera's own counts. */
const RAIN_SPEED = 7;
const LIVES_PER_SECOND = 1 / 6;
const SLIDE_MM_PER_SECOND = 1.3;
const SLIDE_PERIOD = 8192;
const SECONDS_BETWEEN_RAYS = 0.2;

/**
 * Soft drops on a camera's lens. They gather while it faces rain in the open, slide, and dry within seconds otherwise.
 * Attached to a scene, they follow its main camera. They stay off in XR and stereo rigs.
 * @example
 * camera.addBehavior(new LensDrops());
 */
export class LensDrops extends TimedEffectBehavior<Camera | Scene> {
  /** How many drops gather, from 0 to 4. Default 1. */
  declare public intensity: number;

  /** Picks the pattern of the drops. Any finite number. Default 1. */
  declare public seed: number;

  private pass: LensPass | null = null;
  private readonly velocity = new EyeVelocity();
  /** How wet the lens is: 1 in a downpour. */
  private level = 0;
  /** Whether the next frame takes what steady weather would have left. */
  private jumped: boolean;
  private exposure = 0;
  private rayTime = NaN;

  public constructor(options?: ILensDropsOptions) {
    super("LensDrops", { Camera, Scene }, { intensity: numberOption(1, 0, 4), seed: numberOption(1) }, options);
    this.jumped = this.time !== 0;
  }

  /** Throws water on the lens, wherever the camera is. `strength` is from 0 to 10: 1 wets it as a downpour does. */
  public splash(strength = 1): void {
    const water = parseOption("LensDrops", "strength", numberOption(1, 0, 10), strength, true);
    if (this.pass && this.enabled) this.level = Math.min(this.level + water, MAX_SPLASHED);
  }

  protected override onAttach(target: Camera | Scene, scene: Scene, cleanup: Cleanup): void {
    this.pass = new LensPass(scene, cleanup);
    cleanup.add(() => Object.assign(this, { pass: null, level: 0, rayTime: NaN }));
    if (target instanceof Camera) cleanup.add(showSliders<LensDrops>(target, this, { intensity: [0, 4] }));
  }

  protected override onOptionChanged(name: string): void {
    if (name !== "enabled") return;
    this.pass?.drawFor(null);
    this.level = 0;
  }

  protected override onTimeSet(): void {
    this.jumped = true;
    this.level = 0;
  }

  protected override isReady(): boolean {
    return this.pass!.isReady();
  }

  protected override onUpdate(): void {
    const { time, timeStep: seconds, level } = this;
    const target: unknown = this.attachedNode;
    const camera = target instanceof Camera ? target : mainCameraOf(this.getScene()!);
    const hasLens = camera !== null && camera.cameraRigMode === Camera.RIG_MODE_NONE && !camera.isRigCamera;
    const steady = hasLens && this.intensity > 0 ? this.steadyLevelOf(camera) : 0;
    const driest = level - (seconds * Math.max(level, 1)) / DRYING_SECONDS;
    this.level = clamp(steady, driest, this.jumped ? Infinity : level + (seconds * steady) / GATHERING_SECONDS);
    this.jumped = false;
    const amount = this.level * this.intensity * WET_SHARE;
    this.pass!.drawFor(hasLens && amount > 0 ? camera : null);
    this.pass!.state.set({
      amount,
      lives: wrap(time * LIVES_PER_SECOND, LIFE_PERIOD),
      slide: wrap(time * SLIDE_MM_PER_SECOND, SLIDE_PERIOD),
      seed: patternOf(this.seed),
    });
  }

  private steadyLevelOf(camera: Camera): number {
    const scene = camera.getScene();
    const { rain, rate } = weatherOf(scene);
    if (!rain || rate <= 0) return 0;
    const { origin, direction } = screenRayOf(camera, 0, 0);
    const motion = this.velocity.update(origin.scale(1 / unitsPerMeter(scene)), scene.getFrameId(), this.timeStep);
    const oncoming = motion.scale(1 / RAIN_SPEED).subtract(fallDirectionToRef(rain, new Vector3()));
    const facing = ramp(FACING, oncoming.dot(direction));
    if (facing > 0 && (this.jumped || !(Math.abs(this.time - this.rayTime) < SECONDS_BETWEEN_RAYS))) {
      // The player's own head or body, or what they hold, is no roof.
      const ignores = (mesh: AbstractMesh): boolean =>
        mesh.isDescendantOf(camera) ||
        ((Boolean(mesh.skeleton) || camera.isDescendantOf(mesh)) && leavesNoDrySpot(mesh, false));
      this.exposure = exposureAt(scene, origin, null, { ignores });
      this.rayTime = this.time;
    }
    return amountInRain(rate) * facing * this.exposure;
  }
}
