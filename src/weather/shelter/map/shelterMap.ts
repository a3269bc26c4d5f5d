import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Cleanup } from "../../../core/cleanup.js";
import type { Quality } from "../../../core/quality.js";
import { unitsPerMeter } from "../../../core/units.js";
import { isFetchingCutouts } from "../cutouts.js";
import { radiusInCells, ShelterGrid, slopeOf, type IGridShape } from "../shelterGrid.js";
import { ON_FOOT, type IFocus } from "../viewFocus.js";
import type { CasterTable, ICaster } from "./casterTable.js";
import { ShelterPass } from "./shelterPass.js";
import { ShelterSheet } from "./shelterSheet.js";

/**
 * The map for surfaces is half as fine as that for drops, and leaves out small movers, which would drag a dry spot along. That
 * for roofs is the same, but upright. That for a flash is its shadow map.
 */
export type ShelterMapKind = "drops" | "surfaces" | "roofs" | "flash";

const GRIDS: Readonly<Record<Quality, readonly [cells: number, cellMeters: number]>> = {
  low: [512, 1 / 8],
  medium: [1024, 3 / 32],
  high: [2048, 1 / 16],
};

/** A map's radius for each metre to what the camera looks at, and as a share of its side. */
const REACH_PER_FOCUS = { near: 8, far: 1.3 };
const USABLE_SHARE = 0.42;

/** A map that is dear to draw follows a change of slope up to this only once the wind has been steady for so many frames. */
const SLIGHT_TURN = 1 / 64;
const STEADY_FRAMES = 30;
/** In draw calls: what a new grid may cost to be drawn at once, after a steady spell and while changes go on. */
const AT_ONCE = { rarely: 128, often: 32 };
/** A dearer one is drawn out of sight, over this many frames. */
const SPREAD_FRAMES = 20;
/** A flash cannot wait. Each of its frames draws this share of as many meshes as are in view, the largest first. */
const FLASH_SHARE = 0.3;

function turnBetween(first: IGridShape, second: IGridShape): number {
  if (first.cell !== second.cell) return Infinity;
  return Math.hypot(first.slopeX - second.slopeX, first.slopeZ - second.slopeZ);
}

/** The height of the first surface that rain meets, around one camera. Only the tiles that changed are drawn again. */
export class ShelterMap {
  /** False until it has once been drawn with no mesh left out for want of a shader. */
  public isComplete = false;

  private readonly cleanup = new Cleanup();
  private readonly size: number;
  private readonly cellMeters: number;
  private readonly pass: ShelterPass;
  /** Those whose shaders are known to be compiled. */
  private readonly warm = new WeakSet<ICaster>();
  private shown!: ShelterSheet;
  /** On another grid. It takes over once it is whole, so that no seam shows. */
  private next: ShelterSheet | null = null;
  private spare: RenderTargetTexture | null = null;
  private wanted: IGridShape = { cell: NaN, slopeX: 0, slopeZ: 0 };
  /** How many times the cells have been doubled in size. */
  private octave = 0;
  private steadyFrames = 0;
  private isLost = true;
  /** Whether the camera has moved on, so that meshes have other levels of detail. */
  private isDated = false;
  private versionsBefore = 0;

  public constructor(
    public readonly camera: Camera,
    public readonly quality: Quality,
    public readonly kind: ShelterMapKind,
    private readonly casters: CasterTable,
  ) {
    const coarseness = kind === "drops" ? 1 : 2;
    this.size = GRIDS[quality][0] / coarseness;
    this.cellMeters = GRIDS[quality][1] * coarseness;
    this.pass = new ShelterPass(camera, this.size, this.cleanup);
    this.cleanup.observe(camera.getEngine().onContextRestoredObservable, () => (this.isLost = true));
  }

  /** It is there from the first `refresh` or `warmUp` on. */
  public get grid(): ShelterGrid {
    return this.shown.grid;
  }

  public get texture(): RenderTargetTexture {
    return this.shown?.texture ?? this.pass.texture;
  }

  /** Changes whenever any of it has been drawn. */
  public get version(): number {
    return this.versionsBefore + this.shown.version;
  }

  public dispose(): void {
    this.cleanup.run();
  }

  public replace(before: ICaster | undefined, caster: ICaster | undefined): void {
    if (!this.isLost) for (const sheet of [this.shown, this.next]) sheet?.replace(before, caster);
  }

  /**
   * Draws every new mesh, so as to compile all shaders, and says whether they are. It is for outside a frame, and leaves the next
   * one to draw the map again.
   */
  public warmUp(fall: Vector3, focus: IFocus): boolean {
    this.aim(fall, focus);
    this.restart(focus);
    this.isLost = true;
    const { window } = this.grid;
    const cold = [...this.casters.all].filter((caster) => !this.warm.has(caster));
    const meshes = cold.map(({ mesh }) => mesh);
    const isDrawn = this.pass.draw(this.texture, this.grid, { lap: window, cells: window, meshes, clears: true });
    if (isDrawn) for (const caster of cold) this.warm.add(caster);
    return isDrawn && !isFetchingCutouts(this.camera.getScene());
  }

