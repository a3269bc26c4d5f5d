import { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { Cleanup } from "../core/cleanup.js";
import { sum } from "../core/math.js";
import { readGeometry, type IMeshGeometry } from "../deform/meshGeometry.js";
import { bindInPlaceOfGeometry, indexBufferOf, instancesOf } from "../engine/meshes/meshBuffers.js";
import { INSTANCE_ATTRIBUTE } from "./shading/inflateChunks.js";

function ownBuffersOf(mesh: Mesh): VertexBuffer[] {
  return Object.values(mesh.geometry?.getVertexBuffers() ?? {}).filter((buffer) => !buffer.getIsInstanced());
}

/** What an instanced draw reads besides those: matrices, and single attributes, of which ours is one. */
function instanceInputsOf(mesh: Mesh): { matrices: number; others: number } {
  const others = new Set([...Object.keys(mesh.instancedBuffers ?? {}), INSTANCE_ATTRIBUTE]).size;
  return { matrices: mesh.getScene().needsPreviousWorldMatrices ? 2 : 1, others };
}

/** False if its instances may have no vertex attribute left for their amounts. */
export function hasRoomForAttribute(mesh: Mesh): boolean {
  if (mesh.hasThinInstances || instancesOf(mesh).length === 0) return true;
  const { matrices, others } = instanceInputsOf(mesh);
  return ownBuffersOf(mesh).length + 4 * matrices + others <= mesh.getEngine().getCaps().maxVertexAttribs;
}

/** Buffers go with a lost context, and the next one complains if asked to delete them. */
export function unlessLost(engine: AbstractEngine, cleanup: Cleanup, free: () => void): void {
  let lost = false;
  cleanup.observe(engine.onContextLostObservable, () => (lost = true));
  cleanup.add(() => lost || free());
}

/** Vertices to draw the mesh with, all in one buffer, since WebGPU allows only eight. */
export function interleave(
  mesh: Mesh,
  { positions, normals, attributes }: IMeshGeometry,
  cleanup: Cleanup,
): Record<string, VertexBuffer> {
  const engine = mesh.getEngine();
  const all = new Map(attributes).set(VertexBuffer.PositionKind, { data: positions, size: 3 });
  if (normals) all.set(VertexBuffer.NormalKind, { data: normals, size: 3 });
  const stride = sum([...all.values()].map(({ size }) => size));
  const packed = new Float32Array((stride * positions.length) / 3);
  const offsets = new Map<string, number>();
  let offset = 0;
  for (const [kind, { data, size }] of all) {
    for (let from = 0, at = offset; from < data.length; at += stride) {
      for (let part = 0; part < size; part++) packed[at + part] = data[from++];
    }
    offsets.set(kind, offset);
    offset += size;
  }
  const buffer = new Buffer(engine, packed, false, stride);
  unlessLost(engine, cleanup, () => buffer.dispose());
  // The buffers of thin instances show through.
  const vertices = Object.create(mesh.geometry!.getVertexBuffers()) as Record<string, VertexBuffer>;
  for (const [kind, { size }] of all) vertices[kind] = buffer.createVertexBuffer(kind, offsets.get(kind)!, size);
  return vertices;
}

/** An interleaved copy of an instanced mesh's vertices, for as long as its own may pass the device's number of buffers. */
export class PackedVertices {
  private vertices: Record<string, VertexBuffer> | null = null;
  private key = "";
  private readonly cleanup = new Cleanup();

  public constructor(private readonly mesh: Mesh) {}

  public update(warn: (message: string) => void): void {
    const { mesh } = this;
    const engine = mesh.getEngine();
    if (!engine.isWebGPU || mesh.hasThinInstances) return;
    const own = ownBuffersOf(mesh);
    const { matrices, others } = instanceInputsOf(mesh);
    const fits = own.length + matrices + others <= (engine as WebGPUEngine).currentLimits.maxVertexBuffers;
    const key = fits ? "" : String(own.map((buffer) => buffer.uniqueId));
    if (key === this.key) return;
    this.dispose();
    this.key = key;
    if (fits) return;
    this.vertices = interleave(mesh, readGeometry(mesh), this.cleanup);
    this.cleanup.observe(engine.onContextRestoredObservable, () => this.dispose());
    if (own.some((buffer) => buffer.isUpdatable()))
      warn(
        `"${mesh.name}" has too many vertex buffers for WebGPU, so a copy is drawn, which updateVerticesData does not change.`,
      );
  }

  public bind(effect: Effect, subMesh: SubMesh, fillMode: number): void {
    if (this.vertices) bindInPlaceOfGeometry(this.mesh, effect, this.vertices, indexBufferOf(subMesh, fillMode));
  }

  public dispose(): void {
    this.cleanup.run();
    this.vertices = null;
    this.key = "";
  }
}
