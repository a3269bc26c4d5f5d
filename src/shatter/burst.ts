import type { Material } from "@babylonjs/core/Materials/material.js";
import { Vector3, type Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Cleanup } from "../core/cleanup.js";
import { settleDrawnShapes } from "../deform/drawnShape.js";
import { listModelMeshes } from "../deform/modelMeshes.js";
import { isReplaced } from "../engine/meshes/proxies.js";
import { bakeShards } from "./bakeShards.js";
import { ChunkCutter, type ICutting } from "./chunks/chunkCutter.js";
import { bonePassOf, type BonePass } from "./flight/bonePass.js";
import { Flight } from "./flight/flight.js";
import { Piece } from "./piece.js";
import { checkDrawnTriangles, holdKnownShards, holdShards } from "./prepare.js";
import type { ShardSet } from "./shardSet.js";
import { warmUpPasses } from "./drawing/warmUp.js";

/** The shards of a whole model, and whether they are drawn in its place. */
export class Burst {
  public readonly flight = new Flight();
  public readonly pass: BonePass;
  /** Whether `flight` has changed since the bones were drawn. */
  public stale = true;
  public broken = false;
  /** Half the model's diagonal, in scene units. */
  public radius = 0;
  public interiorMaterial: Material | null = null;

  private pieces: Piece[] = [];
  private readonly cleanup = new Cleanup();
  private readonly cutter: ChunkCutter;

  public constructor(
    private readonly owner: string,
    private readonly root: TransformNode,
    private readonly warn: (message: string) => void,
  ) {
    const engine = root.getEngine();
    const { textureFloat, textureFloatRender } = engine.getCaps();
    // NullEngine has neither, and draws nothing.
    if (textureFloat && !textureFloatRender) throw new Error(`${owner}: this GPU cannot draw into float textures.`);
    this.cutter = new ChunkCutter(owner, root, warn);
    this.pass = bonePassOf(root.getScene());
    this.cleanup.add(this.pass.hold());
    this.cleanup.add(() => this.keepOnly([]));
  }

  /** Cuts the model as it is now into shards. Those that still fit are kept. */
  private prepare(cutting: ICutting): void {
    if (this.prepareCopy(cutting)) return;
    const meshes = listModelMeshes(this.root, this.owner, this.warn).filter((mesh) => !mesh.isBlocked);
    const sets = this.hold(meshes, cutting);
    const known = new Map(
      this.pieces.filter((piece) => !piece.shardMesh.isDisposed()).map((piece) => [piece.mesh, piece]),
    );
    const min = new Vector3(Infinity, Infinity, Infinity);
    const max = min.negate();
    const pieces = meshes.map((mesh, index) => {
      const piece = known.get(mesh) ?? new Piece(mesh, this.pass, this.warn);
      piece.place(sets.get(mesh)!, index);
      min.minimizeInPlace(piece.min);
      max.maximizeInPlace(piece.max);
      return piece;
    });
    this.keepOnly(pieces);
    this.radius = pieces.reduce((most, piece) => Math.max(most, piece.radius, Vector3.Distance(min, max) / 2), 1e-9);
  }

  /** The first `prepare`, ahead of time. */
  public getReady(cutting: ICutting): void {
    this.prepare(cutting);
    this.cutter.warmUp(cutting);
  }

  /** As `prepare`, but another effect first finishes what it has left to later slices. */
  public prepareForGood(cutting: ICutting): void {
    settleDrawnShapes(this.root);
    this.prepare(cutting);
  }

  public shatter(cutting: ICutting): void {
    this.broken = this.stale = true;
    try {
      this.prepareForGood(cutting);
    } catch (error) {
      this.keepOnly([]);
      throw error;
    }
  }

  /** Draws the model whole. */
  public hide(): void {
    for (const piece of this.pieces) piece.show(false);
  }

