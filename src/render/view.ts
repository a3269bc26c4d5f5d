import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../core/perScene.js";
import { unitsPerMeter } from "../core/units.js";

/** A picture that is shown smaller than it is drawn is blurred over about this many of the screen's pixels. */
const AVERAGED_PIXELS = 2;

/** The shape of a view: at depth z it is `2 * (half + slope * z)` metres wide and high. */
export interface IViewShape {
  readonly slopeX: number;
  readonly slopeY: number;
  readonly halfX: number;
  readonly halfY: number;
}

/**
 * The view that is being drawn, read from the scene's matrices, so that it is right for each eye of a rig and in a
 * frame graph. Shaders work in metres from the eye, which keeps them exact far from the origin.
 */
export class View implements IViewShape {
  public camera!: Camera;
  /** Changes whenever it has been read anew. */
  public version = 0;
  public unitsPerMeter = 1;
  /** In scene units, and in metres. */
  public readonly origin = new Vector3();
  public readonly eye = new Vector3();
  public readonly right = new Vector3();
  public readonly up = new Vector3();
  public readonly forward = new Vector3();
  public orthographic = false;
  public slopeX = 0;
  public slopeY = 0;
  public halfX = 0;
  public halfY = 0;
  /** The size of a pixel in metres: at a depth of 1 m, or anywhere in an orthographic view. */
  public pixel = 0;
  /** From metres from the eye to clip space, and to the world as Babylon's own blocks see it. */
  public readonly eyeToClip = new Matrix();
  public readonly eyeToScene = new Matrix();

  private readonly scratch = new Matrix();

  /** A point of the world, in metres from the eye. */
  public toMetres(point: Vector3, result: Vector3): Vector3 {
    return point.subtractToRef(this.origin, result).scaleInPlace(1 / this.unitsPerMeter);
  }

  /** Becomes an orthographic `view`, with its eye moved on along its axis. The picture stays the same. */
  public advanceFrom(view: View, metres: number): this {
    const { camera, version, unitsPerMeter, orthographic, slopeX, slopeY, halfX, halfY, pixel } = view;
    Object.assign(this, { camera, version, unitsPerMeter, orthographic, slopeX, slopeY, halfX, halfY, pixel });
    for (const axis of ["right", "up", "forward"] as const) this[axis].copyFrom(view[axis]);
    const step = view.forward.scale(metres);
    view.eye.addToRef(step, this.eye).scaleToRef(unitsPerMeter, this.origin);
    Matrix.TranslationToRef(step.x, step.y, step.z, this.scratch);
    this.scratch.multiplyToRef(view.eyeToClip, this.eyeToClip);
    this.scratch.multiplyToRef(view.eyeToScene, this.eyeToScene);
    return this;
  }

  public read(scene: Scene, camera: Camera): void {
    const { scratch, origin, up, forward } = this;
    const scale = (this.unitsPerMeter = unitsPerMeter(scene));
    const projection = scene.getProjectionMatrix();
    this.camera = camera;
    this.version++;

    const pose = scene.getViewMatrix().invertToRef(scratch).m;
    const ahead = scene.useRightHandedSystem ? -1 : 1;
    origin.set(pose[12], pose[13], pose[14]).scaleToRef(1 / scale, this.eye);
    forward.set(pose[8] * ahead, pose[9] * ahead, pose[10] * ahead).normalize();
    up.set(pose[4], pose[5], pose[6]).normalize();
    Vector3.CrossToRef(up, forward, this.right);

    const { m } = projection;
    this.orthographic = m[11] === 0;
    const engine = scene.getEngine();
    // What is drawn finer than the screen, as for transmissive glass, is averaged before gamma, which brightens thin lines.
    const shownRows = camera.outputRenderTarget?.getRenderHeight() ?? engine.getRenderHeight(true);
    const isAveraged = scene.imageProcessingConfiguration.applyByPostProcess && engine.getRenderHeight() > shownRows;
    const rows =
      (isAveraged ? shownRows / AVERAGED_PIXELS : engine.getRenderHeight()) * (engine.currentViewport?.height ?? 1);
    const spanX = 1 / Math.abs(m[0]);
    const spanY = 1 / Math.abs(m[5]);
    if (this.orthographic) {
      this.slopeX = this.slopeY = 0;
      this.halfX = spanX / scale;
      this.halfY = spanY / scale;
      this.pixel = (2 * this.halfY) / rows;
      // The window may lie off the camera's axis: the eye is then its middle.
      const across = -m[12] / m[0];
      const above = -m[13] / m[5];
      origin.x += pose[0] * across + pose[4] * above;
      origin.y += pose[1] * across + pose[5] * above;
      origin.z += pose[2] * across + pose[6] * above;
      origin.scaleToRef(1 / scale, this.eye);
    } else {
      this.halfX = this.halfY = 0;
      this.slopeX = (1 + Math.abs(m[8])) * spanX;
      this.slopeY = (1 + Math.abs(m[9])) * spanY;
      this.pixel = (2 * spanY) / rows;
    }

    Matrix.ScalingToRef(scale, scale, scale, this.eyeToScene);
    scratch.copyFrom(scene.getViewMatrix());
    if (this.orthographic) scratch.setTranslationFromFloats(-m[12] / m[0], -m[13] / m[5], 0);
    else scratch.setTranslationFromFloats(0, 0, 0);
    this.eyeToScene.multiplyToRef(scratch, this.eyeToClip).multiplyToRef(projection, this.eyeToClip);
    const shift = scene.floatingOriginOffset;
    this.eyeToScene.setTranslationFromFloats(origin.x - shift.x, origin.y - shift.y, origin.z - shift.z);
  }
}

const viewsOf = /* @__PURE__ */ perScene(() => ({ view: new View(), renderId: NaN, matrices: NaN }));

/** The view of the draw that is about to be made, or null without a camera. The draws of one pass share it. */
export function viewOf(scene: Scene): View | null {
  const known = viewsOf(scene);
  const camera = scene.activeCamera;
  if (!camera) return null;
  // The flag is new whenever the view's matrices are set.
  const matrices = scene.getTransformMatrix().updateFlag;
  if (matrices !== known.matrices || scene.getRenderId() !== known.renderId || camera !== known.view.camera) {
    known.view.read(scene, camera);
    known.matrices = matrices;
    known.renderId = scene.getRenderId();
  }
  return known.view;
}
