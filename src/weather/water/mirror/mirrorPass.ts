import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Matrix, Vector2, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { Viewport } from "@babylonjs/core/Maths/math.viewport.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { RenderingManager } from "@babylonjs/core/Rendering/renderingManager.js";
import { ScenePerformancePriority, type Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../../core/cleanup.js";
import { frameSeconds } from "../../../core/frameLoop.js";
import { removeFrom, haveSameItems } from "../../../core/lists.js";
import { unitsPerMeter } from "../../../core/units.js";
import { willCompile } from "../../../engine/materials/materialKinds.js";
import { hasCurrentShaders } from "../../../engine/materials/recompile.js";
import { hasFrozenActiveMeshes } from "../../../engine/meshes/drawLists.js";
import { sourceOf } from "../../../engine/meshes/sourceMesh.js";
import { overridesOf } from "../../../engine/overrides.js";
import {
  allowStandingStill,
  guardRenderTarget,
  overrideForMirror,
  overrideToStandStill,
} from "../../../engine/sidePasses.js";
import { skyOf } from "../../../render/sky/sky.js";
import { levelGroupOf } from "../../shelter/levelGroup.js";
import { weatherOf } from "../../weather.js";
import type { IWaterQuality } from "../waterQuality.js";
import { MirrorArea } from "./mirrorChunk.js";
import { FRAMES_FULL, MirrorList } from "./mirrorList.js";
import { BEND, MARGIN_X, MARGIN_Y, mirrorDepthsToRef, mirrorProjectionToRef } from "./mirrorMath.js";
import type { IMirrorPlane, IVisibleSurface } from "./mirrorSurface.js";
import { STREAK_DRAWS, StreakMap } from "./streakMap.js";

/** Ground within this many metres over the water is not mirrored. In close-up that would show, so it is a share of the eye's height. */
const SKIN = { metres: 0.004, share: 0.003 };
/** A camera that has moved this many metres or turned to this cosine since the last image has been cut. */
const JUMP = { metres: 2, cosine: 0.99 };
const SLOWEST_RESTING_SECONDS = 1 / 24;
/** The long tail of a flash changes the image only by one of this many steps of its brightness. */
const FLASH_STEPS = 40;
const CLIP_PLANES = ["clipPlane6", "clipPlane5", "clipPlane4", "clipPlane3", "clipPlane2", "clipPlane"] as const;

/** The image that the surfaces at one height share, for one camera. It is linear, and clear where it shows nothing. */
export class MirrorPass implements IMirrorPlane {
  /** The drawn part of the image. */
  public readonly area = MirrorArea.create();
  /** NaN while the pass is free. */
  public height = NaN;
  public readonly normal = Vector3.Up();

  private readonly target: RenderTargetTexture;
  private readonly streaks: StreakMap;
  /** Null in a frame that needs no streaks. */
  private streakSamples: readonly number[] | null = null;
  private readonly smear = new Vector2();
  private readonly depths = new Vector4();
  private readonly scene: Scene;
  private readonly cleanup = new Cleanup();
  private readonly rect = new Vector4(-1, -1, 1, 1);
  private readonly viewport = new Viewport(0, 0, 1, 1);
  private readonly plane = new Plane(0, 1, 0, 0);
  private readonly clipPlane = new Plane(0, -1, 0, 0);
  private readonly view = Matrix.Zero();
  private readonly projection = Matrix.Zero();
  private readonly mirroredProjection = Matrix.Zero();
  private readonly viewProjection = Matrix.Zero();
  private readonly eye = new Vector3();
  /** In this frame. */
  private readonly readySources = new Set<AbstractMesh>();
  private readonly meshes: MirrorList;
  /** Of the last image. */
  private readonly drawn = { frame: -Infinity, stamp: [] as number[], eye: new Vector3(), ahead: new Vector3() };
  private host: RenderTargetTexture[] | null = null;
  private budget = 0;
  private overridesBefore = 0;
  private warming = false;
  private warm = false;

  public constructor(
    private readonly camera: Camera,
    private readonly visible: readonly IVisibleSurface[],
  ) {
    const scene = (this.scene = camera.getScene());
    this.meshes = new MirrorList(camera);
    const canHalfFloat = scene.getEngine().getCaps().textureHalfFloatRender;
    const target = (this.target = new RenderTargetTexture("puddleMirror", 4, scene, {
      type: canHalfFloat ? Constants.TEXTURETYPE_HALF_FLOAT : Constants.TEXTURETYPE_UNSIGNED_BYTE,
      samplingMode: Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
    }));
    this.streaks = new StreakMap(scene, this.cleanup.own(target), this.cleanup);
    target.onAfterUnbindObservable.add(() => this.drawStreaks());
    guardRenderTarget(scene, target);
    this.cleanup.add(allowStandingStill(scene));
    target.anisotropicFilteringLevel = 1;
    target.renderSprites = true;
    target.activeCamera = camera;
    target.useCameraPostProcesses = false;
    target.ignoreCameraViewport = true;
    target.disableImageProcessing = true;
    // The prepass would switch image processing back on in the middle of the pass.
    Object.assign(target, { noPrePassRenderer: true });
    target.clearColor = new Color4(0, 0, 0, 0);
    target.getCustomRenderList = () => this.listMeshes();
    target.customIsReadyFunction = (mesh) => this.isMeshReady(mesh);
    target.onBeforeRenderObservable.add(() => this.begin());
    target.onAfterRenderObservable.add(() => overridesOf(scene).restore(this.overridesBefore));
  }

  public get texture(): RenderTargetTexture {
    return this.streakSamples ? this.streaks.texture : this.target;
  }

  public get hasNearness(): boolean {
    return this.streakSamples !== null;
  }

  public get isFree(): boolean {
    return Number.isNaN(this.height);
  }

  public take({ height, normal }: IMirrorPlane): void {
    this.height = height;
    this.normal.copyFrom(normal);
  }

  public planeToRef(result: Plane): Plane {
    const { x, y, z } = result.normal.copyFrom(this.normal);
    const eye = this.camera.globalPosition;
    result.d = -(x * eye.x + y * (this.height || 0) + z * eye.z);
    return result;
  }

  /** Compiles what the pass may draw, without a frame. */
  public isReady(): boolean {
    this.warming = this.warm = true;
    try {
      return this.target.isReadyForRendering() && this.warm && this.streaks.isReady();
    } finally {
      this.warming = false;
    }
  }

  /** Has the scene draw the pass in this frame if a surface shows it. */
  public schedule({ mirrorScale: scale, mirrorDraws, streakSamples }: IWaterQuality): void {
    const { scene, camera, rect, target } = this;
    rect.set(1, 1, -1, -1);
    let isRough = false;
    for (const { pass, rect: own, surface } of this.visible) {
      if (pass !== this) continue;
      isRough ||= surface.isRough;
      rect.set(Math.min(rect.x, own.x), Math.min(rect.y, own.y), Math.max(rect.z, own.z), Math.max(rect.w, own.w));
    }
    if (rect.z <= rect.x) return this.list(null);

    const engine = scene.getEngine();
    const output = camera.outputRenderTarget;
    const width = Math.ceil((output?.getRenderWidth() ?? engine.getRenderWidth(true)) * camera.viewport.width * scale);
    const height = Math.ceil(
      (output?.getRenderHeight() ?? engine.getRenderHeight(true)) * camera.viewport.height * scale,
    );
    if (target.getRenderWidth() !== width || target.getRenderHeight() !== height) target.resize({ width, height });
    this.streakSamples = isRough && this.streaks.prepare() ? streakSamples : null;
    this.budget = mirrorDraws - (this.streakSamples ? STREAK_DRAWS : 0);
    // Whole texels, so that the image does not shimmer as the drawn part changes.
    const left = Math.max(0, Math.floor(((rect.x - MARGIN_X + 1) / 2) * width));
    const bottom = Math.max(0, Math.floor(((rect.y - MARGIN_Y + 1) / 2) * height));
    const right = Math.min(width, Math.ceil(((rect.z + MARGIN_X + 1) / 2) * width));
    const top = Math.min(height, Math.ceil(((rect.w + MARGIN_Y + 1) / 2) * height));
    this.viewport.x = left;
    this.viewport.y = bottom;
    this.viewport.width = right - left;
    this.viewport.height = top - bottom;
    rect.set((2 * left) / width - 1, (2 * bottom) / height - 1, (2 * right) / width - 1, (2 * top) / height - 1);
    this.area.set({
      lowest: [(left + 0.5) / width, (bottom + 0.5) / height],
      highest: [(right - 0.5) / width, (top - 0.5) / height],
    });
    this.projection.copyFrom(camera.getProjectionMatrix());
    this.keepLevelDepth();
    // A camera's own targets come after its shadow maps, but a frame graph runs only the scene's.
    this.list(this.mayRest() ? null : (scene.frameGraph ? scene : camera).customRenderTargets);
  }

  public dispose(): void {
    this.list(null);
    this.cleanup.run();
  }

  private get usesLogarithmicDepth(): boolean {
    return this.visible.some(({ surface }) => surface.usesLogarithmicDepth);
  }

  /** The streaks read the level's depth, so the rendering groups after it must not clear that. */
  private keepLevelDepth(): void {
    const level = levelGroupOf(this.scene, this.camera.layerMask);
    for (let group = 0; group < RenderingManager.MAX_RENDERINGGROUPS; group++) {
      const setup = group <= level ? this.scene.getAutoClearDepthStencilSetup(group) : null;
      this.target.setRenderingAutoClearDepthStencil(group, Boolean(setup?.autoClear && setup.depth));
    }
  }

  private list(host: RenderTargetTexture[] | null): void {
    if (this.host !== host) removeFrom(this.host, this.target);
    if (host && !host.includes(this.target)) host.push(this.target);
    this.host = host;
  }

  private begin(): void {
    const { scene, camera, plane, clipPlane, normal, view, eye } = this;
    const engine = scene.getEngine();
    Matrix.ReflectionToRef(this.planeToRef(plane), view);
    view.multiplyToRef(camera.getViewMatrix(), view);
    const over = plane.dotCoordinate(camera.globalPosition);
    normal.scaleAndAddToRef(-2 * over, eye.copyFrom(camera.globalPosition));
    const skin = Math.min(SKIN.metres * unitsPerMeter(scene), SKIN.share * Math.abs(over));
    normal.negateToRef(clipPlane.normal);
    clipPlane.d = skin - plane.d;
    const overrides = overridesOf(scene);
    this.overridesBefore = overrides.mark;
    overrides.onRestore(() => scene.updateTransformMatrix());
    overrideForMirror(scene, eye);
    overrideToStandStill(scene);
    overrides.set(skyOf(scene), "waterLift", skyOf(scene).sunHidden);
    // Logarithmic depth overwrites the near plane, so there a spare clip plane cuts at the water.
    const spare = this.usesLogarithmicDepth && CLIP_PLANES.find((name) => !scene[name]);
    if (spare) overrides.set(scene, spare, clipPlane);
    if (this.warming) return;
    view.multiplyToRef(this.projection, this.viewProjection);
    const { projection, rect, mirroredProjection } = this;
    mirrorProjectionToRef(projection, view, normal, over + skin, rect, camera.maxZ, engine, mirroredProjection);
    scene.setTransformMatrix(view, mirroredProjection);
    engine.setViewport(this.viewport, 1, 1);
  }

  private drawStreaks(): void {
    const { scene, camera, streakSamples } = this;
    if (!streakSamples || this.warming) return;
    const isParallel = camera.mode === Camera.ORTHOGRAPHIC_CAMERA;
    const { m } = this.viewProjection;
    const smear = this.smear.set(m[4], m[5]).scaleInPlace((isParallel ? unitsPerMeter(scene) : BEND) / 2);
    const depths =
      isParallel || this.usesLogarithmicDepth
        ? null
        : mirrorDepthsToRef(this.projection, this.mirroredProjection, scene.getEngine(), this.depths);
    this.streaks.draw(this.area.value, smear, streakSamples, depths);
  }

  /** In a large level, an image in which nothing has moved is kept for a few frames. */
  private mayRest(): boolean {
    const { scene, camera, target, normal, meshes } = this;
    const isLively = scene.particleSystems.length > 0 || Boolean(scene.spriteManagers?.length);
    // A snapshot replays passes by their order, and a scene that is drawn on demand may get no next frame.
    const needsEach = scene.getEngine().snapshotRendering || frameSeconds(scene) > SLOWEST_RESTING_SECONDS;
    if (!meshes.isFull || isLively || needsEach) {
      this.drawn.stamp = [];
      return false;
    }
    const stamp = [
      ...camera.getViewMatrix().asArray(),
      ...this.projection.asArray(),
      ...this.area.value.asArray(),
      ...[this.height, normal.x, normal.z, target.getRenderWidth(), target.getRenderHeight()],
      ...[camera.layerMask, this.budget, scene.meshes.length, meshes.signature],
      Math.ceil(FLASH_STEPS * Math.sqrt(weatherOf(scene).flash.color.g)),
    ];
    const isSame = haveSameItems(stamp, this.drawn.stamp);
    this.drawn.stamp = stamp;
    return isSame && scene.getFrameId() - this.drawn.frame < FRAMES_FULL;
  }

  private listMeshes(): AbstractMesh[] {
    const { scene, camera, meshes, drawn } = this;
    this.readySources.clear();
    if (this.warming) {
      // Hidden meshes are compiled for too, so that a bolt costs no compile when it strikes.
      for (const mesh of scene.meshes.filter((each) => meshes.mayShow(each)))
        this.warm = (mesh.isReady(true) || !willCompile(mesh.material)) && this.warm;
      return [];
    }
    const ahead = camera.getDirection(Vector3.LeftHandedForwardReadOnly as Vector3);
    const hasJumped =
      ahead.dot(drawn.ahead) < JUMP.cosine ||
      Vector3.Distance(this.eye, drawn.eye) > JUMP.metres * unitsPerMeter(scene);
    drawn.ahead = ahead;
    drawn.eye.copyFrom(this.eye);
    drawn.frame = scene.getFrameId();
    return meshes.update({
      viewProjection: this.viewProjection,
      rect: this.rect,
      lowest: this.normal.y < 1 ? -Infinity : this.clipPlane.d,
      budget: this.budget,
      surfaces: this.visible.filter(({ pass }) => pass === this),
      hasJumped: hasJumped || weatherOf(scene).flash.color.g > 0,
    });
  }

  /** A frozen mesh does not prepare its material for a pass that it has not been drawn in. */
  private isMeshReady(mesh: AbstractMesh): boolean {
    const { scene, readySources } = this;
    if (scene.performancePriority !== ScenePerformancePriority.Aggressive && !hasFrozenActiveMeshes(scene))
      return mesh.isReady();
    const source = sourceOf(mesh);
    if (!readySources.has(source) && (hasCurrentShaders(source) || mesh.isReady(true))) readySources.add(source);
    return readySources.has(source);
  }
}
