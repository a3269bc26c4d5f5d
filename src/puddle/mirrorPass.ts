import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Matrix, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { Viewport } from "@babylonjs/core/Maths/math.viewport.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { ScenePerformancePriority, type Scene } from "@babylonjs/core/scene.js";
import { hasFrozenActiveMeshes, setMirroredEye, swapDepthPeeling, swapPrePass } from "../core/engineInternals.js";
import { matchesFilter } from "../core/meshFilter.js";
import { showsInMirrors } from "../core/mirroredMeshes.js";
import { unitsPerMeter } from "../core/units.js";
import { mirrorProjectionToRef, screenRectToRef } from "./mirrorMath.js";
import type { Puddle } from "./puddle.js";

/** Ripples and streaks read this far around a puddle, in halves of the screen. */
const MARGIN_X = 0.04;
const MARGIN_Y = 0.14;
/** Ground within this many metres over the water is not mirrored. */
const SKIN = 0.004;
const CLIP_PLANES = ["clipPlane6", "clipPlane5", "clipPlane4", "clipPlane3", "clipPlane2", "clipPlane"] as const;

/** A puddle as one camera sees it. */
export interface ISighting {
  readonly puddle: Puddle;
  /** What it covers of the screen, and the area of that. */
  readonly rect: Vector4;
  area: number;
  pass: MirrorPass | null;
  /** How much of the pass shows, from 0 to 1. */
  weight: number;
}

/** The picture that the puddles at one height share, for one camera. It is linear, and clear where it shows nothing. */
export class MirrorPass {
  public readonly target: RenderTargetTexture;
  /** The drawn part of the picture, in texture coordinates. */
  public readonly area = new Vector4();
  /** NaN while the pass is free. */
  public height = NaN;

  private readonly scene: Scene;
  private readonly rect = new Vector4(-1, -1, 1, 1);
  private readonly meshRect = new Vector4();
  private readonly viewport = new Viewport(0, 0, 1, 1);
  private readonly plane = new Plane(0, -1, 0, 0);
  private readonly view = Matrix.Zero();
  private readonly projection = Matrix.Zero();
  private readonly mirroredProjection = Matrix.Zero();
  private readonly viewProjection = Matrix.Zero();
  private readonly eye = new Vector3();
  private readonly meshes: AbstractMesh[] = [];
  private host: RenderTargetTexture[] | null = null;
  private borrowedClipPlane: (typeof CLIP_PLANES)[number] | null = null;
  private peeling = false;
  private prePass = false;
  private warming = false;
  private warm = false;

  public constructor(
    private readonly camera: Camera,
    private readonly sightings: readonly ISighting[],
  ) {
    const scene = (this.scene = camera.getScene());
    const canHalfFloat = scene.getEngine().getCaps().textureHalfFloatRender;
    const target = (this.target = new RenderTargetTexture("puddleMirror", 4, scene, {
      type: canHalfFloat ? Constants.TEXTURETYPE_HALF_FLOAT : Constants.TEXTURETYPE_UNSIGNED_BYTE,
      samplingMode: Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
    }));
    target.anisotropicFilteringLevel = 1;
    target.activeCamera = camera;
    target.useCameraPostProcesses = false;
    target.ignoreCameraViewport = true;
    target.disableImageProcessing = true;
    // The prepass would switch image processing back on in the middle of the pass.
    Object.assign(target, { noPrePassRenderer: true });
    target.clearColor = new Color4(0, 0, 0, 0);
    target.getCustomRenderList = () => this.listMeshes();
    // A frozen mesh does not prepare its material for a pass that it has not been drawn in.
    target.customIsReadyFunction = (mesh) =>
      mesh.isReady(scene.performancePriority === ScenePerformancePriority.Aggressive || hasFrozenActiveMeshes(scene));
    target.onBeforeRenderObservable.add(() => this.begin());
    target.onAfterRenderObservable.add(() => this.end());
  }

  /** Compiles what the pass may draw, without a frame. */
  public isReady(): boolean {
    this.warming = this.warm = true;
    const ready = this.target.isReadyForRendering();
    this.warming = false;
    return ready && this.warm;
  }

