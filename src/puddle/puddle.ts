import type { BoundingBox } from "@babylonjs/core/Culling/boundingBox.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { createEffectMesh } from "../core/effectMesh.js";
import { thawMesh } from "../core/engineInternals.js";
import { RunningTotal } from "../core/runningTotal.js";
import { unitsPerMeter } from "../core/units.js";
import { wrap } from "../core/wrap.js";
import { RING_PERIOD, ringsUniformToRef } from "../weather/rings.js";
import { ShelterReader } from "../weather/shelter.js";
import { weatherOf } from "../weather/weather.js";
import { Basin } from "./basin.js";
import { BED_SPAN } from "./bed.js";
import { noteFeatures } from "./features.js";
import { groundMeshes } from "./groundTriangles.js";
import { PuddleLighting } from "./lighting.js";
import { overlap } from "./overlaps.js";
import type { PuddleDecal } from "./puddleDecal.js";
import { PuddleGraph } from "./puddleGraph.js";
import { PUDDLE_QUALITY } from "./puddleQuality.js";
import { puddleSetOf, type IShared } from "./puddleSet.js";
import { Waves } from "./waves.js";

/** Radians a second. */
const SWIRL_SPEED = 2.4;
const PATTERN_TILES_PER_METRE = 0.25;
/** Mirrored things are taken to be this far beyond the water, as a share of the whole way to them. */
const BEND = 0.4;
/** A splash of this strength throws droplets. */
const HARD_STEP = 0.6;
/** Puddles are drawn before other transparent things, which stand on them or fall in front of them. */
const ALPHA_INDEX = -1000;

/** What a `PuddleDecal` does for the puddle that it has made. */
export interface IPuddleOwner {
  /** Brings the decal up to date with the options and the host. */
  sync(): void;
  /** The level up to which the ground is damp. */
  dampLevel(): number;
  /** The seconds of the puddle's clock that this frame adds. */
  timeStep(): number;
  fail(message: string): void;
}

/** An attached `PuddleDecal`: its mesh, its material, and what they are told each frame. */
export class Puddle {
  public readonly mesh: Mesh;
  public readonly basin: Basin;
  public readonly graph: PuddleGraph;
  /** Whether it has anything to draw, and whether an active camera has it in view. */
  public shown = false;
  public seen = false;
  /** Stands for the overlaps that its bed's texture was last made for. */
  public overlapKey = 0;

  private readonly shared: IShared;
  private readonly shelter: ShelterReader;
  private readonly lighting: PuddleLighting;
  private readonly waves: Waves;
  private readonly ground: AbstractMesh | null;
  private readonly windX = new RunningTotal();
  private readonly windZ = new RunningTotal();
  private readonly point = new Vector3();
  private features = 0;

  public constructor(
    public readonly options: PuddleDecal,
    public readonly owner: IPuddleOwner,
    private readonly scene: Scene,
    private readonly host: AbstractMesh | null,
    cleanup: Cleanup,
  ) {
    const set = puddleSetOf(scene);
    this.shared = set.share(owner.fail);
    cleanup.add(set.add(this));
    cleanup.add(() => (this.shown = false));
    this.ground = host && (groundMeshes(host)[0] ?? host);
    this.shelter = cleanup.own(new ShelterReader(scene, options.quality));
    this.waves = cleanup.own(new Waves(scene, this.shared.waveShader, PUDDLE_QUALITY[options.quality].waveSide));
    const graph = (this.graph = new PuddleGraph(scene, this.shelter, owner.fail));
    graph.shore.textures.noise = graph.ripple.textures.noise = graph.mirror.textures.noise = this.shared.noise;
    this.lighting = new PuddleLighting(scene, graph.uniforms);
    cleanup.own(graph.material);
    const mesh = (this.mesh = cleanup.own(createEffectMesh("puddle", scene)));
    mesh.material = graph.material;
    mesh.doNotSyncBoundingInfo = false;
    // Keeps it out of the scene's extents. Its world matrix is frozen, so this does not move it.
    mesh.infiniteDistance = true;
    mesh.alphaIndex = ALPHA_INDEX;
    mesh.onBeforeBindObservable.add(() => this.aim());
    this.basin = new Basin(mesh, host);
  }

  public get box(): BoundingBox {
    return this.mesh.getBoundingInfo().boundingBox;
  }

