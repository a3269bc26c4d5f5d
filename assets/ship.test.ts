import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { validateBytes } from "gltf-validator";

const bytes = readFileSync("assets/ship.glb");
const jsonEnd = 20 + bytes.readUInt32LE(12);
const gltf = JSON.parse(bytes.toString("utf8", 20, jsonEnd));
const drawn = gltf.nodes.flatMap((node) => gltf.meshes[node.mesh]?.primitives ?? []);

function locate(accessor) {
  const { bufferView, byteOffset = 0, ...rest } = gltf.accessors[accessor];
  const view = gltf.bufferViews[bufferView];
  return { ...rest, start: jsonEnd + 8 + view.byteOffset + byteOffset, stride: view.byteStride };
}

/** The attribute at each corner of each triangle, as hexadecimal text. */
function corners(primitive, semantic) {
  const [indices, values] = [locate(primitive.indices), locate(primitive.attributes[semantic])];
  return Array.from({ length: indices.count }, (_, corner) => {
    const start = values.start + bytes.readUInt16LE(indices.start + 2 * corner) * values.stride;
    return bytes.toString("hex", start, start + (values.type === "VEC2" ? 8 : 12));
  });
}

/** How many places of a mesh's paint have several values of `varying` for one of `constant`. */
function countSplits(meshName, varying, constant) {
  const [paint] = gltf.meshes.find(({ name }) => name === meshName).primitives;
  const [places, varied, kept] = ["POSITION", varying, constant].map((semantic) => corners(paint, semantic));
  const keys = places.map((place, corner) => place + kept[corner]);
  return new Set(keys.map((key, corner) => key + varied[corner])).size - new Set(keys).size;
}

test("the committed ship is what the script builds", () => {
  expect(() => execFileSync(process.execPath, ["--import", "tsx", "assets/buildShip.ts", "--check"])).not.toThrow();
});

test("the validator has nothing to say", async () => {
  expect((await validateBytes(new Uint8Array(bytes))).issues.messages).toEqual([]);
});

test("it is about 6 m long, with 2,000 to 5,000 triangles in at most 120 KB", () => {
  const boxes = drawn.map(({ attributes }) => gltf.accessors[attributes.POSITION]);
  const triangles = drawn.reduce((sum, { indices }) => sum + gltf.accessors[indices].count / 3, 0);
  expect(Math.max(...boxes.map(({ max }) => max[2])) - Math.min(...boxes.map(({ min }) => min[2]))).toBeCloseTo(6, 1);
  expect(triangles).toBeGreaterThanOrEqual(2000);
  expect(triangles).toBeLessThanOrEqual(5000);
  expect(bytes.length).toBeLessThanOrEqual(120_000);
});

test("it has UV seams, hard edges, a texture, glass, a glow and a mirrored node", () => {
  expect(countSplits("fuselage", "TEXCOORD_0", "NORMAL")).toBeGreaterThan(20);
  expect(countSplits("wing", "NORMAL", "TEXCOORD_0")).toBeGreaterThan(20);
  expect(gltf.materials.filter((material) => material.pbrMetallicRoughness.baseColorTexture)).toHaveLength(1);
  expect(gltf.materials.filter((material) => material.alphaMode === "BLEND")).toHaveLength(1);
  expect(gltf.materials.filter((material) => material.emissiveFactor?.[2] > 0.5)).toHaveLength(1);
  expect(gltf.nodes.filter((node) => node.scale?.[0] < 0)).toHaveLength(1);
});

test("every primitive is closed: each edge is walked once in each direction", () => {
  for (const primitive of drawn) {
    const places = corners(primitive, "POSITION");
    const edges = places.map((place, i) => [place, places[i - (i % 3) + ((i + 1) % 3)]]);
    expect(edges.map(([a, b]) => a + b).sort()).toEqual(edges.map(([a, b]) => b + a).sort());
  }
});
