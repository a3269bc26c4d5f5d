import type { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../../core/cleanup.js";
import { unitsPerMeter } from "../../../core/units.js";
import { overridesOf } from "../../overrides.js";
import { watchUploads } from "../bufferVersions.js";
import { MaterialUsers } from "./materialUsers.js";
import { MeshBoxes } from "./meshBoxes.js";
import { MeshEntry } from "./meshEntry.js";
import { recordSlotOf, type IMeshRecord } from "./recordSlot.js";

/** So many meshes a frame, in turn, are reported whether they have changed or not. That catches what nothing tells of. */
export const SWEPT_PER_FRAME = 16;
/** In a scene of no more than this, all are. */
const FEW_MESHES = 64;
/** The log reaches back for at least this many reports more than there are meshes. */
const LOG_SLACK = 4096;

let polls = 0;

/**
 * Which of a scene's meshes have changed. Babylon tells of removals and of new world matrices. What it does not tell of is
 * polled once a frame for all readers, if it is a switch that is cheap to read, and otherwise left to the sweep.
 */
export class MeshRecord implements IMeshRecord {
  /** Changes with each report that is not just the sweep's. */
  public version = 0;
  public readonly entries: MeshEntry[] = [];
  public readonly boxes = new MeshBoxes();

  private readonly cleanup = new Cleanup();
  private readonly byMesh = new Map<AbstractMesh, MeshEntry>();
  private readonly materials = new MaterialUsers();
  /** Those that may have moved or changed shape. */
  private readonly suspects = new Set<MeshEntry>();
  private readonly poses = new Map<Skeleton, number>();
  private readonly log: MeshEntry[] = [];
  /** How many reports have been dropped from the log's start. */
  private logStart = 0;
  private readonly cursors = new WeakMap<object, number>();
  /** How many of `scene.meshes` have been seen. New ones come after those. */
  private seen = 0;
  private lastSeen: AbstractMesh | undefined;
  private swept = 0;
  private meter = NaN;
  /** The frame whose user code has run, the one in which all was polled after that, and the one last swept in. */
  private readonly frames = { drawing: NaN, polled: NaN, swept: NaN };

  public constructor(private readonly scene: Scene) {
    const { cleanup, frames } = this;
    const first = scene.onBeforeRenderTargetsRenderObservable.add(
      () => overridesOf(scene).set(frames, "drawing", scene.getFrameId()),
      undefined,
      true,
    );
    cleanup.add(() => scene.onBeforeRenderTargetsRenderObservable.remove(first));
    cleanup.observe(scene.onMeshRemovedObservable, (mesh) => {
      this.seen -= Number(this.remove(mesh));
      if (mesh === this.lastSeen) this.lastSeen = scene.meshes[this.seen - 1];
    });
    cleanup.add(watchUploads(scene.getEngine()));
  }

  public dispose(): void {
    for (const entry of this.entries) entry.stopListening();
    this.cleanup.run();
  }

  /** Catches up with the scene. While a frame is drawn, only the first call polls. */
  public update(): this {
    const { frames, suspects } = this;
    this.findNew();
    if (frames.drawing !== this.scene.getFrameId() || frames.polled !== frames.drawing) this.poll();
    frames.polled = frames.drawing;
    for (const entry of suspects) this.examine(entry, "suspected");
    return this;
  }

  /** The meshes that have come, gone or changed since `reader` last asked. Null if that is not known: any may have. */
  public changesFor(reader: object): AbstractMesh[] | null {
    const { log, logStart } = this;
    const cursor = this.cursors.get(reader) ?? -1;
    this.cursors.set(reader, logStart + log.length);
    if (cursor < logStart) return null;
    const changed: AbstractMesh[] = [];
    for (let at = cursor - logStart; at < log.length; at++)
      if (log[at].logged === logStart + at) changed.push(log[at].mesh);
    return changed;
  }

  public has(mesh: AbstractMesh): boolean {
    return this.byMesh.has(mesh);
  }

  /** A small whole number that changes with the mesh's place and shape. */
  public signatureOf(mesh: AbstractMesh): number {
    return this.byMesh.get(mesh)?.signature ?? 0;
  }

  /** The same while it is shown, and otherwise 0. */
  public shownSignatureOf(mesh: AbstractMesh): number {
    const entry = this.byMesh.get(mesh);
    return entry?.isShown ? entry.signature : 0;
  }

  public suspect(mesh: AbstractMesh): void {
    for (const each of [mesh, ...((mesh as Mesh).instances ?? [])]) {
      const entry = this.byMesh.get(each);
      if (entry) this.suspects.add(entry);
    }
  }

  public report(mesh: AbstractMesh): void {
    const entry = this.byMesh.get(mesh);
    if (entry) this.write(entry);
  }

  /** Has every reader look at every mesh again. */
  public reportAll(): void {
    for (const entry of this.entries) this.examine(entry, "changed");
  }

  private findNew(): void {
    const { meshes } = this.scene;
    // Someone has edited or reordered the list itself.
    if (meshes[this.seen - 1] !== this.lastSeen) {
      const listed = new Set(meshes);
      for (const mesh of this.byMesh.keys()) if (!listed.has(mesh)) this.remove(mesh);
      this.seen = 0;
    }
    // Babylon tells of a new mesh only in a later task.
    while (this.seen < meshes.length) this.entryOf(meshes[this.seen++]);
    this.lastSeen = meshes[this.seen - 1];
  }

  private entryOf(mesh: AbstractMesh): MeshEntry {
    const known = this.byMesh.get(mesh);
    if (known) return known;
    const moves = mesh.onAfterWorldMatrixUpdateObservable;
    const observer = moves.add(() => this.suspects.add(entry));
    const entry = new MeshEntry(mesh, this.entries.length, () => moves.remove(observer));
    this.entries.push(entry);
    this.byMesh.set(mesh, entry);
    entry.pollSwitches();
    this.examine(entry, "changed");
    return entry;
  }

  private remove(mesh: AbstractMesh): boolean {
    const entry = this.byMesh.get(mesh);
    if (!entry) return false;
    const last = this.entries.pop()!;
    if (last !== entry) this.entries[(last.slot = entry.slot)] = last;
    this.boxes.remove(entry.slot);
    this.byMesh.delete(mesh);
    this.suspects.delete(entry);
    this.materials.unlist(entry);
    entry.stopListening();
    this.write(entry);
    return true;
  }

  private poll(): void {
    const { entries, log, scene } = this;
    const kept = entries.length + LOG_SLACK;
    if (log.length > 2 * kept) this.logStart += log.splice(0, log.length - kept).length;
    this.poses.clear();
    const switched = this.materials.poll();
    const stamp = ++polls;
    for (let slot = 0; slot < entries.length; slot++) {
      const entry = entries[slot];
      if (entry.pollSwitches()) switched.push(entry);
      if (entry.mayHaveMoved(stamp)) this.suspects.add(entry);
    }
    for (const entry of switched) this.examine(entry, "changed");
    if (this.meter !== unitsPerMeter(scene)) this.reportAll();
    this.meter = unitsPerMeter(scene);
    this.sweep();
  }

  private sweep(): void {
    const { scene, frames } = this;
    const { meshes } = scene;
    if (meshes.length <= FEW_MESHES) return meshes.forEach((mesh) => this.examine(this.entryOf(mesh), "changed"));
    for (let count = frames.swept === scene.getFrameId() ? 0 : SWEPT_PER_FRAME; count > 0; count--)
      this.examine(this.entryOf(meshes[(this.swept = (this.swept + 1) % meshes.length)]), "swept");
    frames.swept = scene.getFrameId();
  }

  private examine(entry: MeshEntry, reason: "changed" | "suspected" | "swept"): void {
    const { mesh, shape } = entry;
    const hasMoved = entry.measure(this.poses);
    if (hasMoved || reason !== "suspected") {
      this.boxes.set(entry.slot, mesh);
      this.materials.list(entry);
      this.write(entry, hasMoved || reason === "changed");
    }
    if (entry.shape !== shape && mesh.hasInstances) this.suspect(mesh);
    this.suspects.delete(entry);
  }

  private write(entry: MeshEntry, isChanged = true): void {
    if (isChanged) this.version++;
    entry.logged = this.logStart + this.log.push(entry) - 1;
  }
}

/** The scene's record, as of its last `update`. It lasts while any effect is attached. */
export function meshRecordOf(scene: Scene): MeshRecord {
  return (recordSlotOf(scene).record ??= new MeshRecord(scene)) as MeshRecord;
}

/** As `perScene`, for state that holds on to meshes, and so has to go with the record. */
export function perMeshRecord<T>(create: (scene: Scene) => T): (scene: Scene) => T {
  const states = new WeakMap<MeshRecord, T>();
  return (scene) => {
    const record = meshRecordOf(scene);
    if (!states.has(record)) states.set(record, create(scene));
    return states.get(record)!;
  };
}
