import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector2, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { ramp } from "../core/math.js";
import type { Quality } from "../core/quality.js";
import { constant, uniform, uniforms, wire } from "../render/graph/nodeGraph.js";
import type { GraphMesh } from "../render/graphMesh.js";
import { NOISE_SIZE } from "../render/noise/tilingNoise.js";
import { ShaderVariant } from "../render/shader/shaderVariant.js";
import { skyOf } from "../render/sky/sky.js";
import { createSkyDome, type ISkyDomeOptions } from "../render/sky/skyDome.js";
import { createDataTexture } from "../render/textures.js";
import { isFilmic } from "../render/toneCurve.js";
import type { View } from "../render/view.js";
import { SkyHazeBlock } from "../weather/haze/hazeChunk.js";
import { HAZE_FEATURES } from "../weather/haze/hazePlugin.js";
import { sceneHazeOf } from "../weather/haze/sceneHaze.js";
import { weatherOf } from "../weather/weather.js";
import { CloudDomeBlock, CloudDrift, CloudsBlock, CloudWeather } from "./cloudBlocks.js";
import { cloudNoise } from "./cloudNoise.js";
import type { Daylight } from "./daylight.js";
import { SkyBoxCover } from "./skyBoxCover.js";

/** Clouds gain their lining between these levels of daylight. */
const LINING_DAYLIGHT = [0.15, 0.5];
const LIFTED_LINING_LOSS = 0.45;

/** The sky's light, in gamma space. */
export interface ISkyColors {
  readonly sky: Color3;
  readonly sunGlow: Color3;
}

/** A ceiling of cloud, behind the rain's haze. */
export class CloudDeck {
  public readonly sky: GraphMesh;
  public readonly noise: Texture;
  public readonly weather = CloudWeather.create();

  private readonly drift = new Vector4();
  private readonly fineDrift = new Vector2();
  private readonly fog = new Color4();
  private readonly flashColor = new Color3();
  private travel = [0, 0, 0];
  private readonly skyBoxes: SkyBoxCover;

  public constructor(
    private readonly scene: Scene,
    quality: Quality,
    colors: ISkyColors,
    daylight: Daylight,
    cleanup: Cleanup,
    onError: (message: string) => void,
  ) {
    this.noise = cleanup.own(
      createDataTexture("cloud noise", scene, cloudNoise(), NOISE_SIZE, NOISE_SIZE, { tiles: true }),
    );
    skyOf(scene).cloudNoise = this.noise;
    cleanup.add(() => skyOf(scene).cloudNoise === this.noise && (skyOf(scene).cloudNoise = null));
    const haze = sceneHazeOf(scene);
    const [lift, lining] = [uniform("lift", 0), uniform("lining", 0)];
    const graph: ISkyDomeOptions["graph"] = (inputs) => {
      const dome = wire(new CloudDomeBlock(), {
        ...inputs,
        lift,
        skyColor: uniform("skyColor", colors.sky),
        sunColor: uniform("sunColor", colors.sunGlow),
        toSun: uniform("toSun", daylight.toSun),
        flashColor: uniform("flashColor", this.flashColor),
        toFlash: uniform("toFlash", weatherOf(scene).flash.direction),
      });
      const clouds = wire(new CloudsBlock(), {
        ray: dome.out("ray"),
        daylight: dome.out("daylight"),
        flash: dome.out("flash"),
        lining,
        lift,
        fineness: constant("fineness", quality === "low" ? 0 : 1),
        ...uniforms({ drift: this.drift, fineDrift: this.fineDrift, weather: this.weather, fog: this.fog }),
      });
      const color = wire(new SkyHazeBlock(), { sky: clouds, ray: dome.out("ray"), ...haze.inputs() });
      clouds.textures.noise = color.textures.noise = this.noise;
      return { clip: dome.out("clip"), color };
    };
    const prepare = (view: View): "none" | "some" | "all" => {
      const thickness = this.weather.get("thickness");
      haze.prepare(view);
      lift.value = skyOf(scene).waterLift;
      // Only a filmic curve has room for it. Water's mirror has lifted the clouds already.
      const day = isFilmic(scene) ? ramp(LINING_DAYLIGHT, daylight.total.toLuminance()) : 0;
      lining.value = day * (1 - LIFTED_LINING_LOSS * lift.value);
      return thickness === -1 ? "none" : thickness < 1 ? "some" : "all";
    };
    const isRich = quality !== "low";
    const { defines } = new ShaderVariant(HAZE_FEATURES, { CURTAINS: isRich, VEIL: isRich, WISPS: isRich });
    this.sky = cleanup.own(createSkyDome("clouds", scene, { layer: 1, graph, prepare, defines, onError }));
    this.skyBoxes = new SkyBoxCover(scene, this.sky.mesh, cleanup);
  }

  /** Both from 0 to 1. */
  public setWeather(cover: number, gloom: number): void {
    skyOf(this.scene).cloudCover = cover;
    // Most of the noise lies near its mean, so the threshold lingers there.
    const centered = 2 * cover - 1;
    this.weather.set({ thickness: centered * (0.25 + 0.75 * centered ** 2), contrast: 0.35 + 0.65 * gloom });
    this.skyBoxes.cover = cover;
  }

  /** The clouds have travelled `x` and `z`, in multiples of their height. */
  public moveTo(x: number, z: number, churn: number): void {
    this.travel = [x, z, churn];
    const { drift, fineDrift } = this.patternAt(0);
    this.drift.copyFrom(drift);
    this.fineDrift.copyFrom(fineDrift);
  }

  /** Where the noise lies now, moving in steps of about `step` of its tile. */
  public patternAt(step: number): { drift: Vector4; fineDrift: Vector2 } {
    const [x, z, churn] = this.travel.map((value, index) => {
      const size = step * (index < 2 ? 1 / 0.125 : 1);
      return size > 0 ? Math.round(value / size) * size : value;
    });
    // The smaller scales are lower and so faster, and slide across the larger so that shapes keep changing.
    const drift = CloudDrift.create({
      big: [(-0.125 * x) % 1, (-0.125 * z) % 1],
      mid: [(churn - 0.4 * x) % 1, (-0.4 * z) % 1],
    });
    return { drift: drift.value, fineDrift: new Vector2((-1.25 * x) % 1, (3 * churn - 1.25 * z) % 1) };
  }

  /** Once a frame, when the flash and the fog are known. */
  public update(): void {
    const { scene } = this;
    // Another storm's may have gone.
    skyOf(scene).cloudNoise ??= this.noise;
    const { color } = weatherOf(scene).flash;
    this.flashColor.set(color.r * 2, color.g * 1.9, color.b * 2.1);
    const { fogColor } = scene;
    this.fog.set(fogColor.r, fogColor.g, fogColor.b, scene.fogEnabled && scene.fogMode ? 1 : 0);
    this.skyBoxes.update();
  }
}
