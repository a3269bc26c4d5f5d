import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3, type Matrix, type Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../core/behavior.js";
import { Cleanup } from "../core/cleanup.js";
import { showSliders } from "../core/inspector.js";
import type { MeshFilter } from "../core/meshFilter.js";
import { checkPoint, numberOption, parseOption } from "../core/optionRules.js";
import type { Quality } from "../core/quality.js";
import { slicesOf } from "../core/slices/slices.js";
import type { Steps } from "../core/slices/steps.js";
import { unitsPerMeter } from "../core/units.js";
import { TimedEffectBehavior } from "../engine/effectBehavior.js";
import { worldMatrixNow } from "../engine/meshes/meshState.js";
import { replaceMaterial } from "../render/graphMesh.js";
import { weatherOf } from "../weather/weather.js";
import { groundMeshes } from "./ground/groundTriangles.js";
import type { IPuddleOwner, Puddle } from "./puddle.js";
import { puddleRules } from "./puddleRules.js";
import { puddleSetOf } from "./puddleSet.js";
import { RoofWatch } from "./roofWatch.js";
import { DepthMapSource } from "./shape/depthMapSource.js";
import { nextDampLevel, nextLevel } from "./waterLevel.js";

/** The options of a `PuddleDecal`. Each is described at the property of the same name. */
export type IPuddleDecalOptions = OptionsOf<
  PuddleDecal,
  | "position"
  | "angle"
  | "mask"
  | "seed"
  | "softness"
  | "level"
  | "followRain"
  | "fillTime"
  | "dryTime"
  | "dampTime"
  | "color"
  | "opacity"
  | "texture"
  | "swirl"
  | "reflection"
  | "reflectionExclude"
  | "reflectance"
  | "quality"
  | "enabled"
  | "time"
  | "timeScale"
> & { size?: number | Vector2 | undefined };

/**
 * Puddles that are one of many. The next attach leaves the mesh to be made in a slice, or when it is needed, and they
 * share a material until the user asks for theirs.
 */
export const oneOfMany = /* @__PURE__ */ new WeakSet<PuddleDecal>();

/**
 * A puddle that mirrors the scene, rings in the rain and carries waves. On a mesh it is laid on that mesh, and on any other
 * node across the meshes under it, and moves with them. On a scene it is a level sheet.
 * @example
 * ground.addBehavior(new PuddleDecal({ position: new Vector3(2, 0, 1), size: 3 }));
 */
export class PuddleDecal extends TimedEffectBehavior<Scene | TransformNode> {
  /** The turn about Y in radians, any finite number. Default 0. */
  declare public angle: number;
  /** A painted shape that spans `size`: white or opaque is deep water. Default null, a natural outline from `seed`. */
  declare public mask: BaseTexture | null;
  /** Picks the natural outline: any finite number. Default 1. */
  declare public seed: number;
  /** The width of the shore, from 0 (crisp) to 1. Default 0.3. */
  declare public softness: number;
  /** Whether `level` rises in the scene's rain, unless under a roof, and sinks after it. Default false. */
  declare public followRain: boolean;
  /** With `followRain`, the seconds from dry to full at 10 mm/h; half as many at 40. From 0.01 to 10⁶. Default 30. */
  declare public fillTime: number;
  /** With `followRain`, the seconds from full to no water once the rain stops, from 0.01 to 10⁶. Default 60. */
  declare public dryTime: number;
  /** With `followRain`, the seconds that the damp patch outlasts a full puddle's water, from 0 to 10⁶. Default 30. */
  declare public dampTime: number;
  /** Tints the ground seen through the water, more with depth; white is clear. Default (0.82, 0.8, 0.76). */
  declare public color: Color3;
  /** From 0 (clear water) to 1 (mud or milk: the deep part shows only `color` times `texture`). Default 0.15. */
  declare public opacity: number;
  /** A colour pattern on the water that spans `size`. Default null, a faint built-in one. */
  declare public texture: BaseTexture | null;
  /** How far the pattern drifts, in UV units from 0 to 1. Default 0.02. */
  declare public swirl: number;
  /** `"mirror"` shows the scene, `"environment"` only its sky and lights. Default `"mirror"`, but not on low quality. */
  declare public reflection: "mirror" | "environment";
  /** Meshes to keep out of the mirror, which puddles at one height share. Default null. */
  declare public reflectionExclude: MeshFilter | null;
  /** The share of light mirrored from straight above, from 0 to 1. Default 0.06; real water has 0.02. */
  declare public reflectance: number;
  /** Sets the default `reflection`, the mirrors' number and size, and the detail of waves. Default `"medium"`. */
  declare public quality: Quality;

