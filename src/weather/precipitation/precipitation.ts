import { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { frameSeconds } from "../../core/frameLoop.js";
import { drawnCamerasOf } from "../../engine/cameras.js";
import { overridesOf } from "../../engine/overrides.js";
import { uniform, wire, type Source } from "../../render/graph/nodeGraph.js";
import type { GraphMesh } from "../../render/graphMesh.js";
import { isEnvironmentReady } from "../../render/sky/environment.js";
import { View } from "../../render/view.js";
import { fallDirectionToRef } from "../dropPhysics.js";
import { ShelterReader } from "../shelter/shelterReader.js";
import { FIXED_FOCUS, ON_FOOT } from "../shelter/viewFocus.js";
import { weatherOf, type IRainSource } from "../weather.js";
import { EyeVelocity } from "./eyeVelocity.js";
import type { FallMotion } from "./fallMotion.js";
import { gustWavesToRef } from "./gustWaves.js";
import { BEHIND_GLASS_ALPHA_INDEX, createLayer, type ILayerOptions } from "./layer.js";
import { ToneBlock, ToneLevel } from "./lightBlocks.js";
import { Lens, ViewScale } from "./particleChunk.js";
import { ScatteredLight } from "./scatteredLight.js";

/** The options of a behavior that makes something fall. */
export interface IPrecipitationSettings extends IRainSource {
  readonly gusts: number;
  readonly radius: number;
  readonly color: Color3;
  readonly opacity: number;
  readonly layerMask: number;
  readonly renderingGroupId: number;
}

const ALL_LAYERS = 0xffffffff;
/** Particles are drawn to this many times the distance of what a high camera looks at. */
const RADIUS_PER_FOCUS = { perspective: 1.15, orthographic: 2.8 };
/** An orthographic view's particles begin this many half heights of the view before what it looks at. */
const SLAB_LEAD = 2.2;

/** Something that falls around the cameras of a scene, or around one: its layers, and what they share. */
export class Precipitation {
  public readonly scene: Scene;
  public readonly shelter: ShelterReader;
  public readonly light: ScatteredLight;
  // These hold the view that is being drawn.
  public readonly lens = Lens.create();
  public readonly scale = ViewScale.create();
  public readonly gustWaves = Matrix.Zero();
  public readonly fall = new Vector3();
  public focus = FIXED_FOCUS;
  /** How far single particles are drawn, in metres. */
  public radius = 0;
  /** Whether something still falls though the rate may be 0. */
  public lingers = false;

  private readonly camera: Camera | null;
  private readonly slabView = new View();
  private view = this.slabView;
  private readonly layers: GraphMesh[] = [];
  private readonly toneLevel = ToneLevel.create();
  private readonly velocities = new WeakMap<Camera, EyeVelocity>();
  /** The length of the frame for the camera's velocity, or 0 while the clock stands still. */
  private frameSeconds = 0;
  private timeWasSet = false;
  private preparedView = NaN;

  public constructor(
    public readonly settings: IPrecipitationSettings,
    public readonly motion: FallMotion,
    target: Scene | Camera,
    maxLamps: number,
    private readonly cleanup: Cleanup,
    private readonly onError: (message: string) => void,
  ) {
    this.camera = target instanceof Camera ? target : null;
    this.scene = target instanceof Camera ? target.getScene() : target;
    this.shelter = cleanup.own(new ShelterReader(this.scene, settings.quality, settings, this.camera));
    this.light = cleanup.own(new ScatteredLight(this.scene, maxLamps));
    this.followSettings();
  }

  public get layerMask(): number {
    return this.camera ? ALL_LAYERS : this.settings.layerMask;
  }

  public fallsFor(camera: Camera): boolean {
    return this.shelter.active && (camera.layerMask & this.layerMask) !== 0 && this.shelter.serves(camera);
  }

  /** Adds a draw. Its mesh stays listed while nothing falls, in case the scene's list is frozen. */
  public addLayer(name: string, options: ILayerOptions): GraphMesh {
    const prepare = (view: View, subMesh: SubMesh): View | null =>
      this.prepare(view, subMesh.getMesh()) && options.prepare(this.view, subMesh) ? this.view : null;
    const layer = this.cleanup.own(createLayer(name, this.scene, { ...options, prepare }, this.onError));
    this.layers.push(layer);
    this.followSettings();
    return layer;
  }

  /** Has `draw` called once a frame with the cameras that are drawn, when the shelter maps are up to date. */
  public afterShelter(draw: (cameras: readonly Camera[]) => void): void {
    const { scene } = this;
    let drawnFrame = NaN;
    // The shelter's observer was added first.
    this.cleanup.observe(scene.onBeforeRenderTargetsRenderObservable, () => {
      if (drawnFrame !== scene.getFrameId()) draw(drawnCamerasOf(scene));
      drawnFrame = scene.getFrameId();
    });
  }

  /** The gamma-space colour and the alpha of a particle in the scene's light. `tone` multiplies that light. */
  public shade(position: Source, toEye: Source, tone: Source, alpha: Source): Source {
    const light = this.light.fromAll(position, toEye);
    return wire(new ToneBlock(), {
      light,
      tone,
      alpha,
      tint: uniform("color", this.settings.color),
      level: uniform("level", this.toneLevel),
    });
  }

  /** For when an option has changed. */
  public followSettings(): void {
    const { enabled, rate, opacity, renderingGroupId } = this.settings;
    this.shelter.active = enabled && (rate > 0 || this.lingers) && opacity > 0;
    for (const { mesh } of this.layers) Object.assign(mesh, { renderingGroupId, layerMask: this.layerMask });
  }

  public forgetPast(): void {
    this.timeWasSet = true;
  }

  /** The shaders are compiled even for a clear sky, so that the first drop costs no stall. */
  public isReady(): boolean {
    return (
      [...this.layers, this.shelter].map((part) => part.isReady()).every(Boolean) && isEnvironmentReady(this.scene)
    );
  }

  /** Once a frame. `running` is false while the clock stands still. `fallSpeeds` has one for each class of size. */
  public update(running: boolean, fallSpeeds: readonly number[]): void {
    const { time, wind, gusts } = this.settings;
    this.motion.update(time, fallSpeeds, wind, gusts);
    fallDirectionToRef(this.settings, this.fall);
    this.frameSeconds = running && !this.timeWasSet ? frameSeconds(this.scene) : 0;
    this.timeWasSet = false;
    // Rain outside a window goes before it, so that the water on the pane bends and blurs it.
    if (this.scene.getFrameId() - weatherOf(this.scene).windowFrame > 1) return;
    for (const { mesh } of this.layers)
      if (mesh.alphaIndex === Infinity) overridesOf(this.scene).set(mesh, "alphaIndex", BEHIND_GLASS_ALPHA_INDEX);
  }

  /** In m/s. It is the camera's own, since in a mirror's pass the view's eye is its image. */
  public eyeVelocityToRef({ camera, unitsPerMeter }: View, result: Vector3): Vector3 {
    if (!this.velocities.has(camera)) this.velocities.set(camera, new EyeVelocity());
    const position = camera.globalPosition.scaleToRef(1 / unitsPerMeter, result);
    return result.copyFrom(this.velocities.get(camera)!.update(position, this.scene.getFrameId(), this.frameSeconds));
  }

  /** Fills in what the layers of one view share, or says that nothing falls for it. */
  public prepare(drawn: View, mesh: AbstractMesh): boolean {
    const { shelter, light } = this;
    const { camera, pixel, unitsPerMeter, orthographic } = drawn;
    const { radius, time } = this.settings;
    if (!this.fallsFor(camera)) return false;
    if (drawn.version === this.preparedView) return true;
    this.preparedView = drawn.version;
    const view = this.adaptTo(drawn);
    shelter.prepare(camera, view.origin);
    light.gather(view, this.radius, mesh);
    this.lens.set({ forward: view.forward, orthographic });
    this.scale.set({ pixel, radius, unitsPerMeter, hasDryVolumes: shelter.dryVolumeCount > 0 });
    gustWavesToRef(view.eye, this.motion.drift, time, this.gustWaves);
    this.toneLevel.set({ knee: light.knee });
    return true;
  }

  private adaptTo(view: View): View {
    const { distance, depth } = (this.focus = this.shelter.focusOf(view.camera));
    const { radius, adaptToView } = this.settings;
    const onFoot = radius * Math.min(1, distance / ON_FOOT.nearest);
    const fromAfar = RADIUS_PER_FOCUS[view.orthographic ? "orthographic" : "perspective"] * distance;
    this.radius = !adaptToView ? radius : view.orthographic ? fromAfar : Math.max(onFoot, fromAfar);
    const start = view.orthographic && depth < Infinity ? depth - SLAB_LEAD * view.halfY : 0;
    return (this.view = start > 0 ? this.slabView.advanceFrom(view, start) : view);
  }
}
