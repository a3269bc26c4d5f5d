import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { drawnShapesOf } from "../deform/drawnShape.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";
import { prepareModel, type IModelSettings } from "./field/prepareModel.js";
import { InflatedMesh } from "./inflatedMesh.js";
import { InflatedSource, worstReadiness, type Readiness } from "./inflatedSource.js";

/** The meshes that one behavior inflates, for as long as it is enabled. */
export class InflatedModel {
  private readonly sourceOfMember = new Map<InflatedMesh, InflatedSource>();
  private members: InflatedMesh[] = [];
  private sources: InflatedSource[] = [];
  private settings!: IModelSettings;

  public constructor(
    meshes: readonly AbstractMesh[],
    private readonly warn: (message: string) => void,
  ) {
    for (const mesh of meshes) {
      const shapes = drawnShapesOf(mesh.getScene());
      if (shapes.has(mesh)) {
        warn(`"${mesh.name}" is under another InflateBehavior and is skipped. Detach that one first.`);
      } else if (!mesh.isDisposed()) {
        const member = new InflatedMesh(mesh);
        this.members.push(member);
        shapes.set(mesh, member);
      }
    }
  }

  public get hasBalloon(): boolean {
    return this.settings.balloon;
  }

  /** Works out each mesh's field, in time proportional to the model. It recompiles nothing. */
  public prepare(settings: IModelSettings): void {
    this.settings = settings;
    for (const member of this.members) {
      if (member.mesh.isDisposed() || member.mesh.getTotalVertices() === 0) this.release(member);
    }
    const prepared = prepareModel(
      this.members.map((member) => member.mesh),
      settings,
    );
    const reaches = new Map();
    for (const member of this.members) {
      const source = InflatedSource.of(sourceOf(member.mesh));
      member.setField(prepared.get(member.mesh)!, reaches);
      source.add(member);
      this.sourceOfMember.set(member, source);
    }
    this.sources = [...new Set(this.sourceOfMember.values())];
  }

  /** Brings the shapes and bounds up to date. */
  public update(amount: number, roundness: number): void {
    const { members } = this;
    for (const member of members) {
      if (member.mesh.isDisposed()) this.release(member);
      else if (member.isStale) this.prepare(this.settings);
    }
    for (const member of this.members) {
      member.update(this.sourceOfMember.get(member)!.unfitMaterial ? 0 : amount, roundness);
    }
  }

  /** Brings materials, passes and textures up to date: with a frame's number, once in that frame. */
  public prepareToDraw(frameId?: number): void {
    for (const source of this.sources) source.update(this.warn, frameId);
  }

  public readiness(): Readiness {
    return worstReadiness(this.sources.map((source) => source.readiness()));
  }

  public dispose(): void {
    for (const member of this.members.splice(0)) this.release(member);
  }

  private release(member: InflatedMesh): void {
    const shapes = drawnShapesOf(member.mesh.getScene());
    if (shapes.get(member.mesh) !== member) return;
    shapes.delete(member.mesh);
    member.restore();
    this.sourceOfMember.get(member)?.remove(member);
    this.sourceOfMember.delete(member);
    if (this.members.length === 0) return;
    this.members = this.members.filter((other) => other !== member);
    this.sources = [...new Set(this.sourceOfMember.values())];
  }
}