  /** Has the scene draw the pass in this frame if a puddle shows it, at `scale` of the camera's pixels. */
  public schedule(scale: number): void {
    const { scene, camera, rect, target } = this;
    rect.set(1, 1, -1, -1);
    for (let index = 0; index < this.sightings.length; index++) {
      const { pass, rect: own } = this.sightings[index];
      if (pass !== this) continue;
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
    // Whole texels, so that the picture does not shimmer as the drawn part changes.
    const left = Math.max(0, Math.floor(((rect.x - MARGIN_X + 1) / 2) * width));
    const bottom = Math.max(0, Math.floor(((rect.y - MARGIN_Y + 1) / 2) * height));
    const right = Math.min(width, Math.ceil(((rect.z + MARGIN_X + 1) / 2) * width));
    const top = Math.min(height, Math.ceil(((rect.w + MARGIN_Y + 1) / 2) * height));
    this.viewport.x = left;
    this.viewport.y = bottom;
    this.viewport.width = right - left;
    this.viewport.height = top - bottom;
    rect.set((2 * left) / width - 1, (2 * bottom) / height - 1, (2 * right) / width - 1, (2 * top) / height - 1);
    this.area.set((left + 0.5) / width, (bottom + 0.5) / height, (right - 0.5) / width, (top - 0.5) / height);
    this.projection.copyFrom(camera.getProjectionMatrix());
  }

  public dispose(): void {
    this.list(null);
    this.target.dispose();
  }

  private list(host: RenderTargetTexture[] | null): void {
    if (this.host !== host && this.host?.includes(this.target)) this.host.splice(this.host.indexOf(this.target), 1);
    if (host && !host.includes(this.target)) host.push(this.target);
    this.host = host;
  }

  private begin(): void {
    const { scene, camera, plane, view, eye } = this;
    const engine = scene.getEngine();
    const height = this.height || 0;
    plane.d = height;
    Matrix.ReflectionToRef(plane, view);
    view.multiplyToRef(camera.getViewMatrix(), view);
    eye.copyFrom(camera.globalPosition).y = 2 * height - camera.globalPosition.y;
    plane.d += SKIN * unitsPerMeter(scene);
    setMirroredEye(scene, eye);
    this.peeling = swapDepthPeeling(scene, false);
    this.prePass = swapPrePass(scene, false);
    // Logarithmic depth overwrites the near plane, so there a spare clip plane cuts at the water.
    for (let index = 0; this.sightings[0]?.puddle.graph.material.useLogarithmicDepth && index < 6; index++) {
      if (scene[CLIP_PLANES[index]]) continue;
      scene[(this.borrowedClipPlane = CLIP_PLANES[index])] = plane;
      break;
    }
    if (this.warming) return;
    view.multiplyToRef(this.projection, this.viewProjection);
    const { projection, rect, mirroredProjection } = this;
    mirrorProjectionToRef(projection, view, plane.d - eye.y, rect, camera.maxZ, engine, mirroredProjection);
    scene.setTransformMatrix(view, mirroredProjection);
    engine.setViewport(this.viewport, 1, 1);
  }

  private end(): void {
    const { scene } = this;
    if (this.borrowedClipPlane) scene[this.borrowedClipPlane] = null;
    this.borrowedClipPlane = null;
    swapDepthPeeling(scene, this.peeling);
    swapPrePass(scene, this.prePass);
    setMirroredEye(scene, null);
    scene.updateTransformMatrix();
  }

  private listMeshes(): AbstractMesh[] {
    const { scene, meshes } = this;
    let count = 0;
    for (let index = 0; index < scene.meshes.length; index++) {
      const mesh = scene.meshes[index];
      if (!mesh.subMeshes?.length || (mesh.layerMask & this.camera.layerMask) === 0 || !showsInMirrors(mesh)) continue;
      // Hidden meshes are compiled for too, so that a bolt costs no compile when it strikes.
      if (this.warming) this.warm = mesh.isReady(true) && this.warm;
      else if (mesh.isVisible && mesh.visibility > 0 && mesh.isEnabled() && this.shows(mesh)) meshes[count++] = mesh;
    }
    meshes.length = count;
    return meshes;
  }

  private shows(mesh: AbstractMesh): boolean {
    const { meshRect } = this;
    if (this.scene.frameGraph) mesh.computeWorldMatrix();
    const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox;
    if (mesh.infiniteDistance || (mesh.alwaysSelectAsActiveMesh && mesh.doNotSyncBoundingInfo)) {
      meshRect.set(-1, -1, 1, 1);
    } else if (maximumWorld.y <= this.plane.d) return false;
    else if (!screenRectToRef(minimumWorld, maximumWorld, this.viewProjection, meshRect)) return false;
    let shown = false;
    for (let index = 0; index < this.sightings.length; index++) {
      const { pass, rect, puddle } = this.sightings[index];
      if (pass !== this) continue;
      if (matchesFilter(puddle.options.reflectionExclude, mesh)) return false;
      shown ||=
        Math.max(meshRect.x - rect.z, rect.x - meshRect.z) < MARGIN_X &&
        Math.max(meshRect.y - rect.w, rect.y - meshRect.w) < MARGIN_Y;
    }
    return shown;
  }
}