  public refresh(fall: Vector3, focus: IFocus): void {
    const scene = this.camera.getScene();
    const wasSteady = this.steadyFrames >= STEADY_FRAMES;
    this.aim(fall, focus);
    // A recorded snapshot needs the same passes in every frame.
    const isRecorded = scene.getEngine().snapshotRendering;
    if (this.isLost || isRecorded) this.restart(focus, true);
    else this.follow(focus, wasSteady ? AT_ONCE.rarely : AT_ONCE.often);
    if (this.kind === "flash" && !isRecorded) {
      const budget = Math.max(AT_ONCE.rarely, FLASH_SHARE * scene.getActiveMeshes().length);
      return this.shown.draw(budget, (caster) => this.apparentSizeOf(caster));
    }
    const { shown, next } = this;
    shown.draw(Infinity);
    this.isComplete ||= !shown.missed;
    next?.draw(Math.max(AT_ONCE.often, next.cost / SPREAD_FRAMES));
    if (!next?.isWhole || (next.missed && !shown.missed)) return;
    this.spare = shown.texture;
    this.show(next);
  }

  private follow(focus: IFocus, atOnce: number): void {
    const { shown } = this;
    if (shown.scroll(focus)) this.isDated ||= shown.hasLevelsOfDetail;
    this.next?.scroll(focus);
    if (shown.grid.isOffLevel || shown.isMostlyStale) return this.restart(focus);
    const turn = turnBetween(shown.grid, this.wanted);
    if (this.next || (turn === 0 && !this.isDated)) return;
    if (this.kind === "flash" || shown.cost <= atOnce) return this.restart(focus);
    if (turn <= SLIGHT_TURN && this.steadyFrames < STEADY_FRAMES && !this.isDated) return;
    this.next = this.createSheet((this.spare ??= this.pass.createTexture()), focus);
  }

  private aim(fall: Vector3, focus: IFocus): void {
    const reach = this.reachFor(focus);
    const octaves = reach === null ? 0 : Math.log2(reach / (radiusInCells(this.size) * this.cellMeters));
    // It shrinks a little late, so that a camera at the threshold does not redraw it again and again.
    if (reach === null || octaves > this.octave || octaves < this.octave - 1.2) this.octave = Math.ceil(octaves);
    const cell = this.cellMeters * 2 ** this.octave * unitsPerMeter(this.camera.getScene());
    const wanted = { cell, slopeX: slopeOf(fall.x, fall.y), slopeZ: slopeOf(fall.z, fall.y) };
    this.steadyFrames = turnBetween(wanted, this.wanted) === 0 ? this.steadyFrames + 1 : 0;
    this.wanted = wanted;
  }

  /** Null for the map's usual size. Only that for drops ever shrinks, since far surfaces stay in view. */
  private reachFor({ distance }: IFocus): number | null {
    const [cells, cellMeters] = GRIDS[this.quality];
    const usual = USABLE_SHARE * cells * cellMeters;
    if (REACH_PER_FOCUS.far * distance > usual) return REACH_PER_FOCUS.far * distance;
    return this.kind === "drops" && distance < ON_FOOT.nearest / 2
      ? Math.max(REACH_PER_FOCUS.near * distance, usual / 8)
      : null;
  }

  /** Starts over on the wanted grid, in full view. */
  private restart(focus: IFocus, isFirst = false): void {
    this.show(this.createSheet(this.texture, focus));
    this.isLost = false;
    if (isFirst) this.steadyFrames = STEADY_FRAMES;
  }

  private show(sheet: ShelterSheet): void {
    this.versionsBefore += (this.shown?.version ?? 0) + 1;
    this.shown = sheet;
    this.next = null;
  }

  private createSheet(texture: RenderTargetTexture, focus: IFocus): ShelterSheet {
    this.isDated = false;
    const grid = new ShelterGrid(this.size, this.cellMeters, this.wanted, this.camera, focus);
    const showsAll = this.kind === "drops" || this.kind === "flash";
    const shows = (caster: ICaster): boolean => showsAll || caster.leavesDrySpot;
    return new ShelterSheet(texture, grid, this.pass, () => this.casters.all, shows);
  }

  private apparentSizeOf({ box }: ICaster): number {
    if (!box) return Number.MAX_VALUE;
    const { x, z } = this.camera.globalPosition;
    const side = box[3] - box[0] + box[4] - box[1] + box[5] - box[2];
    return side / (side + Math.abs(box[0] + box[3] - 2 * x) + Math.abs(box[2] + box[5] - 2 * z)) || 0;
  }
}
