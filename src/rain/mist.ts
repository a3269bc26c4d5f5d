import { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { lerp, wrap } from "../core/math.js";
import { randomAt } from "../core/random.js";
import { editBeforeCompiling, isRecompiled } from "../engine/materials/recompile.js";
import { wire } from "../render/graph/nodeGraph.js";
import type { GraphMesh } from "../render/graphMesh.js";
import { frameMaterialsOf, materialsOf } from "../render/plugins/sceneMaterials.js";
import type { ValueOf } from "../render/shader/packed.js";
import { ShaderVariant, type ShaderDefines } from "../render/shader/shaderVariant.js";
import { skyOf } from "../render/sky/sky.js";
import { sendBackdropsBack } from "../render/sky/skyBoxes.js";
import { createSkyDome, SkyDomeBlock } from "../render/sky/skyDome.js";
import { isFilmic } from "../render/toneCurve.js";
import type { View } from "../render/view.js";
import { CoverRings } from "../weather/haze/coverRing.js";
import { SkyHazeBlock, type HazeState } from "../weather/haze/hazeChunk.js";
import { HAZE_FEATURES } from "../weather/haze/hazePlugin.js";
import { sceneHazeOf, type IHazeSource } from "../weather/haze/sceneHaze.js";
import { HazeSky, VEIL_PERIOD, VEIL_TILE_M } from "../weather/haze/veilChunk.js";
import { wavesToRef } from "../weather/precipitation/gustWaves.js";
import type { Precipitation } from "../weather/precipitation/precipitation.js";
import { weatherOf } from "../weather/weather.js";
import { hazeOf, RAIN_QUALITY, type IRainSettings } from "./rainSettings.js";

/** The optical depth of a metre, far out, at `mist` 1 and 50 mm/h. */
const DENSITY = 0.028;
/** What a camera looks at is never hazier than something this many metres away. */
const CLEAREST_FOCUS_M = 32;
/** A filmic tone curve would crush thin haze on dark things. From afar the haze lies evenly over all, and less will do. */
const FILMIC_DENSITY = { onFoot: 2.2, afar: 1.55 };
/** Three fronts of heavier rain: waves a metre along x, y and z, and waves a second in still air. */
const CURTAINS = [
  [0.019, 0.002, 0.006, 0.021],
  [-0.02, 0.004, 0.045, 0.05],
  [0.09, 0.007, -0.07, 0.12],
];
/** The veil also drifts in still air, by this many m/s along x. */
const CALM_DRIFT = 0.5;
/** Where a storm has its veil, the haze is this much darker, so that the pale mist shows. */
const GAP_SHADE = 0.24;
/** Narrower ones that slant break up into dots. */
const LANE_PIXELS = 3;
/** Without a storm or a sky box, the background is the sky, and the haze takes this much of its colour. */
const BACKGROUND_SHARE = 0.6;
const SCATTERED_SHARE = 0.8;
const FLASH_IN_HAZE = { even: 0.12, towards: 0.45 };

/** The rain beyond the streaks: haze on the scene's meshes and in its sky, with curtains that drift through it. */
export class Mist implements IHazeSource {
  private readonly scene: Scene;
  private readonly variant: ShaderVariant<(typeof HAZE_FEATURES)[number]>;
  private readonly rings: CoverRings;
  private readonly dome: GraphMesh;
  private readonly skyHaze = new SkyHazeBlock();
  private readonly color = new Color3();
  private readonly sky = HazeSky.create();
  private readonly travels = new WeakMap<Camera, { readonly scale: number; readonly offset: Vector3 }>();
  /** A rain that has never had mist adds nothing to the user's shaders. One from a clear sky may get some at any time. */
  private wanted = false;
  private hasBackdrop = false;

  public constructor(
    private readonly precipitation: Precipitation,
    private readonly rain: IRainSettings,
    cleanup: Cleanup,
    onError: (message: string) => void,
  ) {
    const scene = (this.scene = precipitation.scene);
    const haze = sceneHazeOf(scene);
    const { curtains } = RAIN_QUALITY[rain.quality];
    this.variant = new ShaderVariant(HAZE_FEATURES, { CURTAINS: curtains });
    this.rings = new CoverRings(scene, precipitation.shelter, cleanup);
    this.dome = cleanup.own(
      createSkyDome("rainMist", scene, {
        layer: 2,
        graph: (inputs) => {
          const dome = wire(new SkyDomeBlock(), inputs);
          return {
            clip: dome.out("clip"),
            color: wire(this.skyHaze, { ray: dome.out("ray"), ...haze.inputs() }),
          };
        },
        // Closed clouds bring their haze with them.
        prepare: (view) => skyOf(scene).cloudCover < 1 && haze.prepare(view) === this && "some",
        defines: new ShaderVariant(HAZE_FEATURES, { CURTAINS: curtains, VEIL: curtains, WISPS: curtains }).defines,
        onError,
      }),
    );
    cleanup.add(haze.add(this));
    cleanup.add(editBeforeCompiling(scene, () => haze.cover(materialsOf)));
    precipitation.afterShelter((cameras) => this.rings.update(cameras.filter((camera) => this.hasRing(camera))));
  }

  public get defines(): ShaderDefines | null {
    const { enabled, mist, rate, quality } = this.rain;
    if (RAIN_QUALITY[quality].curtains && skyOf(this.scene).cloudNoise) this.variant.add({ VEIL: true, WISPS: true });
    this.wanted ||= mist > 0 || rate === 0;
    return enabled && this.wanted ? this.variant.defines : null;
  }

  public isReady(): boolean {
    sceneHazeOf(this.scene).cover(materialsOf);
    return [this.dome.isReady(), this.rings.isReady(), isRecompiled(this.scene)].every(Boolean);
  }

  public followSettings(): void {
    this.dome.mesh.layerMask = this.precipitation.layerMask;
    if (!this.rain.enabled) sceneHazeOf(this.scene).cover(materialsOf);
  }

  /** Once a frame. */
  public update(): void {
    sceneHazeOf(this.scene).cover(frameMaterialsOf);
    this.skyHaze.textures.noise = skyOf(this.scene).cloudNoise;
    if (hazeOf(this.rain) > 0) this.hasBackdrop = sendBackdropsBack(this.scene).length > 0;
  }

  public coverOf(camera: Camera): BaseTexture | null {
    return this.rings.of(camera);
  }

  public prepare(view: View, state: ValueOf<typeof HazeState>, curtains: Matrix): boolean {
    const { scene, rain, precipitation } = this;
    const { fall, motion } = precipitation;
    if (!this.fallsFor(view.camera) || !precipitation.prepare(view, this.dome.mesh)) return false;
    const { distance, depth } = precipitation.focus;
    const scale = Math.max(1, distance / CLEAREST_FOCUS_M);
    // Parallel rays have no eye, so one is put where a usual lens would show as much.
    const eye = view.eye.add(view.forward.scale(view.orthographic && depth < Infinity ? depth - distance : 0));
    const { flash } = weatherOf(scene);
    const overcast = skyOf(scene).sunHidden;
    const veil = RAIN_QUALITY[rain.quality].curtains && !view.orthographic ? overcast : 0;
    const color = this.colorOf(1 - GAP_SHADE * veil);
    const flashGlow = (FLASH_IN_HAZE.towards * flash.color.toLuminance()) / (color.toLuminance() + 0.05);
    // A power of two, so that they do not slide while the lens zooms.
    const lanes = 2 ** Math.round(Math.log2((2 * Math.PI) / (LANE_PIXELS * view.pixel)));
    state.set({
      eye: eye.scale(view.unitsPerMeter).subtract(scene.floatingOriginOffset),
      metresPerUnit: 1 / (scale * view.unitsPerMeter),
      color: flash.color.scaleAndAddToRef(FLASH_IN_HAZE.even, color),
      density:
        DENSITY *
        hazeOf(rain) *
        (isFilmic(scene) ? lerp(FILMIC_DENSITY.afar, FILMIC_DENSITY.onFoot, 1 / scale ** 2) : 1),
      glow: flash.direction.scale(flashGlow).addInPlace(skyOf(scene).glow),
      streakReach: view.orthographic ? 1e9 : precipitation.radius / scale,
      slope: [fall.x / fall.y, fall.z / fall.y],
      fallen: wrap(1.5 * motion.fallen[1], 4),
      lanes,
    });
    // The curtains lean with the rain. Their pattern is about the eye, but passes by as fast as the world does.
    const leaning = CURTAINS.map(([x, y, z, pace]) => [x, y - (x * fall.x + z * fall.z) / fall.y, z, pace]);
    const time = rain.time + 100 * randomAt(rain.seed, 1);
    const place = this.travelOf(view.camera, eye, scale);
    wavesToRef(leaning, place, time, curtains);
    const travel = [place.x + CALM_DRIFT * time, place.z].map((metres) => wrap(metres / VEIL_TILE_M, VEIL_PERIOD));
    this.sky.set({ overcast, veil, travel });
    curtains.transposeToRef(curtains).setRow(3, this.sky.value).transposeToRef(curtains);
    return true;
  }

  /** The eye's place in the drifting curtains, in the haze's own metres. */
  private travelOf(camera: Camera, eye: Vector3, scale: number): Vector3 {
    const place = new Vector3(eye.x, 0, eye.z).subtractInPlace(this.precipitation.motion.drift);
    // Dividing by a scale that changes would make them race, so what the change would add is taken off again.
    const last = this.travels.get(camera) ?? { scale, offset: new Vector3() };
    last.offset.addInPlace(place.scale(1 / last.scale - 1 / scale));
    this.travels.set(camera, { scale, offset: last.offset });
    return place.scaleInPlace(1 / scale).addInPlace(last.offset);
  }

  private fallsFor(camera: Camera): boolean {
    return hazeOf(this.rain) > 0 && this.precipitation.fallsFor(camera);
  }

  private hasRing(camera: Camera): boolean {
    return this.rain.shelter && camera.mode === Camera.PERSPECTIVE_CAMERA && this.fallsFor(camera);
  }

  /** That of the fog if there is any. Otherwise a `share` of a storm's sky, or of the scene's light, scattered. */
  private colorOf(share: number): Color3 {
    const { scene, color } = this;
    if (scene.fogEnabled && scene.fogMode !== Scene.FOGMODE_NONE) return color.copyFrom(scene.fogColor);
    const sky = skyOf(scene);
    const { x, y, z } = this.precipitation.light.skyLight.scale(SCATTERED_SHARE);
    color.set(Math.sqrt(x), Math.sqrt(y), Math.sqrt(z)).multiplyInPlace(this.rain.color);
    const background =
      scene.imageProcessingConfiguration.applyByPostProcess && !sky.stormColor ? sky.color.toGammaSpace() : sky.color;
    Color3.LerpToRef(color, background, Math.max(sky.cloudCover, this.hasBackdrop ? 0 : BACKGROUND_SHARE), color);
    return color.scaleInPlace(share);
  }
}
