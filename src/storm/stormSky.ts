import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import type { Quality } from "../core/quality.js";
import { randomAt } from "../core/random.js";
import type { Drift } from "../core/runningTotal.js";
import { weatherOf } from "../weather/weather.js";
import { CloudDeck } from "./cloudDeck.js";
import { Daylight } from "./daylight.js";
import { Overcast } from "./overcast.js";
import { SkyEnvironment } from "./skyEnvironment.js";

/** What the sky reads of its storm. */
export interface ISkySettings {
  readonly quality: Quality;
  readonly clouds: boolean;
  readonly cloudColor: Color3;
  readonly dimming: number;
  readonly seed: number;
  readonly layerMask: number;
  readonly time: number;
  readonly timeScale: number;
  readonly enabled: boolean;
}

/** Cloud heights a second, for each m/s of wind on the ground. Faster than life, to be seen to move. */
const DRIFT_PER_WIND = 0.012;
const CALM_DRIFT = 0.012;
const CHURN_RATE = 0.002;

/** The gloom of an attached storm: its clouds, and what they do to the daylight. */
export class StormSky {
  public readonly deck: CloudDeck;

  private readonly daylight: Daylight;
  private readonly overcast: Overcast;
  private readonly environment: SkyEnvironment;

  public constructor(
    scene: Scene,
    private readonly settings: ISkySettings,
    private readonly drift: Drift,
    cleanup: Cleanup,
    onError: (message: string) => void,
  ) {
    this.daylight = new Daylight(scene);
    this.overcast = new Overcast(scene);
    this.deck = new CloudDeck(scene, settings.quality, this.overcast, this.daylight, cleanup, onError);
    this.environment = new SkyEnvironment(scene, settings.quality, this.deck, cleanup);
    cleanup.add(() => this.rest());
    const weather = weatherOf(scene);
    weather.storm = settings;
    cleanup.add(() => weather.storm === settings && (weather.storm = null));
  }

  public isReady(): boolean {
    return [this.deck.sky.isReady(), this.environment.isReady()].every(Boolean);
  }

  /** Changes the scene's light for this frame, before other effects read it. */
  public advance(cloudCover: number, gloom: number, wind: Vector3): void {
    const { daylight, overcast, environment } = this;
    const { clouds, dimming, cloudColor, layerMask, time, seed } = this.settings;
    const cover = clouds ? cloudCover : 0;
    const { x, z } = this.drift.update(time, CALM_DRIFT + wind.x * DRIFT_PER_WIND, wind.z * DRIFT_PER_WIND);
    this.deck.moveTo(x + 8 * randomAt(seed, 0), z + 8 * randomAt(seed, 1), time * CHURN_RATE);
    this.deck.setWeather(cover, gloom);
    daylight.measure();
    overcast.follow(daylight, gloom, cloudColor);
    const missing = daylight.dim(gloom * dimming, cover * dimming, environment.original !== null);
    environment.replace(cover * dimming, dimming, overcast, daylight.toSun, overcast.diffuseLight(missing));
    // The sky's colour matters behind whole cloud too, since water and mist take their colour from it.
    overcast.blend(cloudCover * dimming, clouds ? cover ** 4 : cloudCover * dimming, daylight.toSun);
    // Even under a clear sky, so that it is among active meshes that the user freezes.
    this.deck.sky.mesh.isVisible = clouds;
    this.deck.sky.mesh.layerMask = layerMask;
  }

  public update(): void {
    this.overcast.addFlash();
    this.deck.update();
  }

  /** Shows nothing until the next `advance`. */
  public rest(): void {
    this.deck.setWeather(0, 0);
    this.deck.sky.mesh.isVisible = false;
    this.daylight.release();
    this.environment.release();
  }
}
