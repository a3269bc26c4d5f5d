import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { clamp } from "../../core/math.js";
import type { IShape } from "../cutting/shape.js";
import type { IShards } from "../cutting/shards.js";
import { interleave, strideOf, type IChannel } from "../cutting/solids.js";

/** A list that grows much faster than an array does, and is ready for the GPU. */
class IndexList {
  public length = 0;
  private items = new Uint32Array(1024);

  public add(index: number): void {
    if (this.length === this.items.length) {
      const grown = new Uint32Array(this.length * 4);
      grown.set(this.items);
      this.items = grown;
    }
    this.items[this.length++] = index;
  }

  public view(): Uint32Array {
    return this.items.subarray(0, this.length);
  }
}

/** The vertices and triangles of the chunks, or the parts of chunks, that one mesh draws. */
export class ChunkMesh {
  public readonly channels: readonly IChannel[];
  /** The chunks' numbers in the whole model. */
  public readonly numbers: number[] = [];

  private readonly stride: number;
  private readonly source: Float32Array;
  private readonly offsets: Record<string, number | undefined> = {};
  private readonly inverse: Matrix;
  private readonly transpose: Matrix;
  private readonly runs = [] as (IndexList | undefined)[];
  private readonly across = new Vector3();
  private readonly up = new Vector3();
  private readonly ownNormal = new Vector3();
  private readonly ownTangent = new Vector3();
  private readonly pointOf = new IndexList();
  private vertices: Float32Array;
  private count = 0;
  private readonly toLocal: Float64Array;

  /** `matrix` takes the mesh's space to that of `points`, in which `units` make a metre. */
  public constructor(
    private readonly shape: IShape,
    private readonly points: number[],
    matrix: Matrix,
    private readonly reversed: boolean,
    private readonly units: number,
    private readonly bonesPerPage: number,
  ) {
    const uv = { kind: "uv", size: 2, data: new Float32Array() };
    if (!shape.channels.some(({ kind }) => kind === "uv")) uv.data = new Float32Array((shape.positions.length / 3) * 2);
    this.channels = uv.data.length > 0 ? [...shape.channels, uv] : shape.channels;
    this.stride = strideOf(this.channels);
    this.source = interleave(this.channels, this.stride - 2);
    this.channels.reduce((offset, { kind, size }) => (this.offsets[kind] = offset) + size, 0);
    this.inverse = Matrix.Invert(matrix);
    this.toLocal = Float64Array.from(this.inverse.m);
    this.transpose = Matrix.Transpose(matrix);
    this.vertices = new Float32Array(Math.ceil(1024 + shape.positions.length / 2) * this.stride);
  }

  /** What is added from now on belongs to this chunk. */
  public enter(number: number): void {
    if (this.numbers[this.numbers.length - 1] !== number) this.numbers.push(number);
  }

  /** A copy of one of the mesh's vertices, at a point. */
  public addCopy(point: number, vertex: number): number {
    const at = this.addVertex(point);
    const { vertices, source } = this;
    const size = this.stride - 2;
    for (let index = 3; index < size; index++) vertices[at + index] = source[vertex * size + index];
    return this.count - 1;
  }

  /** A vertex at a point in, or behind, the triangle of the vertices a, b, c, which lie at the points `corners`. */
  public addBlend(point: number, a: number, b: number, c: number, corners: Int32Array, back: boolean): number {
    const at = this.addVertex(point);
    const { vertices, source, points } = this;
    let bb = 0;
    let bc = 0;
    let cc = 0;
    let pb = 0;
    let pc = 0;
    for (let axis = 0; axis < 3; axis++) {
      const start = points[corners[0] * 3 + axis];
      const toB = points[corners[1] * 3 + axis] - start;
      const toC = points[corners[2] * 3 + axis] - start;
      const toPoint = points[point * 3 + axis] - start;
      bb += toB * toB;
      bc += toB * toC;
      cc += toC * toC;
      pb += toPoint * toB;
      pc += toPoint * toC;
    }
    const whole = bb * cc - bc * bc || 1;
    const u = clamp((cc * pb - bc * pc) / whole, 0, 1);
    const v = clamp((bb * pc - bc * pb) / whole, 0, 1 - u);
    const size = this.stride - 2;
    for (let index = 3; index < size; index++) {
      vertices[at + index] =
        source[a * size + index] * (1 - u - v) + source[b * size + index] * u + source[c * size + index] * v;
    }
    if (back && this.offsets.normal) for (let index = at + 3; index < at + 6; index++) vertices[index] *= -1;
    return this.count - 1;
  }

