import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { wrap } from "../core/math.js";
import type { MeshFilter } from "../core/meshFilter.js";
import type { Quality } from "../core/quality.js";
import { Drift } from "../core/runningTotal.js";
import { unitsPerMeter } from "../core/units.js";
import type { IReliefMaterial } from "../engine/materials/materialKinds.js";
import { isInScene } from "../engine/meshes/sceneMembership.js";
import { GraphMesh } from "../render/graphMesh.js";
import type { ShaderDefines, ShaderVariant } from "../render/shader/shaderVariant.js";
import { isSettled } from "../render/textures.js";
import type { View } from "../render/view.js";
import type { IMirrorSurface } from "../weather/water/mirror/mirrorSurface.js";
import { mirrorsOf } from "../weather/water/mirror/mirrors.js";
import { RING_PERIOD } from "../weather/water/rings.js";
import type { WaterLighting } from "../weather/water/waterLighting.js";
import { WATER_QUALITY } from "../weather/water/waterQuality.js";
import { Waves } from "../weather/water/waves.js";
import { waveOf } from "../weather/water/waveShader.js";
import { weatherOf } from "../weather/weather.js";
import type { Droplets, IDropletSource } from "./droplets.js";
import { Decal } from "./ground/decal.js";
import { groundMeshes } from "./ground/groundTriangles.js";
import { pavedMaterialOf, readPaving } from "./ground/paving.js";
import { SheetBed } from "./ground/sheetBed.js";
import type { PuddleLook } from "./puddleLook.js";
import { MAP_SPAN } from "./shape/depthMap.js";
import { overlap, type IOverlapping } from "./shape/overlaps.js";

/** On wet ground the shore is this many times its softness wide, since the pools there run out into their film. */
const SOAKED_SHORE = 1.8;
/** On wet paving that would smear the stones that stand out of it. */
const PAVED_SHORE = 0.9;
/** Radians a second. */
const SWIRL_SPEED = 2.4;
const PATTERN_TILES_PER_METRE = 0.25;
/** Tiles of chop a second, for each m/s of wind. */
const CHOP_PER_WIND = 0.05;
/** A splash of this strength throws droplets. */
const HARD_STEP = 0.6;
/** Puddles are drawn before other transparent things, which stand on them or fall in front of them. */
const ALPHA_INDEX = -1000;
/** A waterline that no depth reaches. */
const DRY = 9;

export const PUDDLE_FEATURES = ["ENVIRONMENT", "RAIN", "DRY_VOLUMES", "JOINTS"] as const;

/** What a puddle reads of its `PuddleDecal`. */
export interface IPuddleSettings {
  readonly enabled: boolean;
  readonly time: number;
  readonly quality: Quality;
  readonly softness: number;
  readonly swirl: number;
  readonly color: Color3;
  readonly opacity: number;
  readonly texture: BaseTexture | null;
  readonly reflectance: number;
  readonly reflection: "mirror" | "environment";
  readonly reflectionExclude: MeshFilter | null;
}

/** What a `PuddleDecal` does for the puddle that it has made. */
export interface IPuddleOwner {
  /** Brings the decal up to date with the options and the host. */
  sync(): void;
  /** As far as it is known without a search for a roof. */
  level(): number;
  /** The level up to which the ground is damp. */
  dampLevel(): number;
  /** The seconds of the puddle's clock that this frame adds. */
  timeStep(): number;
  fail(message: string): void;
}

/** What exists once while a scene has puddles. */
export interface IPuddleShared {
  readonly puddles: readonly Puddle[];
  /** All puddles have one shader, which no number changes. */
  readonly variant: ShaderVariant<(typeof PUDDLE_FEATURES)[number]>;
  readonly noise: BaseTexture;
  readonly waveShader: EffectWrapper;
  readonly droplets: Droplets;
  /** It lasts until `cleanup` runs. */
  lookFor(puddle: Puddle, cleanup: Cleanup): PuddleLook;
  /** Asks for what all puddles wait for. Of many puddles, only one has to. */
  isReady(what: "shelter" | "mirrors", ask: () => boolean): boolean;
}

/** An attached `PuddleDecal`: its mesh, its material, and what they are told each frame. */
export class Puddle implements IMirrorSurface, IOverlapping, IDropletSource {
  public readonly drawn: GraphMesh;
  public readonly decal: Decal;
  public readonly normal = Vector3.Up();
  public depthTexture: RawTexture | null = null;
  public shown = false;
  public seen = false;
  public overlapKey = 0;

  private readonly look: PuddleLook;
  private readonly waves: Waves;
  private readonly ground: AbstractMesh | null;
  private readonly bed: SheetBed | null;
  private readonly wind = new Drift();
  private readonly point = new Vector3();
  private defines: ShaderDefines;
  private paved: IReliefMaterial | null = null;
  private blown = { x: 0, z: 0 };

