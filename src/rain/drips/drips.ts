import type { Cleanup } from "../../core/cleanup.js";
import { canDrawFloats } from "../../engine/capabilities.js";
import type { Precipitation } from "../../weather/precipitation/precipitation.js";
import type { IRainSettings } from "../rainSettings.js";
import { DripLayer } from "./dripLayer.js";
import type { Runoff } from "./runoff.js";

/** A rain's drips. Nothing is made for them until they are wanted, and they keep the shelter going after the rain. */
export class Drips {
  private layer: DripLayer | null = null;

  public constructor(
    private readonly precipitation: Precipitation,
    private readonly rain: IRainSettings,
    private readonly runoff: Runoff,
    private readonly cleanup: Cleanup,
  ) {
    this.update(0);
  }

  public isReady(): boolean {
    this.update(0);
    return this.layer?.isReady() ?? true;
  }

  /** Once a frame. */
  public update(seconds: number): void {
    const { precipitation, rain, runoff } = this;
    const wanted = rain.drips && rain.shelter && canDrawFloats(precipitation.scene.getEngine());
    if (wanted) this.layer ??= new DripLayer(precipitation, rain, runoff, this.cleanup);
    runoff.advance(rain.rate, seconds);
    const lingers = wanted && runoff.flowAt(rain.rate) > 0;
    if (lingers === precipitation.lingers) return;
    precipitation.lingers = lingers;
    precipitation.followSettings();
  }
}
