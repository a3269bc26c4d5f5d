/** The text of a .gltf of green triangles, with its buffer at `uri` or else inside the file. */
function gltfOf(corners: number[][], uri?: string): string {
  const data = Buffer.from(new Float32Array(corners.flat()).buffer);
  const [min, max] = [Math.min, Math.max].map((pick) =>
    [0, 1, 2].map((axis) => pick(...corners.map((at) => at[axis]))),
  );
  return JSON.stringify({
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ doubleSided: true, pbrMetallicRoughness: { baseColorFactor: [0, 1, 0, 1], metallicFactor: 0 } }],
    accessors: [{ bufferView: 0, componentType: 5126, count: corners.length, type: "VEC3", min, max }],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [
      { byteLength: data.length, uri: uri ?? `data:application/octet-stream;base64,${data.toString("base64")}` },
    ],
  });
}

export function tetrahedron(uri?: string): string {
  const corner = (index: number) => [1, 2, 3].map((axis) => Number(index === axis));
  return gltfOf([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3].map(corner), uri);
}

/** A square yard whose floor is at y = 2. A kerb of 0.2 m begins 5 m from its middle, and a wall at 6 m. */
export function walledYard(): string {
  const profile = [
    [0, 2],
    [5, 2],
    [5, 2.2],
    [6, 2.2],
    [6, 5],
  ];
  const at = (ring: number, corner: number) => {
    const [half, y] = profile[ring];
    return [half * [1, -1, -1, 1][corner % 4], y, half * [1, 1, -1, -1][corner % 4]];
  };
  const quads = [0, 1, 2, 3].flatMap((ring) => [0, 1, 2, 3].map((side) => [ring, side]));
  return gltfOf(
    quads.flatMap(([ring, side]) => [0, 3, 2, 0, 1, 3].map((bits) => at(ring + (bits >> 1), side + (bits & 1)))),
  );
}
