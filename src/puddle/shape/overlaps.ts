import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { unitsPerMeter } from "../../core/units.js";
import type { Decal } from "../ground/decal.js";
import { MARGIN_DEPTH } from "./depthMap.js";
import { depthTexels } from "./depthMapTexture.js";

/** One puddle hands over to another within about this difference of depth. */
const HANDOVER = 0.03;
const point = /* @__PURE__ */ new Vector3();

/** A puddle, as far as sharing its water goes. */
export interface IOverlapping {
  readonly mesh: AbstractMesh;
  readonly decal: Decal;
  readonly shown: boolean;
  readonly waterline: number;
  readonly depthTexture: RawTexture | null;
  /** Stands for the overlaps that its depth texture was last made for. */
  overlapKey: number;
}

interface INeighbours {
  readonly puddle: IOverlapping;
  readonly others: readonly IOverlapping[];
}

/** Whether two puddles may have water in common. */
export function overlap(one: IOverlapping, other: IOverlapping): boolean {
  if (one === other || !one.shown || !other.shown) return false;
  const a = one.mesh.getBoundingInfo().boundingBox;
  const b = other.mesh.getBoundingInfo().boundingBox;
  return (
    Math.max(a.minimumWorld.x - b.maximumWorld.x, b.minimumWorld.x - a.maximumWorld.x) < 0 &&
    Math.max(a.minimumWorld.z - b.maximumWorld.z, b.minimumWorld.z - a.maximumWorld.z) < 0 &&
    Math.max(a.minimumWorld.y - b.maximumWorld.y, b.minimumWorld.y - a.maximumWorld.y) <
      0.03 * unitsPerMeter(one.mesh.getScene()) &&
    one.mesh.layerMask === other.mesh.layerMask
  );
}

function bakeShares(puddle: IOverlapping, others: readonly IOverlapping[]): void {
  const { span, toWorld } = puddle.decal;
  const depthMap = puddle.decal.depthMap!;
  const texels = depthTexels(depthMap, (cell) => {
    if (depthMap.cells[cell] < 2 * MARGIN_DEPTH) return 1;
    const column = (cell % depthMap.side) + 0.5;
    const row = Math.floor(cell / depthMap.side) + 0.5;
    point.set((column / depthMap.side - 0.5) * span.x, 0, (row / depthMap.side - 0.5) * span.y);
    Vector3.TransformCoordinatesToRef(point, toWorld, point);
    let total = 1;
    for (const { decal, waterline } of others) {
      total += Math.exp((decal.mapDepthAt(point) - waterline - depthMap.cells[cell] + puddle.waterline) / HANDOVER);
    }
    return 1 / total;
  });
  puddle.depthTexture!.update(texels);
}

/**
 * Makes overlapping puddles one body of water: each draws where it is the deepest. The shares are kept in the depth map's
 * texture, and worked out again only when the puddles move or their levels drift apart.
 */
export class Overlaps {
  /** For each puddle, what the search for its neighbours went by. */
  private readonly searched: number[] = [];
  private overlapping: INeighbours[] = [];

  public update(puddles: readonly IOverlapping[]): void {
    const row = this.haveMoved(puddles) ? findNeighbours(puddles) : this.overlapping;
    for (const { puddle, others } of row) followOthers(puddle, others);
    this.overlapping = row.filter(({ others }) => others.length > 0);
  }

  private haveMoved(puddles: readonly IOverlapping[]): boolean {
    const { searched } = this;
    let moved = searched.length !== 2 * puddles.length;
    searched.length = 2 * puddles.length;
    puddles.forEach(({ shown, decal, mesh }, index) => {
      const place = shown ? decal.placement : -1;
      moved ||= searched[2 * index] !== place || searched[2 * index + 1] !== mesh.layerMask;
      searched[2 * index] = place;
      searched[2 * index + 1] = mesh.layerMask;
    });
    return moved;
  }
}

function findNeighbours(puddles: readonly IOverlapping[]): INeighbours[] {
  const row = puddles
    .filter((puddle) => puddle.shown)
    .map((puddle) => ({ puddle, box: puddle.mesh.getBoundingInfo().boundingBox, others: [] as IOverlapping[] }))
    .sort((first, second) => first.box.minimumWorld.x - second.box.minimumWorld.x);
  row.forEach(({ puddle, box, others }, index) => {
    for (let at = index + 1; at < row.length && row[at].box.minimumWorld.x < box.maximumWorld.x; at++) {
      if (!overlap(puddle, row[at].puddle)) continue;
      others.push(row[at].puddle);
      row[at].others.push(puddle);
    }
    // In an order that stays, so that the key is rounded alike.
    others.sort((first, second) => first.mesh.uniqueId - second.mesh.uniqueId);
  });
  return row;
}

function followOthers(puddle: IOverlapping, others: readonly IOverlapping[]): void {
  const { decal } = puddle;
  let key = 0;
  for (const other of others) {
    const { x, z } = Vector3.TransformCoordinatesToRef(other.decal.origin, decal.fromWorld, point);
    const apart = Math.round((500 * x) / decal.span.x + 0.3) + Math.SQRT2 * Math.round((500 * z) / decal.span.y + 0.3);
    const levels = Math.round(25 * (other.waterline - puddle.waterline));
    key += (apart + Math.PI * levels + Math.E * (decal.version + other.decal.version)) * Math.sqrt(other.mesh.uniqueId);
  }
  if (key !== puddle.overlapKey) bakeShares(puddle, others);
  puddle.overlapKey = key;
}
