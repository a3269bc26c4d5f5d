import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateSphereVertexData } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import type { Quality } from "../core/quality.js";
import { farDepthOf } from "../engine/capabilities.js";
import { overridesOf } from "../engine/overrides.js";
import { wrapMethod } from "../engine/wrapMethod.js";
import { imageProcessed } from "../render/graph/imageProcessing.js";
import { attribute, constant, systemValue, uniform, wire } from "../render/graph/nodeGraph.js";
import type { GraphMesh } from "../render/graphMesh.js";
import { NOISE_SIZE } from "../render/noise/tilingNoise.js";
import { skyOf } from "../render/sky/sky.js";
import { createSkyMesh, SkyDepth } from "../render/sky/skyMesh.js";
import { createDataTexture } from "../render/textures.js";
import type { View } from "../render/view.js";
import { weatherOf } from "../weather/weather.js";
import { CloudDomeBlock, CloudDrift, CloudsBlock, CloudWeather } from "./cloudBlocks.js";
import { cloudNoise } from "./cloudNoise.js";
import type { Daylight } from "./daylight.js";
import { SkyBoxCover } from "./skyBoxCover.js";

/** The sky's light, in gamma space. */
export interface ISkyColors {
  readonly sky: Color3;
  readonly sunGlow: Color3;
}

/** A ceiling of cloud, drawn in one call on the far plane, after what is opaque and so only where the sky shows. */
export class CloudDeck {
  public readonly sky: GraphMesh;

  private readonly drift = CloudDrift.create();
  private readonly fineDrift = new Vector2();
  private readonly weather = CloudWeather.create();
  private readonly fog = new Color4();
  private readonly flashColor = new Color3();
  private readonly depth = SkyDepth.create();
  private readonly skyBoxes: SkyBoxCover;

  public constructor(
    private readonly scene: Scene,
    quality: Quality,
    colors: ISkyColors,
    daylight: Daylight,
    cleanup: Cleanup,
    onError: (message: string) => void,
  ) {
    const dome = wire(new CloudDomeBlock(), {
      direction: attribute("position", "Vector3"),
      skyColor: uniform("skyColor", colors.sky),
      sunColor: uniform("sunColor", colors.sunGlow),
      toSun: uniform("toSun", daylight.toSun),
      flashColor: uniform("flashColor", this.flashColor),
      toFlash: uniform("toFlash", weatherOf(scene).flash.direction),
      depth: uniform("depth", this.depth),
      view: systemValue("View"),
      projection: systemValue("Projection"),
    });
    const clouds = wire(new CloudsBlock(), {
      ray: dome.out("ray"),
      daylight: dome.out("daylight"),
      flash: dome.out("flash"),
      drift: uniform("drift", this.drift),
      fineDrift: uniform("fineDrift", this.fineDrift),
      weather: uniform("weather", this.weather),
      fineness: constant("fineness", quality === "low" ? 0 : 1),
      fog: uniform("fog", this.fog),
    });
    clouds.textures.noise = cleanup.own(
      createDataTexture("cloud noise", scene, cloudNoise(), NOISE_SIZE, NOISE_SIZE, { tiles: true }),
    );
    const graph = { clipPosition: dome.out("clip"), fragment: { rgba: imageProcessed(clouds) } };
    this.sky = cleanup.own(createSkyMesh("clouds", scene, { graph, prepare: (view) => this.prepare(view), onError }));

    const { mesh, ownMaterial } = this.sky;
    const { positions, indices } = CreateSphereVertexData({ diameter: 2, segments: 22 });
    mesh.setVerticesData("position", positions!);
    mesh.setIndices(indices!);
    // Among the transparent meshes it would come after particles and sprites, and cover them. So it blends by itself.
    wrapMethod(ownMaterial, "needAlphaBlendingForMesh", () => () => false);
    wrapMethod(ownMaterial, "needAlphaTestingForMesh", () => () => true);
    const engine = scene.getEngine();
    mesh.onBeforeDrawObservable.add(() => {
      if (this.weather.get("thickness") === 1) return;
      engine.setAlphaMode(Constants.ALPHA_LAYER_ACCUMULATE, true);
      overridesOf(scene).onRestore(() => engine.setAlphaMode(Constants.ALPHA_DISABLE, true));
    });
    this.skyBoxes = new SkyBoxCover(scene, mesh, cleanup);
  }

  /** Both from 0 to 1. */
  public setWeather(cover: number, gloom: number): void {
    skyOf(this.scene).cloudCover = cover;
    // Most of the noise lies near its mean, so the threshold lingers there.
    const centered = 2 * cover - 1;
    this.weather.set({ thickness: centered * (0.25 + 0.75 * centered ** 2), contrast: 0.35 + 0.65 * gloom });
    this.skyBoxes.cover = cover;
  }

  /** Prepares a frame in which the clouds have travelled `x` and `z`, in multiples of their height. */
  public update(x: number, z: number, churn: number): void {
    const { scene } = this;
    // The smaller scales are lower and so faster, and slide across the larger so that shapes keep changing.
    this.drift.set({ big: [(-0.125 * x) % 1, (-0.125 * z) % 1], mid: [(churn - 0.4 * x) % 1, (-0.4 * z) % 1] });
    this.fineDrift.set((-1.25 * x) % 1, (3 * churn - 1.25 * z) % 1);
    const { color } = weatherOf(scene).flash;
    this.flashColor.set(color.r * 2, color.g * 1.9, color.b * 2.1);
    const { fogColor } = scene;
    this.fog.set(fogColor.r, fogColor.g, fogColor.b, scene.fogEnabled && scene.fogMode ? 1 : 0);
    this.skyBoxes.update();
  }

  private prepare({ camera, orthographic, halfX, unitsPerMeter }: View): boolean {
    // Wider than an orthographic view, and beyond the far plane for logarithmic depth.
    const radius = orthographic ? 4 * halfX * unitsPerMeter : 10 * (camera.maxZ || 1e5);
    // A clear sky is drawn at a radius of 0, so that no driver has anything left to compile when clouds come.
    this.depth.set({ radius: this.weather.get("thickness") === -1 ? 0 : radius, farClip: farDepthOf(this.scene) });
    return true;
  }
}