  private puddle: Puddle | null = null;
  private source: DepthMapSource | null = null;
  private host: TransformNode | null = null;
  private hasPosition: boolean;
  /** `position` in the host's space. */
  private readonly anchor = new Vector3();
  private readonly point = new Vector3();
  /** The host's world matrix when it was scattered, for one that is laid in a later slice. */
  private scatteredPose: Matrix | null = null;
  private needsLaying = true;
  private units = 1;
  private damp: number;
  /** The level that the user gave, and whether `time` has been set since. */
  private givenLevel: number;
  private jumped = true;
  private roof: RoofWatch | null = null;
  private sharesLook = false;
  /** Of `puddle`. */
  private readonly made = new Cleanup();

  public constructor(options?: IPuddleDecalOptions) {
    super("PuddleDecal", { Scene, TransformNode }, puddleRules(), options);
    this.hasPosition = options?.position !== undefined;
    this.damp = this.givenLevel = this.level;
  }

  /** A world point in scene units, such as a pick's. Reading it gives where the puddle is now. Default: the host's origin. */
  public get position(): Vector3 {
    this.options.acceptEdits();
    if (this.host && !this.host.isDisposed()) {
      const world = worldMatrixNow(this.host);
      this.options.store("position", Vector3.TransformCoordinatesToRef(this.anchor, world, this.point));
    }
    return this.options.get("position");
  }

  public set position(point: Vector3) {
    this.options.set("position", point);
    this.hasPosition = point !== undefined;
    this.pin();
  }

  /** The width (X) and length (Z) in metres, from 0.001 to 10⁶. One number sets both. Default 2. */
  public get size(): Vector2 {
    return this.options.get("size");
  }

  public set size(size: number | Vector2) {
    this.options.set("size", size);
  }

  /** From 0 (dry, nothing drawn) to 1: it moves the shore. Setting it leaves no damp patch. Default 1. */
  public get level(): number {
    this.roof?.catchUp();
    return this.options.get("level");
  }

  public set level(level: number) {
    this.roof?.catchUp();
    this.options.set("level", level);
    this.damp = this.givenLevel = this.level;
    this.jumped = false;
  }

  /**
   * The puddle's node material, or null while it is not attached. Edit and build it, or set an edited clone of it.
   * Setting null brings back the puddle's own.
   */
  public get material(): NodeMaterial | null {
    return this.ownPuddle()?.drawn.material ?? null;
  }

  public set material(material: NodeMaterial | null) {
    replaceMaterial("PuddleDecal", this.ownPuddle()?.drawn, material);
  }

  /** The water's depth over or under a world point, as it is drawn: from 0 (dry) to 1 (the middle of a full puddle). */
  public depthAt(point: Vector3): number {
    checkPoint("PuddleDecal", point);
    this.options.acceptEdits();
    this.roof?.catchUp();
    return this.madePuddle()?.depthAt(point) ?? 0;
  }

  /**
   * Starts a wave in the water over or under a world point; on dry ground it does nothing. `strength` is from 0 to 10,
   * where 1 is a firm step. From 0.6 up it throws droplets too.
   */
  public splash(point: Vector3, strength = 1): void {
    const force = parseOption("PuddleDecal", "strength", numberOption(1, 0, 10), strength, true);
    const spot = checkPoint("PuddleDecal", point).clone();
    if (this.depthAt(spot) === 0 || force === 0) return;
    spot.y = this.puddle!.decal.surfaceHeight;
    this.puddle!.splash(spot, 0, force);
  }

  /** Reads `mask` again after it was painted on, and lays the puddle again after its host changed shape. */
  public refresh(): void {
    this.source?.invalidate();
    this.needsLaying = true;
  }

  protected override onAttach(target: Scene | TransformNode, scene: Scene, cleanup: Cleanup): void {
    this.host = target instanceof Scene ? null : target;
    cleanup.add(() => {
      this.options.store("position", this.position);
      this.source = this.host = this.roof = null;
    });
    this.roof = new RoofWatch(scene, () => this.pointOverWater());
    this.pin();
    this.source = cleanup.own(new DepthMapSource(this, scene, (cause) => this.setFailure(cause)));
    cleanup.add(() => this.made.run());
    this.sharesLook = oneOfMany.delete(this);
    this.scatteredPose = this.sharesLook ? this.host!.getWorldMatrix().clone() : null;
    if (this.sharesLook) cleanup.add(slicesOf(scene).add(this.makeInSlice()));
    else this.madePuddle();
  }

  protected override followQuality(): void {
    if (this.sharesLook && this.puddle) this.makePuddle();
    else this.puddle?.followQuality();
  }