  public constructor(
    public readonly options: IPuddleSettings,
    public readonly owner: IPuddleOwner,
    private readonly shared: IPuddleShared,
    private readonly scene: Scene,
    private readonly host: TransformNode | null,
    public readonly sharesLook: boolean,
    cleanup: Cleanup,
  ) {
    cleanup.add(() => (this.shown = false));
    this.ground = host && (groundMeshes(host)[0] ?? (host instanceof AbstractMesh ? host : null));
    this.bed = host ? null : new SheetBed(scene);
    this.look = shared.lookFor(this, cleanup);
    this.waves = cleanup.own(new Waves(scene, shared.waveShader, WATER_QUALITY[options.quality].waveSide));
    this.defines = shared.variant.defines;
    const { mesh } = (this.drawn = cleanup.own(
      new GraphMesh("puddle", scene, {
        bounded: true,
        graph: this.look.material,
        bindsChanges: sharesLook,
        prepare: (view) => this.prepare(view),
        defines: () => shared.variant.defines,
        onError: owner.fail,
      }),
    ));
    // Keeps it out of the scene's extents. Its world matrix is frozen, so this does not move it.
    mesh.infiniteDistance = true;
    mesh.alphaIndex = ALPHA_INDEX;
    this.decal = new Decal(mesh, host);
    cleanup.add(mirrorsOf(scene).add(this));
  }

  public get mesh(): Mesh {
    return this.drawn.mesh;
  }

  public get lighting(): WaterLighting {
    this.light();
    return this.look.lighting;
  }

  public get bounds(): IMirrorSurface["bounds"] {
    return this.mesh.getBoundingInfo().boundingBox;
  }

  public get usesLogarithmicDepth(): boolean {
    return this.drawn.material.useLogarithmicDepth;
  }

  public isSeenBy(camera: Camera): boolean {
    return (this.mesh.layerMask & camera.layerMask) !== 0;
  }

  public get quality(): Quality {
    return this.options.quality;
  }

  public get time(): number {
    return this.options.time;
  }

  public get height(): number {
    return this.decal.origin.y;
  }

  /** The value of the depth map at which the water ends. */
  public get waterline(): number {
    return 1 - this.owner.level();
  }

  public get isRough(): boolean {
    return weatherOf(this.scene).rain !== null && this.look.chop > 0;
  }

  public get wantsMirror(): boolean {
    return this.shown && this.owner.level() > 0 && this.options.reflection === "mirror";
  }

  public get reflectionExclude(): MeshFilter | null {
    return this.options.reflectionExclude;
  }

  public isReady(): boolean {
    const { options, shared } = this;
    const ready = [
      ...[this.drawn, shared.droplets.drawn, shared.waveShader].map((part) => part.isReady()),
      !this.look.shelter.active || shared.isReady("shelter", () => this.look.shelter.isReady()),
      options.reflection !== "mirror" || shared.isReady("mirrors", () => mirrorsOf(this.scene).isReady()),
    ];
    return ready.every(Boolean) && isSettled(options.texture);
  }

  /** The water's depth over or under a world point, from 0 to 1. Leaves the surface's height in the decal. */
  public depthAt(point: Vector3): number {
    this.place();
    return this.shown ? Math.max(0, this.decal.mapDepthAt(point) - this.waterline) : 0;
  }

  /** Starts a wave at a point of the surface, `ago` seconds back, here and in the puddles that run into this one. */
  public addWave(point: Vector3, ago: number, height: number, life: number): void {
    for (const puddle of this.shared.puddles) {
      if (puddle !== this && !overlap(this, puddle)) continue;
      Vector3.TransformCoordinatesToRef(point, puddle.decal.fromWorld, this.point);
      puddle.waves.add(this.point, puddle.time - ago, height, life);
    }
  }

  public splash(point: Vector3, ago: number, strength: number): void {
    const { height, life } = waveOf(strength);
    this.addWave(point, ago, height, life);
    if (strength >= HARD_STEP) this.shared.droplets.add(this, point, this.time - ago, strength);
  }

  /** Follows the options and the host, and decides whether there is anything to draw. */
  public place(): void {
    const { options, mesh, host, ground } = this;
    if (options.enabled) this.owner.sync();
    const laid = this.decal.depthMap !== null && mesh.material !== null && !mesh.isDisposed();
    const isHostShown = !host || (host.isEnabled() && isInScene(host));
    this.shown = options.enabled && laid && this.owner.dampLevel() > 0 && isHostShown;
    mesh.isVisible = this.shown;
    this.paved = this.quality === "low" ? null : pavedMaterialOf(this.decal.meshes);
    this.askForShelter();
    this.followFeatures();
    if (!ground) return;
    mesh.layerMask = ground.layerMask;
    mesh.renderingGroupId = ground.renderingGroupId;
    mesh.applyFog = ground.applyFog;
  }

  public followQuality(): void {
    this.look.shelter.quality = this.quality;
    this.waves.maxSide = WATER_QUALITY[this.quality].waveSide;
  }

  public forgetWind(): void {
    this.wind.reset();
  }