  public isReady(): boolean {
    this.dropDisposed();
    const { pieces } = this;
    this.useInterior();
    const waiting = pieces.filter(
      (piece) => !piece.isReady() || !piece.shardMesh.isReady(true) || piece.isReadingColors(),
    );
    const ownIds = pieces.map((piece) => piece.shardMesh).filter((shardMesh) => !shardMesh.sharesId);
    for (const shardMesh of ownIds) shardMesh.useOriginalId(true);
    const warm = warmUpPasses(this.root.getScene(), pieces);
    for (const shardMesh of ownIds) shardMesh.useOriginalId(false);
    return warm && waiting.length === 0 && this.pass.isReady();
  }

  /** The least and the greatest distance from a point to a shard. */
  public measureDistances(point: Vector3, range: Vector2): void {
    range.set(Infinity, 0);
    for (const piece of this.pieces) piece.measureDistances(point, range);
  }

  /** Has the bones drawn if they are out of date. A mesh stays whole until its shards can be drawn. */
  public update(): void {
    this.dropDisposed();
    const { pieces, pass, flight } = this;
    if (!pass.isReady()) return;
    this.useInterior();
    // A snapshot replays passes by their order, so each frame has to have the same ones.
    const stale = this.stale || this.root.getEngine().snapshotRendering;
    for (const piece of pieces) {
      piece.isReady(true);
      // Another behavior, on a node above or below, may have broken the mesh first.
      const changed = piece.show(piece.shown || !isReplaced(piece.mesh));
      if (!piece.shown) continue;
      piece.enclose(flight);
      if (stale || changed) piece.move(flight);
    }
    this.stale = false;
  }

  /** Hidden meshes are left out, unless the whole model is switched off. */
  public bake(): Mesh[] {
    this.dropDisposed();
    const isOn = this.root.isEnabled();
    const pieces = this.pieces.filter(({ mesh }) => mesh.isVisible && (!isOn || mesh.isEnabled()));
    this.useInterior();
    for (const piece of pieces) piece.isReady();
    return bakeShards(this.owner, pieces, this.flight);
  }

  public dispose(): void {
    this.cleanup.run();
  }

  /** A level may break hundreds of instances in one frame. False for any other model, and for the first of those. */
  private prepareCopy({ kind, size }: ICutting): boolean {
    const mesh = this.root as AbstractMesh;
    const set = mesh.isAnInstance && kind === "skin" && mesh.getChildren().length === 0 && holdKnownShards(mesh, size);
    if (!set) return false;
    this.dropDisposed();
    // A mesh is the first of its own model.
    const piece = this.pieces[0]?.mesh === mesh ? this.pieces[0] : new Piece(mesh, this.pass, this.warn);
    piece.place(set, 0);
    this.keepOnly([piece]);
    this.radius = Math.max(1e-9, piece.radius, Vector3.Distance(piece.min, piece.max) / 2);
    return true;
  }

  /** Chunks for the meshes that can have them, and pieces of skin for the rest. */
  private hold(meshes: readonly AbstractMesh[], cutting: ICutting): Map<AbstractMesh, ShardSet> {
    checkDrawnTriangles(this.owner, meshes);
    const sets = cutting.kind === "skin" ? new Map<AbstractMesh, ShardSet>() : this.cutter.hold(meshes, cutting);
    const rest = meshes.filter((mesh) => !sets.has(mesh));
    try {
      holdShards(this.owner, rest, cutting.size, cutting.units).forEach((set, index) => sets.set(rest[index], set));
    } catch (error) {
      for (const set of sets.values()) set.release();
      throw error;
    }
    return sets;
  }

  private useInterior(): void {
    for (const piece of this.pieces) if (piece.useInterior(this.interiorMaterial)) this.stale = true;
  }

  private dropDisposed(): void {
    for (let index = this.pieces.length - 1; index >= 0; index--) {
      const { mesh, shardMesh } = this.pieces[index];
      if (mesh.isDisposed() || shardMesh.isDisposed()) this.pieces.splice(index, 1)[0].dispose();
    }
  }

  private keepOnly(pieces: Piece[]): void {
    if (this.pieces.some((piece, index) => piece !== pieces[index])) {
      const kept = new Set(pieces);
      for (const piece of this.pieces) if (!kept.has(piece)) piece.dispose();
    }
    this.pieces = pieces;
  }
}