  protected override onOptionChanged(name: string): void {
    if (name === "position") {
      this.hasPosition = true;
      this.pin();
    }
    if (name === "size" || name === "angle") this.needsLaying = true;
    if (name === "mask" || (name === "seed" && !this.mask)) this.source?.invalidate();
  }

  protected override onTick(seconds: number): void {
    super.onTick(seconds * weatherOf(this.getScene()!).pace);
  }

  protected override onTimeSet(): void {
    this.jumped = true;
    this.puddle?.forgetWind();
  }

  protected override isReady(): boolean {
    const { puddle } = this;
    if (!puddle) return false;
    this.roof!.catchUp();
    puddle.place();
    return !this.source!.loading && (!puddle.decal.depthMap || puddle.isReady());
  }

  protected override onAdvance(): void {
    const jumped = this.jumped && this.followRain;
    const seconds = jumped ? Math.max(0, this.time) : this.timeStep;
    this.jumped = false;
    const { rate } = weatherOf(this.getScene()!);
    const { followRain, givenLevel } = this;
    this.roof!.advance(this.timeStep, followRain && rate > 0, (exposure) => {
      let level = this.options.get<number>("level");
      if (followRain) level = nextLevel(jumped ? givenLevel : level, rate * exposure, seconds, this);
      this.options.store("level", level);
      this.damp = nextDampLevel(jumped ? givenLevel : this.damp, level, seconds, this);
    });
  }

  private madePuddle(): Puddle | null {
    if (!this.puddle && this.source) this.makePuddle();
    return this.puddle;
  }

  /** With a material of its own. */
  private ownPuddle(): Puddle | null {
    this.sharesLook = false;
    if (this.puddle?.sharesLook) this.makePuddle();
    return this.madePuddle();
  }

  private *makeInSlice(): Steps {
    this.madePuddle();
    yield;
  }

  private makePuddle(): void {
    const { made, sharesLook } = this;
    made.run();
    made.add(() => (this.puddle = null));
    this.needsLaying = true;
    const owner: IPuddleOwner = {
      sync: () => this.sync(),
      level: () => this.options.get("level"),
      dampLevel: () => this.damp,
      timeStep: () => this.timeStep,
      fail: (cause) => this.setFailure(cause),
    };
    this.puddle = puddleSetOf(this.getScene()!).add(this, owner, this.host, sharesLook, made);
    const share = [0, 1] as const;
    const sliders = { level: share, softness: share, opacity: share, reflectance: share, swirl: [0, 0.2] as const };
    if (!sharesLook) made.add(showSliders<PuddleDecal>(this.puddle.drawn.material, this, sliders));
    this.puddle.place();
  }

  private pointOverWater(): Vector3 {
    this.puddle?.place();
    const point = this.point.copyFrom(this.puddle?.decal.origin ?? this.position);
    return point.addInPlaceFromFloats(0, 0.05 * unitsPerMeter(this.getScene()!), 0);
  }

  /** Ties `position` to the host where it stands now. */
  private pin(): void {
    this.needsLaying = true;
    this.scatteredPose = null;
    this.roof?.forget();
    const world = this.host?.computeWorldMatrix(true);
    if (!world) return;
    if (!this.hasPosition) this.anchor.setAll(0);
    else Vector3.TransformCoordinatesToRef(this.options.get("position"), world.clone().invert(), this.anchor);
  }

  private sync(): void {
    const { host } = this;
    const units = unitsPerMeter(this.getScene()!);
    const source = this.source!;
    const puddle = this.puddle!;
    const { decal } = puddle;
    source.update();
    if (puddle.depthTexture !== source.texture || units !== this.units) this.needsLaying = true;
    this.units = units;
    puddle.depthTexture = source.texture;
    if (!source.depthMap) decal.depthMap = null;
    else if (this.needsLaying) {
      const pose = this.scatteredPose;
      const position = pose ? Vector3.TransformCoordinates(this.anchor, pose) : this.position;
      this.scatteredPose = null;
      const size = this.size.scale(units);
      this.needsLaying = false;
      const bounds = host?.getHierarchyBoundingVectors();
      const gap = bounds && this.hasPosition ? Math.max(size.x, size.y, bounds.max.y - bounds.min.y) : Infinity;
      if (!decal.lay(source.depthMap, position, size, this.angle, gap, pose) && host) {
        this.warn(
          groundMeshes(host).length > 0
            ? `it misses "${host.name}". Give it a position on a level part of that mesh, or attach it to the scene.`
            : `"${host.name}" has no geometry to lie on. Add it to a mesh that has, or attach it to the scene.`,
        );
      }
    }
    if (decal.depthMap) decal.follow();
  }
}
