import { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Cleanup } from "../core/cleanup.js";
import { markShapeChanged } from "../engine/meshes/shapeVersions.js";
import { axisLengthsOf } from "./cutting/cut.js";
import { SHARD_FLOATS } from "./cutting/measure.js";
import { ShardDrawing, type IDrawnCopy } from "./drawing/shardDrawing.js";
import type { ShardMesh } from "./drawing/shardMesh.js";
import { swapIn } from "./drawing/swap.js";
import type { BonePass } from "./flight/bonePass.js";
import type { BoneSheet } from "./flight/boneSheet.js";
import type { Flight, IBreak } from "./flight/flight.js";
import type { ShardSet } from "./shardSet.js";

const scratch = {
  min: /* @__PURE__ */ new Vector3(),
  max: /* @__PURE__ */ new Vector3(),
  matrix: /* @__PURE__ */ new Matrix(),
};

/** One mesh of a model, and its shards. */
export class Piece implements IBreak, IDrawnCopy {
  public readonly world = new Matrix();
  public radiusScale = 1;
  public salt = 0;
  /** The world box around the shards' centres before they move, and the largest shard's radius. */
  public readonly min = new Vector3();
  public readonly max = new Vector3();
  public radius = 0;
  public slot = -1;
  public isFaded = false;
  public interiorMaterial: Material | null = null;
  public readonly isCopy: boolean;

  private sheet!: BoneSheet;
  private drawing!: ShardDrawing;
  private bounds: BoundingInfo | null = null;
  private readonly swap = new Cleanup();

  /** It has to be placed before anything else. */
  public constructor(
    public readonly mesh: AbstractMesh,
    private readonly pass: BonePass,
    private readonly warn: (message: string) => void,
  ) {
    // Without its compatibility mode, WebGPU replays one recorded draw for each submesh.
    this.isCopy = (mesh.isAnInstance || mesh.geometry!.meshes.length > 1) && mesh.getEngine().compatibilityMode;
  }

  public get shardMesh(): ShardMesh {
    return this.drawing.mesh;
  }

  public get shown(): boolean {
    return this.slot >= 0;
  }

  /** Starts the shards, which the caller holds, from where the mesh is now. */
  public place(set: ShardSet, salt: number): void {
    const { world, sheet: before } = this;
    const { shards } = set;
    this.show(false);
    // Meshes that draw parts of one chunk have to move them alike.
    this.salt = shards.interiors ? 0 : salt;
    const now = this.mesh.getWorldMatrix();
    if (set === before?.set && now.equals(world)) return set.release();
    world.copyFrom(now);
    if (set !== before?.set) this.sheet = this.pass.joinSheet(set, this.isCopy);
    this.drawing = ShardDrawing.for(this, this.sheet, this.drawing);
    if (before !== this.sheet) before?.leave();
    set.release();
    const lengths = axisLengthsOf(world);
    this.radiusScale = 0;
    for (let axis = 0; axis < 3; axis++)
      this.radiusScale = Math.max(this.radiusScale, lengths[axis] / shards.scale[axis] || 0);
    this.radius = set.radius * this.radiusScale;
    if (shards.shardCount > 0) transformBox(set.min, set.max, world, this.min, this.max);
    else this.max.copyFrom(world.getTranslationToRef(this.min));
  }

  /** Says whether it has gone over to another shard mesh. Shards that were drawn still are. */
  public useInterior(material: Material | null): boolean {
    if (material === this.interiorMaterial) return false;
    const { shown } = this;
    this.show(false);
    this.interiorMaterial = material;
    this.drawing = ShardDrawing.for(this, this.sheet, this.drawing);
    if (shown) this.swapIn();
    return true;
  }

