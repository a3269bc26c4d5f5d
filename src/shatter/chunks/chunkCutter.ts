import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Node } from "@babylonjs/core/node.js";
import { perScene } from "../../core/perScene.js";
import { randomAt } from "../../core/random.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { axisLengthsOf, roundScale, TURN } from "../cutting/cut.js";
import { checkShardSize, countText, leastSizeThat, MAX_CHUNKS } from "../cutting/limits.js";
import { contentKey, fixedShapeKey, readShape, type IShape } from "../cutting/shape.js";
import { ShardSet, shardSetsOf } from "../shardSet.js";
import { bonesPerPageOf } from "../drawing/shardSkeleton.js";
import { cutBodyIntoCells } from "../solid/cells.js";
import { findChunks } from "../solid/chunks.js";
import { crackGlass, estimateGlassShards } from "../solid/glass.js";
import { findHit, findPane, type IPane } from "../solid/pane.js";
import { repair, type IRepair } from "../solid/repair.js";
import { unite } from "../solid/unite.js";
import { chunkShards, type IBrokenModel } from "./chunkShards.js";
import { joinModel, type IJoinedModel } from "./joinedModel.js";
import { launchGlass, launchStone } from "./launch.js";

/** How a model is to be cut, in scene units. */
export interface ICutting {
  readonly kind: "skin" | "solid" | "glass";
  readonly size: number;
  /** Those in a metre. */
  readonly units: number;
  /** Where glass is hit, in the world, and how thick it is where its mesh is a sheet. */
  readonly origin: Vector3 | null;
  readonly paneThickness: number;
}

/** Holes are patched up to this share of a surface's area. A box without a bottom has 0.2. A vase is no lump of glass. */
const MAX_HOLES = { solid: 0.25, glass: 0.01 };
/** A model is not filled if more than this share of it encloses nothing. */
const MAX_SHEETS = 0.8;
/** Shares of the model's width: how thick an open part of a solid is, and a sheet of glass at most. */
const OPEN_PART_THICKNESS = 0.002;
const THICKEST_PANE = 0.05;
/** With a `shardSize` of 0. */
const USUAL_CHUNKS = 60;
const PLATES_ACROSS = 4;

/** Code runs several times slower until the JavaScript engine has seen this many triangles go through it. */
const WARM_UP_TRIANGLES = 60_000;

const warmUpOf = /* @__PURE__ */ perScene(() => ({ triangles: 0 }));

interface IPrepared {
  readonly key: string;
  readonly model: IJoinedModel;
  readonly repaired: IRepair;
  pane?: IPane;
}

/** Cuts a model as a whole into closed chunks, of stone or of glass. */
export class ChunkCutter {
  /** Kept for glass, which is cut again where it is hit. */
  private prepared: IPrepared | null = null;
  private hollowKey = "";

  public constructor(
    private readonly owner: string,
    private readonly root: TransformNode,
    private readonly warn: (message: string) => void,
  ) {}

  /** The chunks of those meshes that have any, to be released by the caller. */
  public hold(all: readonly AbstractMesh[], cutting: ICutting): Map<AbstractMesh, ShardSet> {
    const scene = this.root.getScene();
    const meshes = this.solidMeshesIn(all);
    if (meshes.length === 0) return new Map();
    const [fromWorld, matrices] = this.spacesOf(meshes, cutting.units);
    const read = (index: number): IShape => readShape(meshes[index], axisLengthsOf(matrices[index]));
    const shapes = meshes.map((mesh, index) => (fixedShapeKey(mesh) ? null : read(index)));
    const names = meshes.map((mesh, at) => [
      fixedShapeKey(mesh) ?? contentKey(shapes[at]!),
      placeKey(mesh, matrices[at]),
    ]);
    const glass = cutting.kind === "glass";
    const modelKey = String([cutting.kind, cutting.units, glass && cutting.paneThickness, names]);
    if (modelKey === this.hollowKey) return new Map();
    const origin = glass && cutting.origin ? Vector3.TransformCoordinates(cutting.origin, fromWorld) : null;
    const keys = meshes.map((_, index) => `${index}/${cutting.size}/${origin?.asArray()}/${modelKey}`);
    const sets = keys.map((key) => shardSetsOf(scene).get(key));
    if (sets.includes(undefined)) {
      let { prepared } = this;
      if (prepared?.key !== modelKey) {
        const whole = shapes.map((shape, index) => shape ?? read(index));
        prepared = prepare(modelKey, joinModel(whole, matrices), cutting);
      }
      if (glass) this.prepared = prepared;
      const broken = glass ? this.crack(prepared, origin, cutting) : this.fill(prepared, cutting);
      if (!broken?.chunks.length) {
        this.hollowKey = modelKey;
        return new Map();
      }
      chunkShards(prepared.model, prepared.repaired, broken, cutting.units, bonesPerPageOf(scene)).forEach(
        (shards, index) => (sets[index] ??= new ShardSet(scene, keys[index], shards)),
      );
    }
    return new Map(meshes.map((mesh, index) => [mesh, sets[index]!.hold()]));
  }

  /** Cracks the first pane of a scene a few times for nothing, so that a real hit fits in its frame. */
  public warmUp(cutting: ICutting): void {
    const scene = this.root.getScene();
    const { prepared } = this;
    for (const done = warmUpOf(scene); prepared && done.triangles < WARM_UP_TRIANGLES;) {
      const origin = Vector3.FromArray(prepared.repaired.body.points, 3 * prepared.repaired.body.corners[0]);
      const broken = this.crack(prepared, origin.scaleInPlace(randomAt(0, done.triangles)), cutting);
      if (!broken?.chunks.length) return;
      const shards = chunkShards(prepared.model, prepared.repaired, broken, cutting.units, bonesPerPageOf(scene));
      for (const { triangleCount } of shards) done.triangles += triangleCount;
    }
  }

