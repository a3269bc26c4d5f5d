import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { sum } from "../../../core/math.js";
import type { ShelterGrid } from "../shelterGrid.js";
import type { IFocus } from "../viewFocus.js";
import type { ICaster } from "./casterTable.js";
import { StaleTiles, type Footprint } from "./footprint.js";
import type { IShelterDraw, ShelterPass } from "./shelterPass.js";

/** What a pass costs before it has drawn anything, in draw calls. */
const PASS_COST = 6;

interface ICostedDraw extends IShelterDraw {
  readonly cost: number;
}

/** A texture, the grid that it shows, and what of it is still to be drawn. */
export class ShelterSheet {
  /** Changes whenever any of it has been drawn. */
  public version = 0;
  /** Whether the last `draw` left out a mesh. */
  public missed = false;

  /** Of those in the window. */
  private readonly footprints = new Map<ICaster, Footprint>();
  private readonly stale = new StaleTiles();
  /** Casters that wait their turn, the last first. Null until the texture has been cleared. */
  private backlog: ICaster[] | null = null;

  public constructor(
    public readonly texture: RenderTargetTexture,
    public readonly grid: ShelterGrid,
    private readonly pass: ShelterPass,
    private readonly casters: () => Iterable<ICaster>,
    private readonly shows: (caster: ICaster) => boolean,
  ) {
    this.listCasters();
  }

  /** Of drawing all of it, in draw calls. */
  public get cost(): number {
    let cost = 0;
    for (const caster of this.footprints.keys()) cost += caster.cost;
    return cost;
  }

  public get isWhole(): boolean {
    return this.backlog?.length === 0;
  }

  public get isMostlyStale(): boolean {
    const { window } = this.grid;
    return sum(this.stale.patches.map((patch) => patch.within(window).area)) > 0.7 * window.area;
  }

  public get hasLevelsOfDetail(): boolean {
    return [...this.footprints.keys()].some((caster) => caster.hasLevels);
  }

  /** Follows the camera, and says whether the window has moved. What comes into it is stale. */
  public scroll(focus: IFocus): boolean {
    const { grid } = this;
    const before = grid.window;
    grid.follow(focus);
    if (grid.window === before) return false;
    for (const strip of grid.window.without(before)) this.stale.add(strip);
    this.listCasters();
    return true;
  }

  public replace(before: ICaster | undefined, caster: ICaster | undefined): void {
    const { footprints } = this;
    for (const footprint of [before && footprints.get(before), caster && this.list(caster)])
      if (footprint) this.stale.add(footprint);
    if (before) footprints.delete(before);
  }

  /** Draws all that is stale, and as much of the backlog as costs `budget` draw calls, the heaviest first. */
  public draw(budget: number, weightOf?: (caster: ICaster) => number): void {
    const { footprints, stale, grid } = this;
    const clears = this.backlog === null;
    if (clears) stale.patches = [];
    const backlog = (this.backlog ??= [...footprints.keys()]);
    if (clears && weightOf) backlog.sort((first, second) => weightOf(first) - weightOf(second));
    const turn = new Map<ICaster, Footprint>();
    for (let spent = 0; spent < budget && backlog.length > 0;) {
      const caster = backlog.pop()!;
      if (!footprints.has(caster)) continue;
      turn.set(caster, footprints.get(caster)!);
      spent += caster.cost;
    }
    const draws = [...(clears || turn.size > 0 ? this.plan(grid.window, turn, clears) : []), ...this.planStale()];
    // They stay stale if the user's code throws during a draw.
    for (const { cells } of draws) stale.add(cells);
    this.version += draws.length;
    const missed = draws.filter((draw) => !this.pass.draw(this.texture, grid, draw));
    stale.patches = [];
    for (const { cells } of missed) stale.add(cells);
    this.missed = missed.length > 0;
  }

  /** Patch by patch, unless so much lies across them that one pass is cheaper. */
  private planStale(): ICostedDraw[] {
    const patches = this.stale.patches.map((patch) => patch.within(this.grid.window)).filter(({ area }) => area > 0);
    const apart = patches.flatMap((patch) => this.plan(patch, this.footprints, true));
    if (patches.length < 2) return apart;
    const all = patches.reduce((joined, patch) => joined.joined(patch));
    const together = this.plan(all, this.footprints, true);
    return sum(together.map(({ cost }) => cost)) < sum(apart.map(({ cost }) => cost)) ? together : apart;
  }

  private plan(patch: Footprint, casters: ReadonlyMap<ICaster, Footprint>, clears: boolean): ICostedDraw[] {
    const laps = this.grid.laps().filter((lap) => lap.overlaps(patch));
    return laps.map((lap) => {
      const draw = { lap, cells: patch.within(lap), meshes: [] as IShelterDraw["meshes"], clears, cost: PASS_COST };
      casters.forEach((footprint, caster) => {
        if (!footprint.overlaps(draw.cells)) return;
        draw.meshes.push(caster.mesh);
        draw.cost += caster.cost;
      });
      return draw;
    });
  }

  private listCasters(): void {
    this.footprints.clear();
    for (const caster of this.casters()) this.list(caster);
  }

  private list(caster: ICaster): Footprint | null {
    const footprint = this.shows(caster) ? this.grid.footprintOf(caster.box) : null;
    if (footprint) this.footprints.set(caster, footprint);
    return footprint;
  }
}
