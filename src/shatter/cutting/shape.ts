import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { drawnShapeVersion, readDrawnGeometry } from "../../deform/drawnShape.js";
import type { IMeshGeometry } from "../../deform/meshGeometry.js";
import { thinInstanceMatricesOf } from "../../engine/meshes/meshState.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { keySpeller } from "../keySpeller.js";
import type { ISurface, Triple } from "./cut.js";
import type { IChannel } from "./solids.js";

/** All that a mesh draws, thin instances included, in its local space. */
export interface IShape extends ISurface {
  readonly channels: readonly IChannel[];
  readonly materialIndices: readonly number[];
  readonly facing: number;
}

export function copiesOf(mesh: AbstractMesh): number {
  return mesh.hasThinInstances ? (mesh as Mesh).thinInstanceCount : 1;
}

const spellKey = /* @__PURE__ */ keySpeller();

/** Names the shape of a mesh that draws fixed buffers as they are. Null for others, which have to be read to tell. */
export function fixedShapeKey(mesh: AbstractMesh): string | null {
  const source = sourceOf(mesh);
  const moves = source.skeleton || source.morphTargetManager || mesh.hasThinInstances || drawnShapeVersion(mesh) !== 0;
  if (moves || tintsOf(mesh)) return null;
  const { geometry, subMeshes } = source;
  const parts = [
    geometry?.getIndexBuffer()?.uniqueId ?? -1,
    source.material?.sideOrientation ?? source.sideOrientation,
  ];
  const buffers = geometry?.getVertexBuffers() ?? {};
  for (const kind in buffers) {
    const buffer = buffers[kind];
    if (buffer.getIsInstanced()) continue;
    if (buffer.isUpdatable()) return null;
    parts.push(buffer.uniqueId);
  }
  for (const part of subMeshes) parts.push(part.materialIndex, part.indexStart, part.indexCount);
  parts.push(subMeshes.length);
  return spellKey(parts);
}

/** Names a shape by its contents. */
export function contentKey(shape: IShape): string {
  let [first, second] = [1, 2];
  for (const array of [...shape.channels.map(({ data }) => data), ...(shape.parts as Uint32Array[])]) {
    const bits = new Int32Array(array.buffer, array.byteOffset, array.length);
    for (const bit of bits) {
      first = Math.imul(first ^ (first >>> 15) ^ bit, 0x85ebca6b);
      second = Math.imul(second ^ (second >>> 13) ^ bit, 0xc2b2ae35);
    }
  }
  return [first, second, shape.facing, shape.materialIndices, shape.channels.map(({ kind }) => kind)].join("/");
}

/** The mesh as it is drawn now: posed, inflated, and with each thin instance in its place. */
export function readShape(mesh: AbstractMesh, scale: Triple): IShape {
  const world = mesh.computeWorldMatrix(true);
  const places = mesh.hasThinInstances ? thinMatricesOf(mesh as Mesh) : [];
  const geometry = readDrawnGeometry(mesh, places[0]?.multiply(world) ?? world);
  const verticesPerCopy = geometry.positions.length / 3;
  let channels = channelsOf(geometry);
  let parts = geometry.ranges.map(({ start, count }) => geometry.indices.subarray(start, start + count));
  if (places.length > 0) {
    // Inflation is even in the world, so it differs between instances of different scales.
    const inflated = drawnShapeVersion(mesh) !== 0;
    const copies = places.map((place) =>
      inflated ? channelsOf(readDrawnGeometry(mesh, place.multiply(world))) : channels,
    );
    channels = channels.map(({ kind, size, data: { length } }, channel) => {
      const data = new Float32Array(length * places.length);
      places.forEach((place, copy) => {
        data.set(copies[copy][channel].data, copy * length);
        move(kind, size, data.subarray(copy * length, (copy + 1) * length), place);
      });
      return { kind, size, data };
    });
    parts = parts.map((corners) =>
      new Uint32Array(corners.length * places.length).map(
        (_, at) => corners[at % corners.length] + Math.floor(at / corners.length) * verticesPerCopy,
      ),
    );
  }
  const tints = tintsOf(mesh);
  if (tints) channels = tinted(channels, tints, verticesPerCopy, copiesOf(mesh));
  const materialIndices = geometry.ranges.map((range) => range.materialIndex);
  return {
    positions: channels[0].data,
    parts,
    verticesPerCopy,
    scale,
    channels,
    materialIndices,
    facing: geometry.facing,
  };
}

function channelsOf({ positions, normals, attributes }: IMeshGeometry): IChannel[] {
  return [
    { kind: VertexBuffer.PositionKind, size: 3, data: positions },
    ...(normals ? [{ kind: VertexBuffer.NormalKind, size: 3, data: normals }] : []),
    // Where morph targets are not kept in a texture, they are attributes with numbered names.
    ...[...attributes]
      .filter(([kind]) => !/^(matrices|(position|normal|tangent|color|uv2?_)\d)/.test(kind))
      .map(([kind, attribute]) => ({ kind, ...attribute })),
  ];
}

function thinMatricesOf(mesh: Mesh): Matrix[] {
  const data = thinInstanceMatricesOf(mesh)!;
  return Array.from({ length: mesh.thinInstanceCount }, (_, index) => Matrix.FromArray(data, index * 16));
}

function move(kind: string, size: number, data: Float32Array, place: Matrix): void {
  if (!/^(position|normal|tangent)$/.test(kind)) return;
  const matrix = kind === VertexBuffer.NormalKind ? Matrix.Invert(place).transpose() : place;
  const vector = new Vector3();
  for (let at = 0; at < data.length; at += size) {
    vector.fromArray(data, at);
    if (kind === VertexBuffer.PositionKind) Vector3.TransformCoordinatesToRef(vector, matrix, vector);
    else Vector3.TransformNormalToRef(vector, matrix, vector).normalize();
    vector.toArray(data, at);
  }
}

/** The colours of an instance or of thin instances, four numbers each. */
function tintsOf(mesh: AbstractMesh): ArrayLike<number> | undefined {
  if (mesh.hasThinInstances)
    return (mesh as Mesh).getVertexBuffer(VertexBuffer.ColorInstanceKind)?.getData() as Float32Array;
  const buffers = mesh.instancedBuffers as Record<string, Color4 | undefined> | undefined;
  return (buffers?.[VertexBuffer.ColorInstanceKind] ?? buffers?.[VertexBuffer.ColorKind])?.asArray();
}

function tinted(channels: IChannel[], tints: ArrayLike<number>, verticesPerCopy: number, copies: number): IChannel[] {
  const own = channels.find(({ kind }) => kind === VertexBuffer.ColorKind);
  const data = new Float32Array(verticesPerCopy * copies * 4).map((_, at) => {
    const vertex = at >> 2;
    const color = own && at % 4 < own.size ? own.data[vertex * own.size + (at % 4)] : 1;
    return color * (tints[Math.floor(vertex / verticesPerCopy) * 4 + (at % 4)] ?? 1);
  });
  return [...channels.filter((channel) => channel !== own), { kind: VertexBuffer.ColorKind, size: 4, data }];
}