  /** Follows the mesh's settings, starts what has to compile, and says whether that is done. */
  public isReady(inFrame = false): boolean {
    const { drawing } = this;
    drawing.follow(inFrame);
    // Made here, so that the frame of the burst need not.
    this.bounds ??= this.createBounds();
    const { rigid } = drawing;
    if (rigid) {
      this.warn(
        `"${this.mesh.name}" stays whole, because its ${rigid.getClassName()} "${rigid.name}" does not read bones from a texture. ` +
          "Use a Standard, PBR or node material, or include bonesDeclaration and bonesVertex in the shader.",
      );
    }
    return drawing.isCompiled;
  }

  /** Whether broken faces still wait for the mean colour of a texture. They can be drawn meanwhile. */
  public isReadingColors(): boolean {
    return this.shardMesh.subMeshes.some((_, index) => this.shardMesh.interiorAt(index)?.ready === false);
  }

  /** Shows the shards or the whole mesh, and says whether that is a change. */
  public show(broken: boolean): boolean {
    const { drawing } = this;
    const shown = broken && !drawing.mesh.isDisposed() && (drawing.isCompiled ? !drawing.rigid : this.shown);
    if (shown === this.shown) return false;
    if (shown) this.swapIn();
    else this.swap.run();
    return true;
  }

  public move(flight: Flight): void {
    this.isFaded = flight.progress >= 1 && flight.fade > 0;
    if (!this.isCopy) this.shardMesh.isVisible = !this.isFaded;
    this.sheet.write(this.slot, flight, this, this.shardMesh);
    markShapeChanged(this.mesh);
  }

  /** The bounds are tight in the world. Their local corners hold the same box as the mesh sees it now. */
  public enclose(flight: Flight): void {
    const { min, max, matrix } = scratch;
    const bounds = this.bounds!;
    flight.enclose(min.copyFrom(this.min), max.copyFrom(this.max), this.radius);
    bounds.reConstruct(min, max);
    transformBox(min, max, this.mesh.getWorldMatrix().invertToRef(matrix), bounds.minimum, bounds.maximum);
  }

  /** Widens `range` (x to y) to hold the distances from `point` to the shards' centres. */
  public measureDistances(point: Vector3, range: { x: number; y: number }): void {
    const { table, shardCount } = this.sheet.set.shards;
    const centre = scratch.min;
    for (let at = 0; at < shardCount * SHARD_FLOATS; at += SHARD_FLOATS) {
      const distance = Vector3.Distance(
        Vector3.TransformCoordinatesToRef(centre.fromArray(table, at), this.world, centre),
        point,
      );
      if (distance < range.x) range.x = distance;
      if (distance > range.y) range.y = distance;
    }
  }

  public dispose(): void {
    this.show(false);
    this.drawing.leave(this);
    this.sheet.leave();
  }

  private swapIn(): void {
    const { sheet, drawing, swap } = this;
    this.slot = sheet.takeSlot();
    swap.add(() => {
      sheet.freeSlot(this.slot);
      this.slot = -1;
    });
    drawing.show(this, swap);
    swapIn(this.mesh, drawing.mesh, (this.bounds ??= this.createBounds()), swap);
  }

  private createBounds(): BoundingInfo {
    return Object.assign(new BoundingInfo(this.min, this.max), { isLocked: true });
  }
}

function transformBox(min: Vector3, max: Vector3, matrix: Matrix, toMin: Vector3, toMax: Vector3): void {
  const { m } = matrix;
  const x = (max.x - min.x) / 2;
  const y = (max.y - min.y) / 2;
  const z = (max.z - min.z) / 2;
  const halfX = Math.abs(m[0] * x) + Math.abs(m[4] * y) + Math.abs(m[8] * z);
  const halfY = Math.abs(m[1] * x) + Math.abs(m[5] * y) + Math.abs(m[9] * z);
  const halfZ = Math.abs(m[2] * x) + Math.abs(m[6] * y) + Math.abs(m[10] * z);
  Vector3.TransformCoordinatesFromFloatsToRef(min.x + x, min.y + y, min.z + z, matrix, toMax);
  toMax.subtractFromFloatsToRef(halfX, halfY, halfZ, toMin);
  toMax.addInPlaceFromFloats(halfX, halfY, halfZ);
}
