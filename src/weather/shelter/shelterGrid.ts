import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { unitsPerMeter } from "../../core/units.js";
import type { ValueOf } from "../../render/shader/packed.js";
import type { ShelterFrame } from "./shelterChunk.js";
import type { IFocus } from "./viewFocus.js";

/** The rain's slope is a whole number of cells over this many, so that the grid is the same at all such heights. */
const SLOPE_STEPS = 256;
const DEPTH_METERS = 4000;
/** How far ahead of the eye the map is centred, as a share of its radius. */
const LEAD = 0.35;

/** The level distance that rain covers for each unit of height, rounded as the map has it. */
export function slopeOf(level: number, vertical: number): number {
  return Math.round((level / vertical) * SLOPE_STEPS) / SLOPE_STEPS;
}

/**
 * The camera of a shelter map: a window on a level grid that is fixed in the world and sheared along the rain. The
 * window moves by whole cells, so nothing crawls.
 */
export class ShelterGrid extends Camera {
  private readonly view = Matrix.Identity();
  private readonly projection = Matrix.Identity();
  /** The unsnapped centre, about which the map fades. */
  private readonly focus = new Vector3();
  /** The window moves in steps of this many cells. */
  private readonly step: number;
  private readonly radiusInCells: number;
  /** How many times the cells have been doubled in size. */
  private octave = 0;
  private cell = 0;
  private slopeX = 0;
  private slopeZ = 0;

  public constructor(
    scene: Scene,
    public readonly size: number,
    private readonly cellMeters: number,
  ) {
    super("cloudburstShelter", new Vector3(), scene, false);
    this.mode = Camera.ORTHOGRAPHIC_CAMERA;
    this.step = size / 16;
    this.radiusInCells = (size - this.step) / 2 - 4;
  }

  public override get globalPosition(): Vector3 {
    return this.position;
  }

  public override getViewMatrix(): Matrix {
    return this.view;
  }

  public override getProjectionMatrix(): Matrix {
    return this.projection;
  }

  /** Puts the window where `camera` needs it, at least `reach` metres in radius if that is given. Says whether it moved. */
  public follow(camera: Camera, fall: Vector3, { depth, farAbove }: IFocus, reach: number | null): boolean {
    const scene = this.getScene();
    const octaves = reach === null ? 0 : Math.log2(reach / (this.radiusInCells * this.cellMeters));
    // It shrinks a little late, so that a camera at the threshold does not redraw it again and again.
    if (reach === null || octaves > this.octave || octaves < this.octave - 1.2) this.octave = Math.ceil(octaves);
    const cell = this.cellMeters * 2 ** this.octave * unitsPerMeter(scene);
    const { focus, position } = this;
    const view = camera.getViewMatrix().m;
    const ahead = new Vector3(view[2], view[6], view[10]).normalize().scaleInPlace(scene.useRightHandedSystem ? -1 : 1);
    const { m } = camera.getProjectionMatrix();
    // From high up, and in parallel rays, the map lies about what the camera looks at.
    const share = depth === Infinity ? 0 : m[11] === 0 ? 1 : farAbove;
    ahead.scaleToRef((1 - share) * LEAD * this.radiusInCells * cell, focus).y = 0;
    if (share > 0) ahead.scaleAndAddToRef(share * depth * unitsPerMeter(scene), focus);
    focus.addInPlace(camera.globalPosition);

    const slopeX = slopeOf(fall.x, fall.y);
    const slopeZ = slopeOf(fall.z, fall.y);
    const step = this.step * cell;
    const y = Math.round(focus.y / (SLOPE_STEPS * cell)) * SLOPE_STEPS * cell;
    const x = Math.round((focus.x - slopeX * focus.y) / step) * step + slopeX * y;
    const z = Math.round((focus.z - slopeZ * focus.y) / step) * step + slopeZ * y;
    const sameGrid = cell === this.cell && slopeX === this.slopeX && slopeZ === this.slopeZ;
    if (sameGrid && position.equalsToFloats(x, y, z)) return false;

    this.cell = cell;
    this.slopeX = slopeX;
    this.slopeZ = slopeZ;
    position.set(x, y, z);
    // Floating origin takes the translation out of the view, so the shear has to be in the projection.
    Matrix.TranslationToRef(-x, -y, -z, this.view);
    const { useReverseDepthBuffer, isNDCHalfZRange } = scene.getEngine();
    const across = 2 / (this.size * cell);
    const down = ((useReverseDepthBuffer ? 1 : -1) * (isNDCHalfZRange ? 1 : 2)) / this.depth;
    // prettier-ignore
    Matrix.FromValuesToRef(
      across, 0, 0, 0,
      -slopeX * across, -slopeZ * across, down, 0,
      0, across, 0, 0,
      0, 0, isNDCHalfZRange ? 0.5 : 0, 1,
      this.projection,
    );
    return true;
  }

  public columnOf(point: Vector3): number {
    return (point.x - this.position.x - this.slopeX * (point.y - this.position.y)) / this.cell + this.size / 2;
  }

  public rowOf(point: Vector3): number {
    return (point.z - this.position.z - this.slopeZ * (point.y - this.position.y)) / this.cell + this.size / 2;
  }

  /** Sets `result` for offsets from `origin`. */
  public frameToRef(origin: Vector3, result: ValueOf<typeof ShelterFrame>): void {
    const { cell, focus } = this;
    result.set({
      cellsPerUnit: 1 / cell,
      shear: [-this.slopeX / cell, -this.slopeZ / cell],
      origin: [this.columnOf(origin), this.rowOf(origin), origin.y - this.position.y],
      fadeColumn: this.columnOf(focus),
      fadeRow: this.rowOf(focus),
      inverseFadeRadius: 1 / this.radiusInCells,
      depthRange: this.depth,
    });
  }

  private get depth(): number {
    return (DEPTH_METERS * this.cell) / this.cellMeters;
  }
}

/** A `frame` for which every point is off the map. */
export function openFrameToRef(scene: Scene, result: ValueOf<typeof ShelterFrame>): void {
  const depthRange = DEPTH_METERS * unitsPerMeter(scene);
  result.set({ cellsPerUnit: 1, shear: [0, 0], origin: [0, 0, 0], fadeColumn: 1e9, inverseFadeRadius: 1, depthRange });
}