  public update(): void {
    this.waves.update(this.options.time, this.decal, this.seen);
    const { wind } = weatherOf(this.scene);
    if (this.shown) this.blown = this.wind.update(this.time, -CHOP_PER_WIND * wind.x, -CHOP_PER_WIND * wind.z);
    this.askForShelter();
    // Others are filled in when they are drawn. One that no camera sees may yet be, by a probe or a portal.
    if (this.shown && this.seen && !this.sharesLook) this.fillIn();
  }

  private light(): void {
    const { origin } = this.decal;
    this.look.light(origin, this.bed?.at(origin) ?? this.ground, this.mesh);
  }

  private askForShelter(): void {
    const { shelter } = this.look;
    shelter.active = (this.sharesLook && shelter.active) || (this.shown && weatherOf(this.scene).rate > 0);
  }

  /** What is the same for every camera. This runs for each draw, so vectors are set whole, in the order of their fields. */
  private fillIn(): void {
    const { options, decal, look, waves } = this;
    const { graph } = look;
    if (!look.filledFor) look.readWeather();
    look.filledFor = look.mirror.surface = this;
    const damp = this.owner.dampLevel();
    const metresPerUnit = 1 / unitsPerMeter(this.scene);
    const { x, z } = decal.restOrigin;
    const { softness } = options;
    const waterline = this.owner.level() > 0 ? this.waterline : DRY;
    this.light();
    const soakedWidth = (this.paved ? PAVED_SHORE : SOAKED_SHORE) * softness * graph.soaked.value;
    const width = Math.max(0.01 + 0.2 * softness + 0.4 * softness ** 2, soakedWidth);
    graph.shore.value.set(waterline, 1 - damp, width, Math.min(1, 5 * damp));
    graph.span.copyFrom(decal.span);
    graph.frame.value.set(wrap(x * metresPerUnit, RING_PERIOD), wrap(z * metresPerUnit, RING_PERIOD), metresPerUnit);
    graph.shoreBlock.textures.depthMap = this.depthTexture;
    if (!this.shared.variant.defines.CB_NO_JOINTS)
      graph.shoreBlock.textures.joints = readPaving(this.paved, graph.paving);
    graph.rippleBlock.textures.waves = waves.slopes;
    this.updateSurface(metresPerUnit);
    graph.murk.setField("opacity", options.opacity ** 2);
  }

  private followFeatures(): void {
    const { scene, shared } = this;
    const { rain } = weatherOf(scene);
    const { defines } = shared.variant.add({
      ENVIRONMENT: scene.environmentTexture?.isCube,
      RAIN: rain !== null,
      DRY_VOLUMES: rain !== null,
      JOINTS: this.paved !== null,
    });
    if (defines !== this.defines) this.drawn.recompile();
    this.defines = defines;
  }

  private updateSurface(metresPerUnit: number): void {
    const { options } = this;
    const { graph } = this.look;
    const { time } = options;
    const pattern = options.texture?.isReady() ? (options.texture as Texture) : null;
    const patternKind = pattern ? (pattern.gammaSpace ? 2 : 1) : 0;
    graph.motion.value.set(options.swirl, wrap(SWIRL_SPEED * time, 2 * Math.PI), this.look.chop, patternKind);
    // The layers also slide across each other, so that the chop changes in still air.
    const { x, z } = this.blown;
    graph.drift.value.set(
      wrap(x + 0.2 * time, 1),
      wrap(z, 1),
      wrap(0.6 * x - 0.09 * time, 1),
      wrap(0.6 * z + 0.05 * time, 1),
    );
    this.look.tint(options.color);
    graph.rippleBlock.textures.pattern = pattern ?? this.shared.noise;
    const tiles = (PATTERN_TILES_PER_METRE * metresPerUnit) / MAP_SPAN;
    if (pattern)
      graph.tiling.value.set(pattern.uScale ?? 1, pattern.vScale ?? 1, pattern.uOffset ?? 0, pattern.vOffset ?? 0);
    else graph.tiling.value.set(graph.span.x * tiles, graph.span.y * tiles, 0, 0);
  }

  /** Fills in what depends on the view. A frozen list of active meshes has the decal drawn whether it shows or not. */
  private prepare(view: View): boolean {
    if (!this.shown) return false;
    if (this.look.filledFor !== this) this.fillIn();
    const { point } = this;
    const { origin } = this.decal;
    let pull = 2e-7;
    if (view.orthographic) view.forward.scaleToRef(-1e4 * view.unitsPerMeter, point);
    else {
      view.origin.subtractToRef(origin, point);
      // Logarithmic depth ignores `zOffset`, and positions far from the origin are rounded coarsely.
      const rounding = this.scene.floatingOriginMode ? 0 : (4e-7 * origin.length()) / (Math.abs(point.y) + 1e-9);
      pull = (this.usesLogarithmicDepth ? 0.006 : 0.0005) + Math.min(rounding, 0.02);
    }
    this.look.graph.eye.value.set(point.x, point.y, point.z, pull);
    this.look.prepare(view, origin, this.options.reflectance);
    return true;
  }
}
