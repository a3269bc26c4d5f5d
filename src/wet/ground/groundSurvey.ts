import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { haveSameItems } from "../../core/lists.js";
import { unitsPerMeter } from "../../core/units.js";
import { meshRecordOf } from "../../engine/meshes/changes/meshRecord.js";
import { MeshTable } from "../../engine/meshes/changes/meshTable.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { forgetTriangleTree } from "../../render/meshTrees.js";
import { skyCandidatesOf } from "../../render/sky/skyBoxes.js";
import { isOpenWater } from "../../weather/shelter/openWater.js";
import { shelters } from "../../weather/shelter/shelterCasters.js";
import { signatureOf } from "../../weather/shelter/shelterChanges.js";
import { holdsWater, isGroundLike, motionOf } from "./groundMeshes.js";
import { buildTile, TILE_CELLS, type IHeightTile } from "./heightTile.js";

/** A mesh of more thin instances than this is grass or gravel, and no ground. */
const MAX_COPIES = 5000;
/** A sea counts as changed when it has risen by this many metres, and not with each wave. */
const TIDE_STEP = 0.25;

interface IGround {
  readonly mesh: AbstractMesh;
  readonly signature: number;
  readonly box: readonly number[];
}

/** The meshes that are ground about one camera, and the tiles of height that are made of them. */
export class GroundSurvey {
  /** Changes whenever a tile has gone stale. */
  public version = 0;

  private readonly table: MeshTable<IGround>;
  private readonly tiles = new Map<string, IHeightTile & { readonly box: readonly number[] }>();
  /** Ground that is on the move, and so in no tile, and whether it holds water. */
  private readonly movers = new Map<AbstractMesh, boolean>();
  private window: readonly number[] = [];
  private layers = NaN;

  public constructor(
    private readonly camera: Camera,
    private readonly covers: (mesh: AbstractMesh) => boolean,
  ) {
    this.table = new MeshTable<IGround>(
      camera.getScene(),
      (mesh, before) => this.groundOf(mesh, before),
      (before, ground) => [before, ground].forEach((each) => each && this.forgetTiles(each)),
    );
  }

  public get isEmpty(): boolean {
    return this.table.rows.size === 0;
  }

  public get hasDecks(): boolean {
    return [...this.movers.values()].includes(true);
  }

  /** Looks for changes within a box: its least X and Z, then its greatest, in scene units. Forgets the tiles outside it. */
  public update(window: readonly number[]): void {
    const { camera, tiles, table } = this;
    const scene = camera.getScene();
    const isNew = !haveSameItems(window, this.window) || camera.layerMask !== this.layers;
    this.window = window;
    this.layers = camera.layerMask;
    for (const [key, tile] of tiles) if (!overlap(tile.box, window)) tiles.delete(key);
    const movers = [...this.movers.keys()];
    this.movers.clear();
    table.update().revisit([...movers, ...skyCandidatesOf(scene).keys()]);
    if (isNew) table.revisit(new Set([...table.rows.keys(), ...meshRecordOf(scene).boxes.over(window)]));
  }

  public has(column: number, row: number, cell: number): boolean {
    return this.tiles.has([column, row, cell].join());
  }

  public tileAt(column: number, row: number, cell: number): IHeightTile {
    const key = [column, row, cell].join();
    const meter = unitsPerMeter(this.camera.getScene());
    const box = [column, row, column + TILE_CELLS, row + TILE_CELLS].map((cells) => cells * cell * meter);
    if (!this.tiles.has(key))
      this.tiles.set(key, { ...buildTile([...this.table.rows.keys()], column, row, cell, meter), box });
    return this.tiles.get(key)!;
  }

  private groundOf(mesh: AbstractMesh, before: IGround | undefined): IGround | undefined {
    const { camera } = this;
    if (!mesh.subMeshes?.length || !isGroundLike(mesh)) return undefined;
    const { minimumWorld: low, maximumWorld: high } = mesh.getBoundingInfo().boundingBox;
    const box = [low.x, low.z, high.x, high.z];
    if (!overlap(box, this.window) || !shelters(mesh, null, camera.globalPosition, camera.layerMask)) return undefined;
    const isWater = isOpenWater(mesh);
    if (!isWater && !this.covers(mesh)) return undefined;
    if (mesh.hasThinInstances && sourceOf(mesh).thinInstanceCount > MAX_COPIES) return undefined;
    if (motionOf(mesh).isMoving && !isWater) return void this.movers.set(mesh, holdsWater(mesh));
    const signature = isWater
      ? Math.round((low.y + high.y) / (2 * TIDE_STEP * unitsPerMeter(mesh.getScene())))
      : signatureOf(mesh);
    return signature === before?.signature ? before : { mesh, signature, box };
  }

  private forgetTiles({ mesh, box }: IGround): void {
    forgetTriangleTree(sourceOf(mesh));
    for (const [key, tile] of this.tiles) if (overlap(tile.box, box) && this.tiles.delete(key)) this.version++;
  }
}

function overlap(first: readonly number[], second: readonly number[]): boolean {
  return first[0] < second[2] && second[0] < first[2] && first[1] < second[3] && second[1] < first[3];
}
