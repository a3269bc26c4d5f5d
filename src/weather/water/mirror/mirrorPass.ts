import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Matrix, Vector2, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { Viewport } from "@babylonjs/core/Maths/math.viewport.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { ScenePerformancePriority, type Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../../core/cleanup.js";
import { removeFrom, haveSameItems } from "../../../core/lists.js";
import { matchesFilter, type MeshFilter } from "../../../core/meshFilter.js";
import type { Quality } from "../../../core/quality.js";
import { unitsPerMeter } from "../../../core/units.js";
import { willCompile } from "../../../engine/materials/materialKinds.js";
import { hasCurrentShaders } from "../../../engine/materials/recompile.js";
import { isUnbounded } from "../../../engine/meshes/changes/meshBoxes.js";
import { meshRecordOf } from "../../../engine/meshes/changes/meshRecord.js";
import { hasFrozenActiveMeshes } from "../../../engine/meshes/drawLists.js";
import { sourceOf } from "../../../engine/meshes/sourceMesh.js";
import { overridesOf } from "../../../engine/overrides.js";
import {
  allowStandingStill,
  guardRenderTarget,
  overrideForMirror,
  overrideToStandStill,
} from "../../../engine/sidePasses.js";
import { showsInMirrors } from "../../../render/effectMesh.js";
import { skyOf } from "../../../render/sky/sky.js";
import type { IWaterQuality } from "../waterQuality.js";
import { MirrorArea } from "./mirrorChunk.js";
import { BEND, mirrorProjectionToRef, screenRectToRef } from "./mirrorMath.js";
import { rankByMirrorSize } from "./mirrorRanking.js";
import { STREAK_DRAWS, StreakMap } from "./streakMap.js";

/** Ripples and streaks read this far around a surface, in halves of the screen. */
const MARGIN_X = 0.04;
const MARGIN_Y = 0.14;
/** Ground within this many metres over the water is not mirrored. */
const SKIN = 0.004;
/** While nothing moves, what a pass draws is chosen anew after this many frames, since something may have begun to glow. */
const FRAMES_LISTED = 15;
const CLIP_PLANES = ["clipPlane6", "clipPlane5", "clipPlane4", "clipPlane3", "clipPlane2", "clipPlane"] as const;

export interface IMirrorPlane {
  /** Its world height under the camera. */
  readonly height: number;
  readonly normal: Vector3;
}

/** Flat water that may mirror the scene. */
export interface IMirrorSurface extends IMirrorPlane {
  /** The world box that it lies in. */
  readonly bounds: { readonly minimumWorld: Vector3; readonly maximumWorld: Vector3 };
  readonly usesLogarithmicDepth: boolean;
  isSeenBy(camera: Camera): boolean;
  readonly quality: Quality;
  /** Whether it draws the image out into streaks. */
  readonly isRough: boolean;
  /** Whether it has anything to draw, and whether that includes a mirror. */
  readonly shown: boolean;
  readonly wantsMirror: boolean;
  readonly reflectionExclude: MeshFilter | null;
  /** Set to whether a drawn camera has it in view. */
  seen: boolean;
  /** Brings all of that up to date. */
  place(): void;
}

