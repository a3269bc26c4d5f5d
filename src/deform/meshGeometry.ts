import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { sourceOf } from "../engine/meshes/sourceMesh.js";
import { fillModeOf, triangleCountOf } from "./modelMeshes.js";

export interface IVertexAttribute {
  readonly data: Float32Array;
  /** Numbers a vertex. */
  readonly size: number;
}

/** The part of the index list that one submesh draws. */
export interface IIndexRange {
  readonly materialIndex: number;
  readonly start: number;
  readonly count: number;
}

/** A mesh as plain arrays. They may be the mesh's own, so they are never written to. */
export interface IMeshGeometry {
  readonly positions: Float32Array;
  readonly normals: Float32Array | null;
  /** The other attributes that have a value for each vertex, by kind. */
  readonly attributes: ReadonlyMap<string, IVertexAttribute>;
  /** A list of triangles, whatever the mesh's topology. */
  readonly indices: Uint32Array;
  /** One for each submesh, in order. */
  readonly ranges: readonly IIndexRange[];
  /** The front of triangle a, b, c faces along `facing` × (b − a) × (c − a). */
  readonly facing: 1 | -1;
}

/** Where morph targets cannot be in a texture, Babylon keeps the active ones among the attributes. */
const MORPH_TARGET_KIND = /^(position|normal|tangent|color|uv2?_)\d/;

function readAttribute(buffer: VertexBuffer, vertexCount: number): IVertexAttribute {
  const size = buffer.getSize();
  const length = vertexCount * size;
  const floats = buffer.getFloatData(vertexCount) ?? [];
  if (floats instanceof Float32Array && floats.length === length) return { data: floats, size };
  const data = new Float32Array(length);
  data.set(floats.length > length ? floats.slice(0, length) : floats);
  return { data, size };
}

function asTriples(attribute: IVertexAttribute): Float32Array {
  const { data, size } = attribute;
  if (size === 3) return data;
  return new Float32Array((data.length / size) * 3).map((_, index) =>
    index % 3 < size ? data[Math.floor(index / 3) * size + (index % 3)] : 0,
  );
}

function readTriangles(mesh: Mesh): Pick<IMeshGeometry, "indices" | "ranges"> {
  const subMeshes = mesh.subMeshes ?? [];
  const source = mesh.isUnIndexed ? null : mesh.getIndices();
  const lastVertex = mesh.getTotalVertices() - 1;
  const indices = new Uint32Array(subMeshes.reduce((sum, subMesh) => sum + 3 * triangleCountOf(subMesh), 0));
  let written = 0;
  const ranges = subMeshes.map((subMesh) => {
    const range = { materialIndex: subMesh.materialIndex, start: written, count: 3 * triangleCountOf(subMesh) };
    const first = source ? subMesh.indexStart : subMesh.verticesStart;
    const fillMode = fillModeOf(subMesh);
    for (let index = 0; index < range.count; index++) {
      const triangle = Math.floor(index / 3);
      const corner = index % 3;
      let at = index;
      if (fillMode === Constants.MATERIAL_TriangleFanDrawMode) at = corner === 0 ? 0 : triangle + corner;
      // Every other triangle of a strip runs the other way round.
      if (fillMode === Constants.MATERIAL_TriangleStripDrawMode) at = triangle + (triangle % 2 ? 2 - corner : corner);
      indices[written++] = Math.min(source ? source[first + at] : first + at, lastVertex);
    }
    return range;
  });
  return { indices, ranges };
}

/** Reads a mesh at rest, however it is stored: quantized, interleaved, without indices or normals, in strips or fans. */
export function readGeometry(mesh: AbstractMesh): IMeshGeometry {
  const source = sourceOf(mesh);
  const attributes = new Map<string, IVertexAttribute>();
  for (const [kind, buffer] of Object.entries(source.geometry?.getVertexBuffers() ?? {})) {
    if (!buffer || buffer.getIsInstanced() || MORPH_TARGET_KIND.test(kind)) continue;
    attributes.set(kind, readAttribute(buffer, source.getTotalVertices()));
  }
  const [positions, normals] = [VertexBuffer.PositionKind, VertexBuffer.NormalKind].map((kind) => {
    const attribute = attributes.get(kind);
    attributes.delete(kind);
    return attribute ? asTriples(attribute) : null;
  });
  const orientation = source.material?.sideOrientation ?? source.sideOrientation;
  const clockwise = orientation === Constants.MATERIAL_ClockWiseSideOrientation;
  const facing = clockwise === source.getScene().useRightHandedSystem ? -1 : 1;
  return { positions: positions ?? new Float32Array(), normals, attributes, ...readTriangles(source), facing };
}
