import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { sum } from "../core/math.js";
import { slicesOf } from "../core/slices/slices.js";
import { finish, type Steps } from "../core/slices/steps.js";
import { drawnShapesOf } from "../deform/drawnShape.js";
import { triangleCountOf } from "../deform/modelMeshes.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";
import { prepareModel, type IModelSettings, type IPreparedMesh } from "./field/prepareModel.js";
import { InflatedMesh } from "./inflatedMesh.js";
import { InflatedSource, worstReadiness, type Readiness } from "./inflatedSource.js";
import { hasRoomForAttribute } from "./vertexLimits.js";

/** The balloon of a larger model is worked out in slices. Programs count on that of a small one in the next frame. */
const TRIANGLES_AT_ONCE = 6000;

/** Changes when one of the meshes gains or loses a level of detail. */
function levelsKeyOf(meshes: readonly AbstractMesh[]): number {
  let key = 0;
  for (const mesh of meshes) for (const level of sourceOf(mesh).getLODLevels()) key += level.mesh?.uniqueId ?? 0;
  return key;
}

/** The meshes that one behavior inflates, for as long as it is enabled. */
export class InflatedModel {
  private readonly sourceOfMember = new Map<InflatedMesh, InflatedSource>();
  private members: InflatedMesh[] = [];
  private sources: InflatedSource[] = [];
  private settings!: IModelSettings;
  private readonly meshes: readonly AbstractMesh[];
  private levelsKey = 0;
  private amount = 0;
  private roundness = 0;
  /** What is left of working out the balloon, and how to stop that once it goes on in slices. */
  private rounding: Steps | null = null;
  private stopSlices: (() => void) | null = null;

  public constructor(
    meshes: readonly AbstractMesh[],
    private readonly warn: (message: string) => void,
  ) {
    this.meshes = meshes.filter((mesh) => this.claim(mesh));
  }

  /** Works out each mesh's field, in time proportional to the model. It recompiles nothing. */
  public prepare(settings: IModelSettings): void {
    this.settings = settings;
    this.stopRounding();
    if (this.levelsKey !== levelsKeyOf(this.meshes)) this.claimLevels();
    for (const member of this.members) {
      if (member.isGone || member.shape.getTotalVertices() === 0 || this.refuses(member)) this.release(member);
    }
    const { prepared, rounding } = prepareModel([...new Set(this.members.map((member) => member.shape))], settings);
    this.rounding = this.round(rounding);
    this.setFields(prepared);
  }

  /** Works out the rest of a balloon that has been begun. */
  public readonly finishRounding = (): void => {
    if (!this.stopSlices) return;
    finish(this.rounding!);
    this.update(this.amount, this.roundness);
  };

  /** Brings the shapes and bounds up to date. */
  public update(amount: number, roundness: number): void {
    this.amount = amount;
    this.roundness = roundness;
    if (this.levelsKey !== levelsKeyOf(this.meshes)) this.prepare(this.settings);
    for (const member of this.members) {
      if (member.isGone || this.refuses(member)) this.release(member);
      else if (member.isStale && this.sourceOfMember.has(member)) this.prepare(this.settings);
    }
    if (roundness > 0 && this.rounding && !this.stopSlices && this.members.length > 0)
      this.startRounding(this.rounding);
    for (const member of this.members) this.updateMember(member);
  }

  /** Brings materials, passes and textures up to date: with a frame's number, once in that frame. */
  public prepareToDraw(frameId?: number): void {
    for (const source of this.sources) source.update(this.warn, frameId);
  }

  public readiness(): Readiness {
    return worstReadiness([!this.stopSlices, ...this.sources.map((source) => source.readiness())]);
  }

  public dispose(): void {
    this.stopRounding();
    for (const member of this.members.splice(0)) this.release(member);
  }

  private *round(rounding: Steps): Steps {
    yield* rounding;
    this.stopRounding();
    for (const member of this.members) {
      // One that has changed between two slices is prepared again by the next update.
      if (member.isGone || member.isStale) continue;
      member.markChanged();
      this.updateMember(member);
    }
    for (const source of this.sources) source.markStale();
  }

  private updateMember(member: InflatedMesh): void {
    member.update(this.sourceOfMember.get(member)!.unfitMaterial ? 0 : this.amount, this.roundness);
  }

  private startRounding(rounding: Steps): void {
    const sources = new Set(this.members.map((member) => sourceOf(member.shape)));
    const triangles = sum([...sources].flatMap((source) => source.subMeshes.map(triangleCountOf)));
    if (triangles <= TRIANGLES_AT_ONCE) finish(rounding);
    else this.stopSlices = slicesOf(this.meshes[0].getScene()).add(rounding);
  }

  private stopRounding(): void {
    this.stopSlices?.();
    this.rounding = this.stopSlices = null;
  }

  private setFields(prepared: Map<AbstractMesh, IPreparedMesh>): void {
    const reaches = new Map();
    for (const member of this.members) {
      const source = InflatedSource.of(sourceOf(member.shape));
      member.setField(prepared.get(member.shape)!, reaches);
      source.add(member);
      this.sourceOfMember.set(member, source);
    }
    this.sources = [...new Set(this.sourceOfMember.values())];
  }

  /** Instances may be made at any time. */
  private refuses({ shape }: InflatedMesh): boolean {
    const source = sourceOf(shape);
    if (hasRoomForAttribute(source)) return false;
    this.warn(
      `"${source.name}" is skipped, since its instances use all the vertex attributes that the device has. Remove one, or use clones.`,
    );
    return true;
  }

  private claim(mesh: AbstractMesh): boolean {
    const shapes = drawnShapesOf(mesh.getScene());
    if (shapes.has(mesh))
      this.warn(`"${mesh.name}" is under another InflateBehavior and is skipped. Detach that one first.`);
    if (shapes.has(mesh) || mesh.isDisposed()) return false;
    const member = new InflatedMesh(mesh, this.finishRounding);
    this.members.push(member);
    shapes.set(mesh, member);
    return true;
  }

  /** A mesh's level is drawn in its place as a mesh, and an instance's as one more instance of that level. */
  private claimLevels(): void {
    this.levelsKey = levelsKeyOf(this.meshes);
    const claimed = new Set(this.members.map(({ mesh, shape }) => `${mesh.uniqueId} ${shape.uniqueId}`));
    for (const mesh of this.meshes) {
      for (const { mesh: level } of sourceOf(mesh).getLODLevels()) {
        if (!level || claimed.has(`${(mesh.isAnInstance ? mesh : level).uniqueId} ${level.uniqueId}`)) continue;
        if (mesh.isAnInstance) this.members.push(new InflatedMesh(mesh, this.finishRounding, level));
        else this.claim(level);
      }
    }
  }

  private release(member: InflatedMesh): void {
    const shapes = drawnShapesOf(member.mesh.getScene());
    if (shapes.get(member.mesh) === member) shapes.delete(member.mesh);
    member.restore();
    this.sourceOfMember.get(member)?.remove(member);
    this.sourceOfMember.delete(member);
    if (this.members.length === 0) return;
    this.members = this.members.filter((other) => other !== member);
    this.sources = [...new Set(this.sourceOfMember.values())];
  }
}
