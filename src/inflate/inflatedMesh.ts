import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { IDrawnShape } from "../deform/drawnShape.js";
import { growBounds } from "../deform/grownBounds.js";
import type { IMeshGeometry } from "../deform/meshGeometry.js";
import { positionsOf } from "../deform/modelMeshes.js";
import { detailMasterOf } from "../engine/meshes/meshState.js";
import { markShapeChanged } from "../engine/meshes/shapeVersions.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";
import { inverseScales, type IInflateField } from "./field/inflateField.js";
import { inflateGeometry } from "./field/pointOffset.js";
import { scaleOf, type IPreparedMesh } from "./field/prepareModel.js";
import { InflateValues, SHARP_LENGTH } from "./shading/inflateChunks.js";

/** The most that a field's directions move any vertex along each local axis. */
interface IReach {
  /** In world units for each unit of amount. */
  readonly even: Vector3;
  readonly weight: number;
}

/** Whether the mesh's own axes say nothing of where a vertex will face. */
function turnsInside(mesh: AbstractMesh): boolean {
  return Boolean(mesh.skeleton) || mesh.hasThinInstances;
}

function buildOf(mesh: AbstractMesh): number {
  const { morphTargetManager, subMeshes } = sourceOf(mesh);
  return (morphTargetManager?.numTargets ?? 0) * 2 ** 20 + (subMeshes?.length ?? 0) * 2 + Number(turnsInside(mesh));
}

function measureReach({ directions, morphs }: IInflateField, turns: boolean): IReach {
  const [even, vector] = [new Vector3(), new Vector3()];
  let weight = 0;
  for (let at = 0; at < directions.length; at += 4) {
    const size = vector.fromArray(directions, at).length();
    const longer = morphs.reduce((most, layer) => Math.max(most, layer[at + 3]), 0);
    if (morphs.length > 0) vector.set(size + longer, 0, 0);
    const keepsAxes = !turns && morphs.length === 0 && size > SHARP_LENGTH;
    if (!keepsAxes) vector.setAll(vector.length());
    even.maximizeInPlace(vector.scaleInPlace(directions[at + 3])).maximizeInPlace(vector.negateInPlace());
    weight = Math.max(weight, directions[at + 3]);
  }
  return { even, weight };
}

const [inverse, scales, growth, negated] = /* @__PURE__ */ (() =>
  [new Matrix(), new Vector3(), new Vector3(), new Vector3()] as const)();

/** One mesh or instance under a behavior. */
export class InflatedMesh implements IDrawnShape {
  /** The mesh's source writes the row. */
  public readonly values = InflateValues.create();
  public field!: IInflateField;

  private preparedScale = 1;
  private preparedPositions: object | null = null;
  private preparedBuild = 0;
  private reach!: IReach;
  private changes = 1;

  /** @param shape What it is drawn with: itself, or for an instance one of its source's levels of detail. */
  public constructor(
    public readonly mesh: AbstractMesh,
    public readonly settle: () => void,
    public readonly shape = mesh,
  ) {}

  public get isGone(): boolean {
    return this.mesh.isDisposed() || this.shape.isDisposed();
  }

  /** Whether the mesh has been given other vertices, submeshes or ways to move since it was prepared. */
  public get isStale(): boolean {
    return this.preparedPositions !== positionsOf(this.shape) || this.preparedBuild !== buildOf(this.shape);
  }

  public setField({ field, scale }: IPreparedMesh, reaches: Map<IInflateField, IReach>): void {
    const { shape } = this;
    // A balloon depends on neither the directions nor the weights, so the last one is drawn until the next is done.
    const balloon = this.field && !this.isStale ? this.field.balloon : null;
    field.balloon ??= balloon && { ...balloon, fullAt: (balloon.fullAt * scale) / this.preparedScale };
    this.field = field;
    this.preparedScale = scale;
    this.preparedPositions = positionsOf(shape);
    this.preparedBuild = buildOf(shape);
    this.reach = reaches.get(field) ?? measureReach(field, turnsInside(shape));
    reaches.set(field, this.reach);
    this.markChanged();
  }

  public update(amount: number, roundness: number): void {
    const { values, reach } = this;
    if (amount === 0 && values.get("amount") === 0 && roundness === values.get("roundness")) return;
    const world = detailMasterOf(this.mesh).computeWorldMatrix();
    const { balloon } = this.field;
    const fullAt = ((balloon?.fullAt ?? 0) * scaleOf(world)) / this.preparedScale;
    const round = fullAt > 0 ? roundness : 0;
    if (amount !== values.get("amount") || round !== values.get("roundness")) this.markChanged();
    values.set({ amount, roundness: round, filled: round > 0 ? amount / fullAt : 0 });
    if (this.shape !== this.mesh) return;

    growth.copyFrom(reach.even);
    if (round > 0) growth.maximizeInPlaceFromFloats(reach.weight, reach.weight, reach.weight);
    growth.multiplyInPlace(inverseScales(world.invertToRef(inverse), scales)).scaleInPlace(Math.abs(amount));
    if (balloon) {
      const fill = turnsInside(this.shape) ? scales.setAll(balloon.longestFill) : balloon.fillReach;
      fill.scaleAndAddToRef(round * Math.min(1, 2 * Math.abs(values.get("filled")) * reach.weight), growth);
    }
    if (Number.isFinite(growth.lengthSquared())) growBounds(this.mesh, growth.negateToRef(negated), growth);
  }

  public version(): number {
    return this.values.get("amount") === 0 ? 0 : this.changes;
  }

  public read(world: Matrix): IMeshGeometry {
    return inflateGeometry(this.mesh, this.field, this.values, world);
  }

  public restore(): void {
    if (!this.mesh.isDisposed() && this.shape === this.mesh) growBounds(this.mesh, growth.setAll(0), growth);
    markShapeChanged(this.mesh);
  }

  public markChanged(): void {
    this.changes++;
    markShapeChanged(this.mesh);
  }
}
