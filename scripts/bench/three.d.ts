// three ships no types, and the benchmark needs only these.
declare module "three" {
  export class BufferAttribute {
    public constructor(array: Float32Array | Uint32Array, itemSize: number);
  }
  export class BufferGeometry {
    public setAttribute(name: string, attribute: BufferAttribute): this;
    public setIndex(indices: BufferAttribute): this;
  }
}
