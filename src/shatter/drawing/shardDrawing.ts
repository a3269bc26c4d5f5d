import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Cleanup } from "../../core/cleanup.js";
import { perScene } from "../../core/perScene.js";
import { unitsPerMeter } from "../../core/units.js";
import { spliceGraph } from "../../engine/materials/graphSplice.js";
import { isNodeMaterial } from "../../engine/materials/materialKinds.js";
import { keepEffectsOnSubMeshes, leaveInstanceBatch, repeatDraws } from "../../engine/meshes/drawHooks.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import type { BoneSheet } from "../flight/boneSheet.js";
import { keySpeller } from "../keySpeller.js";
import { spliceBones } from "./bonesSplice.js";
import { CopyLists } from "./copyLists.js";
import { COPIES_UNIFORM } from "./shardEffects.js";
import { ShardMesh } from "./shardMesh.js";

/** Instances are drawn together within a cube this wide, in metres, so that their bones stay exact. */
const REGION_METERS = 2000;

/** A broken mesh, as far as drawing it goes. */
export interface IDrawnCopy {
  readonly mesh: AbstractMesh;
  /** When it broke. */
  readonly world: Matrix;
  /** Whether it may share its sheet of bones, and its place in that. Without a place, -1, it is whole. */
  readonly isCopy: boolean;
  readonly slot: number;
  readonly isFaded: boolean;
  readonly interiorMaterial: Material | null;
}

const drawingsOf = /* @__PURE__ */ perScene(() => new Map<string, ShardDrawing>());

/** Equal for those that one shard mesh can draw. */
function keyOf({ mesh, world, isCopy, interiorMaterial }: IDrawnCopy, sheet: BoneSheet): number[] {
  const { m } = world;
  const volume = world.determinant();
  const region = REGION_METERS * unitsPerMeter(mesh.getScene());
  const isShared = mesh.isAnInstance && isCopy;
  return [
    Number(isShared),
    (isShared ? sourceOf(mesh) : mesh).uniqueId,
    sheet.id,
    interiorMaterial?.uniqueId ?? -1,
    Number(volume < 0),
    Math.round(Math.log2(Math.abs(volume)) / 3),
    Number(mesh.nonUniformScaling),
    Math.round(m[12] / region),
    Math.round(m[13] / region),
    Math.round(m[14] / region),
  ];
}

const spellKey = /* @__PURE__ */ keySpeller();

/** A shard mesh, and what it draws: one broken mesh, or many instances of one in as few calls as it can. */
export class ShardDrawing {
  public readonly mesh: ShardMesh;
  public isCompiled = false;
  /** A material that does not move vertices by bones. */
  public rigid: Material | null = null;

  private key = "";
  private readonly copies = new Set<IDrawnCopy>();
  private readonly lists: CopyLists<IDrawnCopy>;
  private readonly graphEdits = new Cleanup();
  private materials: (Material | null)[] = [];
  private readonly shown = new Set<IDrawnCopy>();
  private readonly whileShown = new Cleanup();
  private followedFrame = -1;

  private constructor(first: IDrawnCopy) {
    const mesh = (this.mesh = new ShardMesh(first.mesh, first.isCopy));
    this.lists = new CopyLists(mesh.getScene());
    if (!first.isCopy) return;
    keepEffectsOnSubMeshes(mesh);
    const alone = first.mesh.isAnInstance ? null : [first];
    repeatDraws(mesh, (effect, draw) => this.drawRuns(alone ?? this.lists.take(), effect, draw));
  }

  /** The drawing for a copy that is not shown. It leaves the one that it had `before`, unless that will do. */
  public static for(copy: IDrawnCopy, sheet: BoneSheet, before: ShardDrawing | undefined): ShardDrawing {
    const drawings = drawingsOf(copy.mesh.getScene());
    const key = spellKey(keyOf(copy, sheet));
    let drawing = drawings.get(key);
    if (!drawing || drawing.mesh.isDisposed()) {
      // One that is kept keeps its compiled shaders.
      drawing = before?.copies.size === 1 ? before : new ShardDrawing(copy);
      drawing.unlist();
      drawings.set((drawing.key = key), drawing);
      if (drawing.mesh.sheet !== sheet) drawing.mesh.setShards(sheet);
      drawing.mesh.interiorMaterial = copy.interiorMaterial;
      drawing.followedFrame = -1;
      drawing.moveTo(copy);
    }
    drawing.copies.add(copy);
    if (before !== drawing) before?.leave(copy);
    return drawing;
  }

