import { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Cleanup } from "../core/cleanup.js";
import { spliceGraph } from "../engine/materials/graphSplice.js";
import { isNodeMaterial } from "../engine/materials/materialKinds.js";
import { markShapeChanged } from "../engine/meshes/shapeVersions.js";
import { spliceBones } from "./bonesSplice.js";
import { axisLengthsOf } from "./cutting/cut.js";
import { SHARD_FLOATS } from "./cutting/measure.js";
import type { BonePass, IBreak } from "./flight/bonePass.js";
import type { Flight } from "./flight/flight.js";
import { ShardMesh } from "./shardMesh.js";
import type { ShardSet } from "./shardSet.js";
import { swapIn } from "./swap.js";

/** One mesh of a model, and its shards. */
export class Piece implements IBreak {
  public readonly shardMesh: ShardMesh;
  public readonly world = new Matrix();
  public readonly position: Vector3;
  public readonly scaling: Vector3;
  public radiusScale = 1;
  public salt = 0;
  /** The world box around the shards' centres before they move, and the largest shard's radius. */
  public readonly min = new Vector3();
  public readonly max = new Vector3();
  public radius = 0;
  public shown = false;

  private readonly bounds = new BoundingInfo(this.min, this.max);
  private readonly scratch = { min: new Vector3(), max: new Vector3(), matrix: new Matrix() };
  private readonly swap = new Cleanup();
  private readonly graphEdits = new Cleanup();
  private materials: (Material | null)[] = [];
  /** Whether the materials move vertices by bones. Null until they have compiled. */
  private readsBones: boolean | null = null;

  public constructor(
    public readonly mesh: AbstractMesh,
    private readonly warn: (message: string) => void,
  ) {
    this.shardMesh = new ShardMesh(mesh);
    this.position = this.shardMesh.position;
    this.scaling = this.shardMesh.scaling;
    this.bounds.isLocked = true;
  }

  /** Starts the shards, which the caller holds, from where the mesh is now. */
  public place(set: ShardSet, salt: number): void {
    const { world, shardMesh } = this;
    world.copyFrom(this.mesh.getWorldMatrix());
    world.getTranslationToRef(this.position);
    // Bones do the rest of the transform. The shard mesh is mirrored if the mesh is, for its winding, and unevenly
    // scaled if the mesh is, for the shader that corrects normals.
    const scale = Math.cbrt(world.determinant()) || 1;
    this.scaling.set(scale, Math.abs(scale) * (this.mesh.nonUniformScaling ? 2 : 1), Math.abs(scale));
    shardMesh.computeWorldMatrix(true);
    if (set === shardMesh.set) set.release();
    else shardMesh.setShards(set);
    const { shards } = set;
    // Meshes that draw parts of one chunk have to move them alike.
    this.salt = shards.interiors ? 0 : salt;
    this.radiusScale = Math.max(...axisLengthsOf(world).map((length, axis) => length / shards.scale[axis] || 0));
    this.radius = set.radius * this.radiusScale;
    if (shards.shardCount > 0) transformBox(set.min, set.max, world, this.min, this.max);
    else this.max.copyFrom(this.min.copyFrom(this.position));
  }

  /** Follows the mesh's settings, starts what has to compile, and says whether that is done. */
  public isReady(interiorMaterial: Material | null): boolean {
    const { shardMesh } = this;
    if (shardMesh.isDisposed()) return true;
    shardMesh.interiorMaterial = interiorMaterial;
    shardMesh.follow();
    if (this.shown && !shardMesh.sharesId) shardMesh.useOriginalId(true);
    const { subMeshes } = shardMesh;
    let same = subMeshes.length === this.materials.length;
    for (let index = 0; same && index < subMeshes.length; index++) {
      same = subMeshes[index].getMaterial() === this.materials[index];
    }
    if (!same) this.adoptMaterials();
    if (this.readsBones === null && shardMesh.isReady(true)) this.checkMaterials();
    return this.readsBones !== null;
  }

  /** Whether broken faces still wait for the mean colour of a texture. They can be drawn meanwhile. */
  public isReadingColors(): boolean {
    return this.shardMesh.subMeshes.some((_, index) => this.shardMesh.interiorAt(index)?.ready === false);
  }

  /** Shows the shards or the whole mesh, and says whether that is a change. */
  public show(broken: boolean): boolean {
    const { shardMesh } = this;
    const shown = broken && !shardMesh.isDisposed() && (this.readsBones ?? this.shown);
    if (shown === this.shown) return false;
    this.shown = shown;
    shardMesh.useOriginalId(shown);
    if (shown) swapIn(shardMesh, this.bounds, this.swap);
    else this.swap.run();
    return true;
  }

  public move(flight: Flight, pass: BonePass): void {
    this.shardMesh.isVisible = flight.progress < 1 || flight.fade === 0;
    pass.draw(flight, this, this.shardMesh.set!, this.shardMesh.bones);
    markShapeChanged(this.mesh);
  }

  /** The bounds are tight in the world. Their local corners hold the same box as the mesh sees it now. */
  public enclose(flight: Flight): void {
    const { min, max, matrix } = this.scratch;
    flight.enclose(min.copyFrom(this.min), max.copyFrom(this.max), this.radius);
    this.bounds.reConstruct(min, max);
    transformBox(min, max, this.mesh.getWorldMatrix().invertToRef(matrix), this.bounds.minimum, this.bounds.maximum);
  }

  /** Widens `range` (x to y) to hold the distances from `point` to the shards' centres. */
  public measureDistances(point: Vector3, range: { x: number; y: number }): void {
    const { table, shardCount } = this.shardMesh.set!.shards;
    const centre = this.scratch.min;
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
    this.shardMesh.dispose();
    this.graphEdits.run();
  }

  private adoptMaterials(): void {
    this.materials = this.shardMesh.subMeshes.map((subMesh) => subMesh.getMaterial());
    const splices = this.materials.filter(isNodeMaterial).map((material) => spliceGraph(material, spliceBones));
    this.graphEdits.run();
    for (const splice of splices) this.graphEdits.add(splice.release);
    // A shader from before the splice would pass for one without bones.
    this.shardMesh.resetDrawCache();
    this.readsBones = null;
  }

  private checkMaterials(): void {
    const rigid = this.shardMesh.subMeshes.find(
      (part) => (part.effect ?? part.getMaterial()?.getEffect())?.vertexSourceCode.includes("boneSampler") === false,
    );
    this.readsBones = !rigid;
    if (!rigid) return;
    const material = rigid.getMaterial()!;
    this.warn(
      `"${this.mesh.name}" stays whole, because its ${material.getClassName()} "${material.name}" does not read bones from a texture. ` +
        "Use a Standard, PBR or node material, or include bonesDeclaration and bonesVertex in the shader.",
    );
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