  /** The value of the bed at which the water ends. */
  public get waterline(): number {
    return 1 - this.options.level;
  }

  public get wantsMirror(): boolean {
    return this.shown && this.options.level > 0 && this.options.reflection === "mirror";
  }

  public isReady(): boolean {
    const { options, shared, mesh } = this;
    const pattern = options.texture;
    const checks = [
      mesh.material !== this.graph.material || mesh.isReady(true),
      shared.droplets.mesh.isReady(true),
      shared.waveShader.isReady(),
      this.shelter.isReady(),
      options.reflection !== "mirror" || puddleSetOf(this.scene).areMirrorsReady(),
      !pattern || pattern.loadingError || !pattern.getInternalTexture() || pattern.isReady(),
    ];
    return !checks.includes(false);
  }

  /** The water's depth over or under a world point, from 0 to 1. Leaves the surface's height in the basin. */
  public depthAt(point: Vector3): number {
    this.place();
    return this.shown ? Math.max(0, this.basin.bedAt(point) - this.waterline) : 0;
  }

  /** Starts a wave at a point of the surface, `ago` seconds back, here and in the puddles that run into this one. */
  public addWave(point: Vector3, ago: number, height: number, life: number): void {
    const { puddles } = puddleSetOf(this.scene);
    for (let index = 0; index < puddles.length; index++) {
      const puddle = puddles[index];
      if (puddle !== this && !overlap(this, puddle)) continue;
      Vector3.TransformCoordinatesToRef(point, puddle.basin.fromWorld, this.point);
      puddle.waves.add(this.point, puddle.options.time - ago, height, life);
    }
  }

  public splash(point: Vector3, ago: number, strength: number): void {
    this.addWave(point, ago, 0.7 * Math.sqrt(strength), Math.min(6, 2.5 + 1.5 * strength));
    if (strength >= HARD_STEP) this.shared.droplets.add(this, point, this.options.time - ago, strength);
  }

  /** Follows the options and the host, and decides whether there is anything to draw. */
  public place(): void {
    const { options, mesh, ground } = this;
    if (options.enabled) this.owner.sync();
    const laid = this.basin.bed !== null && mesh.material !== null && !mesh.isDisposed();
    this.shown = options.enabled && laid && this.owner.dampLevel() > 0 && (this.host?.isEnabled() ?? true);
    mesh.isVisible = this.shown;
    this.shelter.active = this.shown && weatherOf(this.scene).rate > 0;
    const features = noteFeatures(this.scene, ground ?? mesh);
    if (features !== this.features) {
      this.features = features;
      // Babylon does not look at the defines again within one render, or once it has frozen a mesh.
      this.scene.incrementRenderId();
      this.graph.material.unfreeze();
      thawMesh(mesh);
    }
    if (!ground) return;
    mesh.layerMask = ground.layerMask;
    mesh.renderingGroupId = ground.renderingGroupId;
    mesh.applyFog = ground.applyFog;
  }

  public forgetWind(): void {
    this.windX.reset();
    this.windZ.reset();
  }