  public leave(copy: IDrawnCopy): void {
    const { copies, mesh } = this;
    copies.delete(copy);
    const [next] = copies;
    if (next) return mesh.standFor(mesh.original === copy.mesh ? next.mesh : mesh.original);
    this.unlist();
    mesh.dispose();
    this.graphEdits.run();
  }

  /** Draws a copy, until `undo` is run. */
  public show(copy: IDrawnCopy, undo: Cleanup): void {
    const { mesh, lists } = this;
    if (this.shown.add(copy).size === 1) {
      this.moveTo(copy);
      mesh.useOriginalId(true);
      this.whileShown.observe(mesh.getScene().onMeshRemovedObservable, (removed) => {
        if (removed === mesh.original) mesh.useOriginalId(false);
      });
    }
    undo.add(() => this.hide(copy));
    if (!copy.mesh.isAnInstance) return;
    undo.add(leaveInstanceBatch(copy.mesh, (renderId, isSidePass) => lists.add(copy, renderId, isSidePass)));
  }

  /** Follows the original's settings, and starts what has to compile. Within a frame, once is enough. */
  public follow(inFrame: boolean): void {
    const { mesh } = this;
    const frame = inFrame ? mesh.getScene().getFrameId() : NaN;
    if (frame === this.followedFrame || mesh.isDisposed()) return;
    this.followedFrame = frame;
    mesh.follow();
    if (this.shown.size > 0 && !mesh.sharesId) mesh.useOriginalId(true);
    const { subMeshes } = mesh;
    let same = subMeshes.length === this.materials.length;
    for (let index = 0; same && index < subMeshes.length; index++) {
      same = subMeshes[index].getMaterial() === this.materials[index];
    }
    if (!same) this.adoptMaterials();
    if (this.isCompiled || !mesh.isReady(true)) return;
    this.isCompiled = true;
    const rigid = subMeshes.find(
      (part) => (part.effect ?? part.getMaterial()?.getEffect())?.vertexSourceCode.includes("boneSampler") === false,
    );
    this.rigid = rigid?.getMaterial() ?? null;
  }

  /** The shard mesh goes by the name of one that it draws. */
  private hide(copy: IDrawnCopy): void {
    const { mesh, shown } = this;
    shown.delete(copy);
    if (shown.size === 0) this.whileShown.run();
    if (shown.size > 0 && mesh.original !== copy.mesh) return;
    if (shown.size > 0) mesh.standFor([...shown].pop()!.mesh);
    mesh.useOriginalId(shown.size > 0);
  }

  /**
   * Bones do the rest of the transform. The shard mesh is mirrored if the mesh is, for its winding, and unevenly scaled
   * if the mesh is, for the shader that corrects normals.
   */
  private moveTo({ mesh: original, world }: IDrawnCopy): void {
    const { mesh } = this;
    const scale = Math.cbrt(world.determinant()) || 1;
    world.getTranslationToRef(mesh.position);
    mesh.scaling.set(scale, Math.abs(scale) * (original.nonUniformScaling ? 2 : 1), Math.abs(scale));
    mesh.computeWorldMatrix(true);
    mesh.standFor(original);
  }

  /** Copies in neighbouring slots take one call. */
  private drawRuns(copies: readonly IDrawnCopy[], effect: Effect, draw: (count: number) => void): void {
    const { bonesPerCopy } = this.mesh.sheet!;
    const drawn = copies.filter((copy) => copy.slot >= 0 && !copy.isFaded && this.copies.has(copy));
    const slots = new Int32Array(drawn.map((copy) => copy.slot)).sort();
    for (let first = 0, at = 0; at < slots.length; at++) {
      if (slots[at + 1] <= slots[at] + 1) continue;
      effect.setFloat2(COPIES_UNIFORM, slots[first] * bonesPerCopy, bonesPerCopy);
      draw(slots[at] - slots[first] + 1);
      first = at + 1;
    }
  }

  private adoptMaterials(): void {
    this.materials = this.mesh.subMeshes.map((subMesh) => subMesh.getMaterial());
    const splices = this.materials.filter(isNodeMaterial).map((material) => spliceGraph(material, spliceBones));
    this.graphEdits.run();
    for (const splice of splices) this.graphEdits.add(splice.release);
    // A shader from before the splice would pass for one without bones.
    this.mesh.resetDrawCache();
    this.isCompiled = false;
    this.rigid = null;
  }

  private unlist(): void {
    const drawings = drawingsOf(this.mesh.getScene());
    if (drawings.get(this.key) === this) drawings.delete(this.key);
  }
}
