import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector2, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateSphereVertexData } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { imageProcessed } from "../core/imageProcessing.js";
import { attribute, systemValue, uniform, wire } from "../core/nodeGraph.js";
import type { Quality } from "../core/quality.js";
import { NOISE_SIZE } from "../core/tilingNoise.js";
import { farDepthOf, isOverlay, SkyMesh } from "../lightning/skyMesh.js";
import { cloudCoverOf } from "../weather/cloudCover.js";
import { weatherOf } from "../weather/weather.js";
import { CloudDomeBlock, CloudsBlock } from "./cloudBlocks.js";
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
  public readonly sky: SkyMesh;

  private readonly drift = new Vector4();
  private readonly fineDrift = new Vector2();
  private readonly weather = new Vector2();
  private readonly fog = new Color4();
  private readonly flashColor = new Color3();
  private readonly depth = new Vector2(1, 1);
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
      // A constant, so that the compiler leaves out what is not used.
      fineness: Object.assign(uniform("fineness", quality === "low" ? 0 : 1), { isConstant: true }),
      fog: uniform("fog", this.fog),
    });
    const sampling = Constants.TEXTURE_BILINEAR_SAMPLINGMODE;
    const noise = RawTexture.CreateRGBATexture(cloudNoise(), NOISE_SIZE, NOISE_SIZE, scene, false, false, sampling);
    noise.name = "cloud noise";
    noise.anisotropicFilteringLevel = 1;
    noise.wrapU = noise.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
    clouds.textures.noise = cleanup.own(noise);
    const rgba = imageProcessed(clouds);
    this.sky = new SkyMesh("clouds", scene, { clipPosition: dome.out("clip"), fragment: { rgba } }, cleanup, onError);

    const { mesh, material } = this.sky;
    const { positions, indices } = CreateSphereVertexData({ diameter: 2, segments: 22 });
    mesh.setVerticesData("position", positions!);
    mesh.setIndices(indices!);
    // Among the transparent meshes it would come after particles and sprites, and cover them. So it blends by itself.
    material.needAlphaBlendingForMesh = (): boolean => false;
    material.needAlphaTestingForMesh = (): boolean => true;
    const engine = scene.getEngine();
    mesh.onBeforeBindObservable.add(() => this.aim());
    mesh.onBeforeDrawObservable.add(() => {
      if (this.weather.x < 1) engine.setAlphaMode(Constants.ALPHA_LAYER_ACCUMULATE, true);
    });
    mesh.onAfterRenderObservable.add(() => engine.setAlphaMode(Constants.ALPHA_DISABLE, true));
    this.skyBoxes = new SkyBoxCover(scene, mesh, cleanup);
  }

  /** Both from 0 to 1. */
  public setWeather(cover: number, gloom: number): void {
    cloudCoverOf(this.scene).share = cover;
    // Most of the noise lies near its mean, so the threshold lingers there.
    const centered = 2 * cover - 1;
    this.weather.x = centered * (0.25 + 0.75 * centered ** 2);
    this.weather.y = 0.35 + 0.65 * gloom;
    this.skyBoxes.cover = cover;
  }

  /** Prepares a frame in which the clouds have travelled `x` and `z`, in multiples of their height. */
  public update(x: number, z: number, churn: number): void {
    const { scene } = this;
    // The smaller scales are lower and so faster, and slide across the larger so that shapes keep changing.
    this.drift.set((-0.125 * x) % 1, (-0.125 * z) % 1, (churn - 0.4 * x) % 1, (-0.4 * z) % 1);
    this.fineDrift.set((-1.25 * x) % 1, (3 * churn - 1.25 * z) % 1);
    const { color } = weatherOf(scene).flash;
    this.flashColor.set(color.r * 2, color.g * 1.9, color.b * 2.1);
    const { fogColor } = scene;
    this.fog.set(fogColor.r, fogColor.g, fogColor.b, scene.fogEnabled && scene.fogMode ? 1 : 0);
    this.skyBoxes.update();
  }

  private aim(): void {
    const camera = this.scene.activeCamera;
    // Wider than an orthographic view, and beyond the far plane for logarithmic depth. At 0 nothing is drawn.
    const orthographic = camera?.mode === Constants.ORTHOGRAPHIC_CAMERA;
    const radius = orthographic ? 4 / Math.abs(camera.getProjectionMatrix().m[0]) : 10 * (camera?.maxZ || 1e5);
    this.depth.set(isOverlay(camera) || this.weather.x === -1 ? 0 : radius, farDepthOf(this.scene));
  }
}