  /** A hidden collider must not swallow the model in it. A model that is hidden as a whole waits in a pool. */
  private solidMeshesIn(meshes: readonly AbstractMesh[]): AbstractMesh[] {
    const isOn = (node: Node): boolean => node === this.root || (node.isEnabled(false) && isOn(node.parent!));
    const roomy = meshes.filter((mesh) => Math.abs(mesh.computeWorldMatrix(true).determinant()) > 0);
    const shown = roomy.filter((mesh) => mesh.isVisible && mesh.visibility > 0 && isOn(mesh));
    return shown.length > 0 ? shown : roomy;
  }

  /**
   * The matrices from the world and from each mesh to the space that is cut in. It moves and turns with the root, has
   * about the world's scale, and is askew, so that no face of a regular shape lies along an axis.
   */
  private spacesOf(meshes: readonly AbstractMesh[], units: number): [Matrix, Matrix[]] {
    const world = this.root.computeWorldMatrix(true);
    const [x, y, z] = axisLengthsOf(world).map((length) => roundScale(length / units) * units);
    const turn = Matrix.FromArray([...[0, 3, 6].flatMap((at) => [...TURN.slice(at, at + 3), 0]), 0, 0, 0, 1]);
    const fromRoot = Matrix.Scaling(x, y, z).multiply(turn);
    const fromWorld = Matrix.Invert(world).multiply(fromRoot);
    const matrixOf = (own: Matrix): Matrix => (own.equals(world) ? fromRoot : own.multiply(fromWorld));
    return [fromWorld, meshes.map((mesh) => matrixOf(mesh.getWorldMatrix()))];
  }

  private fill({ repaired }: IPrepared, cutting: ICutting): IBrokenModel | null {
    const { body, area, sheetArea, volume, width } = repaired;
    const why = `open surface, or has holes of more than ${MAX_HOLES.solid * 100}% of its area`;
    if (!(sheetArea < MAX_SHEETS * area)) {
      this.warn(`"${this.root.name}" cannot be filled and breaks as a shell: it is an ${why}.`);
      return null;
    }
    const countAt = (size: number): number => ((volume / size + 0.75 * (area + sheetArea)) / size + width) / size;
    const size = cutting.size || leastSizeThat((tried) => countAt(tried) <= USUAL_CHUNKS);
    this.checkCount(countAt, size, cutting.units);
    if (sheetArea > 0)
      this.warn(`a part of "${this.root.name}" cannot be filled and breaks as a shell: it is an ${why}.`);
    const chunks = findChunks(body.points, cutBodyIntoCells(unite(body), size));
    return chunks.length > 0 ? { points: body.points, chunks, launch: launchStone(chunks), paneNormal: null } : null;
  }

  private crack(prepared: IPrepared, origin: Vector3 | null, cutting: ICutting): IBrokenModel | null {
    const { body, area, sheetArea } = prepared.repaired;
    if (!(area > 0)) return null;
    const pane = (prepared.pane ??= findPane(body, new Vector3(0.3, 0.8, -0.52)));
    const side = (area + sheetArea) / 2;
    const across = Math.hypot(pane.max.x - pane.min.x, pane.max.y - pane.min.y);
    const plate = cutting.size || Math.max(Math.sqrt(side) / PLATES_ACROSS, across / 200);
    // Rings are laid as far as the pane reaches, however narrow it is.
    this.checkCount((size) => estimateGlassShards(side + 4 * across * size, size), plate, cutting.units);
    const [hit, push] = findHit(body, pane, origin);
    const points = body.points.slice();
    const chunks = findChunks(points, crackGlass({ ...body, points }, pane, hit, Math.min(plate, across)));
    return {
      points,
      chunks,
      launch: launchGlass(hit, push, Math.min(1.5 * plate, Math.sqrt(side) / 4)),
      paneNormal: pane.normal,
    };
  }

  private checkCount(countAt: (size: number) => number, size: number, units: number): void {
    const excess = (): string => `about ${countText(countAt(size))} chunks, over the limit of ${countText(MAX_CHUNKS)}`;
    checkShardSize(this.owner, size, units, (tried) => countAt(tried) <= MAX_CHUNKS, excess);
  }
}

function prepare(key: string, model: IJoinedModel, { kind, paneThickness }: ICutting): IPrepared {
  const thicknessOf = (width: number): number =>
    kind === "glass"
      ? Math.max(1e-4 * width, Math.min(paneThickness, THICKEST_PANE * width))
      : OPEN_PART_THICKNESS * width;
  const maxHoles = kind === "glass" ? MAX_HOLES.glass : MAX_HOLES.solid;
  return { key, model, repaired: repair(model.positions, model.vertices, maxHoles, thicknessOf) };
}

/** Names a mesh's place in its model, but for the rounding that moving the whole model brings. */
function placeKey(mesh: AbstractMesh, matrix: Matrix): string {
  const scale = 2 ** Math.round(Math.log2(Math.max(...axisLengthsOf(matrix))) + 0.03);
  const { minimum, maximum } = sourceOf(mesh).geometry!.extend;
  const width = scale * Vector3.Distance(minimum, maximum) || 1;
  return String([
    scale,
    ...Array.from(matrix.m, (term, at) => Math.round((1000 * term) / (at < 12 ? scale : width) + 0.13)),
  ]);
}