  /** A flat, white face whose UVs are metres in its plane. */
  public addBrokenFace(part: number, polygon: readonly number[], normal: Vector3): void {
    const { across, up, ownNormal, ownTangent, points, units } = this;
    const { normal: normalAt, tangent: tangentAt, color: colorAt } = this.offsets;
    const uvAt = this.offsets.uv!;
    if (normal.lengthSquared() === 0) normal.y = 1;
    normal.normalize();
    Vector3.CrossToRef(normal, Math.abs(normal.y) < 0.9 ? Vector3.UpReadOnly : Vector3.RightReadOnly, across);
    Vector3.CrossToRef(across.normalize(), normal, up);
    Vector3.TransformNormalToRef(normal, this.transpose, ownNormal).normalize();
    if (tangentAt) Vector3.TransformNormalToRef(across, this.inverse, ownTangent).normalize();
    const colorSize = colorAt ? this.channels.find(({ kind }) => kind === "color")!.size : 0;
    const ring = [];
    for (const point of polygon) {
      ring.push(this.count);
      const at = this.addVertex(point);
      const { vertices } = this;
      const x = points[point * 3] / units;
      const y = points[point * 3 + 1] / units;
      const z = points[point * 3 + 2] / units;
      vertices[at + uvAt] = x * across.x + y * across.y + z * across.z;
      vertices[at + uvAt + 1] = x * up.x + y * up.y + z * up.z;
      if (normalAt) ownNormal.toArray(vertices, at + normalAt);
      if (colorAt) vertices.fill(1, at + colorAt, at + colorAt + colorSize);
      if (!tangentAt) continue;
      ownTangent.toArray(vertices, at + tangentAt);
      vertices[at + tangentAt + 3] = -Math.sign(this.inverse.determinant());
    }
    this.addPolygon(part, true, ring, ring.length);
  }

  public addPolygon(part: number, interior: boolean, ring: readonly number[], length: number): void {
    const page = Math.floor((this.numbers.length - 1) / this.bonesPerPage);
    const key = (page * this.shape.parts.length + part) * 2 + (interior ? 0 : 1);
    const run = (this.runs[key] ??= new IndexList());
    for (let at = 2; at < length; at++) {
      run.add(ring[0]);
      run.add(ring[this.reversed ? at : at - 1]);
      run.add(ring[this.reversed ? at - 1 : at]);
    }
  }

  public finish(): Pick<IShards, "vertices" | "indices" | "batches" | "pointOf"> {
    const indices = new Uint32Array(this.runs.reduce((sum, run) => sum + run!.length, 0));
    const parts = this.shape.parts.length;
    let end = 0;
    const batches = this.runs.flatMap((run, key) => {
      const count = run!.length;
      indices.set(run!.view(), end);
      const [part, page] = [(key >> 1) % parts, Math.floor((key >> 1) / parts)];
      return { part, page, interior: key % 2 === 0, start: (end += count) - count, count };
    });
    return {
      vertices: this.vertices.slice(0, this.count * this.stride),
      indices,
      batches,
      pointOf: this.pointOf.view().slice(),
    };
  }

  /** Writes a vertex's position and bone, and gives where it starts. */
  private addVertex(point: number): number {
    const { stride, points } = this;
    const at = this.count++ * stride;
    if (at === this.vertices.length) {
      const grown = new Float32Array(at * 2);
      grown.set(this.vertices);
      this.vertices = grown;
    }
    this.pointOf.add(point);
    const { vertices, toLocal: m } = this;
    for (let axis = 0; axis < 3; axis++) {
      vertices[at + axis] =
        points[point * 3] * m[axis] +
        points[point * 3 + 1] * m[4 + axis] +
        points[point * 3 + 2] * m[8 + axis] +
        m[12 + axis];
    }
    vertices[at + stride - 2] = (this.numbers.length - 1) % this.bonesPerPage;
    vertices[at + stride - 1] = 1;
    return at;
  }
}