/** A surface as one camera sees it. */
export interface IVisibleSurface {
  readonly surface: IMirrorSurface;
  /** What it covers of the screen, and the area of that. */
  readonly rect: Vector4;
  area: number;
  pass: MirrorPass | null;
  /** How much of the pass shows, from 0 to 1. */
  weight: number;
}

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
  private readonly scene: Scene;
  private readonly cleanup = new Cleanup();
  private readonly rect = new Vector4(-1, -1, 1, 1);
  private readonly meshRect = new Vector4();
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
  private listed = { meshes: [] as AbstractMesh[], view: [] as number[], until: 0 };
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
    // A camera's own targets come after its shadow maps, but a frame graph runs only the scene's.
    this.list((scene.frameGraph ? scene : camera).customRenderTargets);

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
  }

  public dispose(): void {
    this.list(null);
    this.cleanup.run();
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
    const skin = SKIN * unitsPerMeter(scene);
    normal.negateToRef(clipPlane.normal);
    clipPlane.d = skin - plane.d;
    const overrides = overridesOf(scene);
    this.overridesBefore = overrides.mark;
    overrides.onRestore(() => scene.updateTransformMatrix());
    overrideForMirror(scene, eye);
    overrideToStandStill(scene);
    overrides.set(skyOf(scene), "waterLift", skyOf(scene).sunHidden);
    // Logarithmic depth overwrites the near plane, so there a spare clip plane cuts at the water.
    const spare =
      this.visible.some(({ surface }) => surface.usesLogarithmicDepth) && CLIP_PLANES.find((name) => !scene[name]);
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
    const bend = camera.mode === Camera.ORTHOGRAPHIC_CAMERA ? unitsPerMeter(scene) : BEND;
    const { m } = this.viewProjection;
    this.streaks.draw(this.area.value, this.smear.set(m[4], m[5]).scaleInPlace(bend / 2), streakSamples);
  }

  private listMeshes(): AbstractMesh[] {
    const { scene, camera } = this;
    const isCandidate = (mesh: AbstractMesh): boolean =>
      mesh.subMeshes?.length > 0 && (mesh.layerMask & camera.layerMask) !== 0 && showsInMirrors(mesh);
    this.readySources.clear();
    if (this.warming) {
      // Hidden meshes are compiled for too, so that a bolt costs no compile when it strikes.
      for (const mesh of scene.meshes.filter(isCandidate))
        this.warm = (mesh.isReady(true) || !willCompile(mesh.material)) && this.warm;
      return [];
    }
    const surfaces = this.visible.filter(({ pass }) => pass === this);
    const filters = surfaces.map(({ surface }) => surface.reflectionExclude).filter((filter) => filter !== null);
    const { version } = meshRecordOf(scene).update();
    const view = [
      version,
      camera.layerMask,
      this.budget,
      ...this.viewProjection.asArray(),
      ...surfaces.flatMap(({ rect }) => rect.asArray()),
    ];
    const { listed } = this;
    if (filters.length === 0 && scene.getFrameId() < listed.until && haveSameItems(view, listed.view))
      return listed.meshes;
    const meshes: AbstractMesh[] = [];
    this.listed = { meshes, view, until: filters.length === 0 ? scene.getFrameId() + FRAMES_LISTED : 0 };
    // Instances are drawn with their source, so the largest of them speaks for all.
    const kept = new Set<AbstractMesh>();
    let draws = 0;
    let hasInstances = false;
    const lowest = this.normal.y < 1 ? -Infinity : this.clipPlane.d;
    for (const { mesh, source } of rankByMirrorSize(scene, this.viewProjection, this.rect, lowest)) {
      if (draws >= this.budget && !hasInstances) break;
      const isKept = kept.has(source);
      if (!isKept && (draws >= this.budget || draws + mesh.subMeshes?.length > this.budget)) continue;
      const isShown = isKept ? mesh.layerMask & camera.layerMask : isCandidate(mesh) && mesh.visibility > 0;
      if (!isShown || !mesh.isVisible || !mesh.isEnabled()) continue;
      if (filters.some((filter) => matchesFilter(filter, mesh)) || !(isKept || this.shows(mesh, surfaces))) continue;
      if (!isKept) draws += mesh.subMeshes.length;
      hasInstances ||= source.instances?.length > 0;
      kept.add(source);
      meshes.push(mesh);
    }
    return meshes;
  }

  private shows(mesh: AbstractMesh, surfaces: readonly IVisibleSurface[]): boolean {
    const { meshRect } = this;
    if (isUnbounded(mesh)) return true;
    const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox;
    return (
      screenRectToRef(minimumWorld, maximumWorld, this.viewProjection, meshRect) &&
      surfaces.some(
        ({ rect }) =>
          Math.max(meshRect.x - rect.z, rect.x - meshRect.z) < MARGIN_X &&
          Math.max(meshRect.y - rect.w, rect.y - meshRect.w) < MARGIN_Y,
      )
    );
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