  /** Fills in what is the same for every camera. */
  public update(): void {
    const { options, scene, basin, graph, waves } = this;
    const { uniforms } = graph;
    const weather = weatherOf(scene);
    waves.update(options.time, basin, this.seen);
    // A frozen list of active meshes draws the decal whether it is visible or not.
    if (!this.shown) return void uniforms.water.set(9, 9, 1, 0);

    const damp = this.owner.dampLevel();
    const shore = 0.01 + 0.2 * options.softness + 0.4 * options.softness ** 2;
    uniforms.water.set(options.level > 0 ? this.waterline : 9, 1 - damp, shore, Math.min(1, 5 * damp));
    uniforms.span.copyFrom(basin.span);
    const metres = 1 / unitsPerMeter(scene);
    uniforms.frame.x = wrap(basin.restOrigin.x * metres, RING_PERIOD);
    uniforms.frame.y = wrap(basin.restOrigin.z * metres, RING_PERIOD);
    uniforms.frame.z = metres;

    const { wind } = weather;
    const { time } = options;
    const pattern = options.texture?.isReady() ? (options.texture as Texture) : null;
    ringsUniformToRef(weather, uniforms.rings);
    const chop = 0.25 * (1 - Math.exp(-wind.length() / 12)) + 0.01 * uniforms.rings.y;
    uniforms.motion.set(
      options.swirl,
      wrap(SWIRL_SPEED * time, 2 * Math.PI),
      chop,
      pattern ? (pattern.gammaSpace ? 2 : 1) : 0,
    );
    const x = this.windX.at(time, -0.05 * wind.x);
    const z = this.windZ.at(time, -0.05 * wind.z);
    uniforms.drift.set(
      wrap(x + 0.2 * time, 1),
      wrap(z, 1),
      wrap(0.6 * x - 0.09 * time, 1),
      wrap(0.6 * z + 0.05 * time, 1),
    );
    graph.ripple.textures.waves = waves.slopes;

    options.color.toLinearSpaceToRef(uniforms.tint);
    graph.reflectance.value = options.reflectance;
    graph.ripple.textures.pattern = pattern ?? this.shared.noise;
    const tiles = (PATTERN_TILES_PER_METRE * metres) / BED_SPAN;
    if (!pattern) uniforms.tiling.set(basin.span.x * tiles, basin.span.y * tiles, 0, 0);
    else uniforms.tiling.set(pattern.uScale ?? 1, pattern.vScale ?? 1, pattern.uOffset ?? 0, pattern.vOffset ?? 0);
    this.lighting.update(basin.origin, this.ground ?? this.mesh, this.groundMaterial(), options.opacity);
    graph.mirror.textures.environment = this.lighting.environment;
  }

  /** A sheet has no host, and goes by the first of the user's materials. */
  private groundMaterial(): Material | null {
    const { ground, scene } = this;
    if (ground) return (ground.material as MultiMaterial | null)?.subMaterials?.[0] ?? ground.material;
    for (let index = 0; index < scene.materials.length; index++) {
      if ("albedoColor" in scene.materials[index]) return scene.materials[index];
    }
    return null;
  }

  /** Fills in what depends on the camera, just before the decal is drawn. */
  private aim(): void {
    const { scene, graph, shelter, point } = this;
    const { uniforms } = graph;
    const { origin } = this.basin;
    const camera = scene.activeCamera;
    const units = unitsPerMeter(scene);
    const { x, y, z } = scene.bindEyePosition(null);
    point.set(x, y, z).subtractInPlace(origin);
    // Logarithmic depth ignores `zOffset`, and positions far from the origin are rounded coarsely.
    const rounding = scene.floatingOriginMode ? 0 : (4e-7 * origin.length()) / (Math.abs(point.y) + 1e-9);
    let pull = (graph.material.useLogarithmicDepth ? 0.006 : 0.0005) + Math.min(rounding, 0.02);
    const orthographic = scene.getProjectionMatrix().m[11] === 0;
    if (orthographic) {
      const { m } = scene.getViewMatrix();
      point.set(m[2], m[6], m[10]).scaleInPlace((scene.useRightHandedSystem ? 1e4 : -1e4) * units);
      pull = 2e-7;
    }
    uniforms.eye.set(point.x, point.y, point.z, pull);
    if (camera) shelter.aim(camera, origin);
    graph.ripple.textures.shelter = shelter.map;

    const view = puddleSetOf(scene).viewOf(camera);
    const sighting = view?.sightingOf(this);
    const pass = scene.renderTargetsEnabled ? sighting?.pass : null;
    graph.mirror.textures.mirror = pass?.target;
    const samples = pass && uniforms.motion.z > 0 ? PUDDLE_QUALITY[this.options.quality].samples : 1;
    const { toMirror, bendU, bendV } = uniforms;
    bendU.w = pass ? sighting!.weight : 0;
    bendV.w = samples;
    if (!pass) return void toMirror.copyFrom(Matrix.IdentityReadOnly);
    uniforms.area.copyFrom(pass.area);
    Matrix.TranslationToRef(origin.x, origin.y, origin.z, toMirror);
    const { m } = toMirror.multiplyToRef(view!.toScreen, toMirror);
    const bend = orthographic ? units : BEND;
    bendU.set(bend * (m[0] - m[3] / 2), bend * (m[4] - m[7] / 2), bend * (m[8] - m[11] / 2), bendU.w);
    bendV.set(bend * (m[1] - m[3] / 2), bend * (m[5] - m[7] / 2), bend * (m[9] - m[11] / 2), samples);
  }
}
