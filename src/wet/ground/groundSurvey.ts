import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { unitsPerMeter } from "../../core/units.js";
import { worldMatrixNow } from "../../engine/meshes/meshState.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { forgetTriangleTree } from "../../render/meshTrees.js";
import { isOpenWater } from "../../weather/shelter/openWater.js";
import { shelters } from "../../weather/shelter/shelterCasters.js";
import { signatureOf } from "../../weather/shelter/shelterChanges.js";
import { holdsWater, isGroundLike, motionOf } from "./groundMeshes.js";
import { buildTile, TILE_CELLS, type IHeightTile } from "./heightTile.js";

/** A mesh of more thin instances than this is grass or gravel, and no ground. */
const MAX_COPIES = 5000;
/** A sea counts as changed when it has risen by this many metres, and not with each wave. */
const TIDE_STEP = 0.25;

/** The meshes that are ground about one camera, and the tiles of height that are made of them. */
export class GroundSurvey {
  /** Changes whenever a tile has gone stale. */
  public version = 0;
  /** Whether any ground is on the move. That is in no tile. */
  public hasDecks = false;

  private known = new Map<AbstractMesh, { readonly signature: number; readonly box: readonly number[] }>();
  private readonly tiles = new Map<string, IHeightTile & { readonly box: readonly number[] }>();

  public constructor(
    private readonly camera: Camera,
    private readonly covers: (mesh: AbstractMesh) => boolean,
  ) {}

  public get isEmpty(): boolean {
    return this.known.size === 0;
  }

  /** Looks for changes within a box: its least X and Z, then its greatest, in scene units. Forgets the tiles outside it. */
  public update(window: readonly number[]): void {
    const { camera, tiles } = this;
    const before = this.known;
    const stale = (box: readonly number[], mesh: AbstractMesh): void => {
      forgetTriangleTree(sourceOf(mesh));
      for (const [key, tile] of tiles) if (overlap(tile.box, box) && tiles.delete(key)) this.version++;
    };
    this.known = new Map();
    this.hasDecks = false;
    for (const [key, tile] of tiles) if (!overlap(tile.box, window)) tiles.delete(key);
    for (const mesh of camera.getScene().meshes) {
      if (!mesh.subMeshes?.length || !(worldMatrixNow(mesh) && isGroundLike(mesh))) continue;
      const { minimumWorld: low, maximumWorld: high } = mesh.getBoundingInfo().boundingBox;
      const box = [low.x, low.z, high.x, high.z];
      if (!overlap(box, window) || !shelters(mesh, null, camera.globalPosition, camera.layerMask)) continue;
      if (!this.covers(mesh) && !isOpenWater(mesh)) continue;
      if (mesh.hasThinInstances && sourceOf(mesh).thinInstanceCount > MAX_COPIES) continue;
      if (motionOf(mesh).isMoving && !isOpenWater(mesh)) this.hasDecks ||= holdsWater(mesh);
      else
        this.known.set(mesh, {
          signature: isOpenWater(mesh)
            ? Math.round((low.y + high.y) / (2 * TIDE_STEP * unitsPerMeter(mesh.getScene())))
            : signatureOf(mesh),
          box,
        });
    }
    for (const [mesh, { signature, box }] of before)
      if (this.known.get(mesh)?.signature !== signature && overlap(box, window)) stale(box, mesh);
    for (const [mesh, { signature, box }] of this.known)
      if (before.get(mesh)?.signature !== signature) stale(box, mesh);
  }

  public has(column: number, row: number, cell: number): boolean {
    return this.tiles.has([column, row, cell].join());
  }

  public tileAt(column: number, row: number, cell: number): IHeightTile {
    const key = [column, row, cell].join();
    const meter = unitsPerMeter(this.camera.getScene());
    const box = [column, row, column + TILE_CELLS, row + TILE_CELLS].map((cells) => cells * cell * meter);
    if (!this.tiles.has(key))
      this.tiles.set(key, { ...buildTile([...this.known.keys()], column, row, cell, meter), box });
    return this.tiles.get(key)!;
  }
}

function overlap(first: readonly number[], second: readonly number[]): boolean {
  return first[0] < second[2] && second[0] < first[2] && first[1] < second[3] && second[1] < first[3];
}
