import { CreateBoxVertexData } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateSphereVertexData } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import fc from "fast-check";
import { cutIntoCells, cutIntoTriangles, estimateTriangles, measureWork } from "./cut.js";
import { measureShards, SHARD_FLOATS } from "./measure.js";
import { closeIntoSolids, fillVertices } from "./solids.js";

const surfaceOf = ({ positions, indices }, scale = [1, 1, 1]) => ({
  positions: Float32Array.from(positions),
  parts: [Uint32Array.from(indices)],
  verticesPerCopy: Infinity,
  scale,
});

/** Cuts a surface, and gives each triangle of the result as points, with the bones that hold them. */
function shatter(surface, cells = true, bonesPerPage = 2 ** 30) {
  const cut = cells ? cutIntoCells(surface, () => {}) : cutIntoTriangles(surface);
  const solids = closeIntoSolids(cut, cells ? 2 : 1, bonesPerPage);
  const vertices = fillVertices(solids, [{ kind: "position", size: 3, data: surface.positions }], 1);
  const pointOf = (vertex) => Vector3.FromArray(vertices, vertex * 5);
  const outer = cut.parts.flatMap(({ triangles }) => threes(triangles));
  const areas = new Array(cut.shardCount).fill(0);
  for (const corners of outer) areas[cut.shardOf[corners[0]]] += vectorArea(corners.map(pointOf)).length();
  return { cut, solids, vertices, pointOf, outer, areas };
}

const threes = (list) => Array.from({ length: list.length / 3 }, (_, at) => [...list.slice(at * 3, at * 3 + 3)]);
const vectorArea = ([a, b, c]) => Vector3.Cross(b.subtract(a), c.subtract(a)).scale(0.5);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const trianglesOf = ({ positions, parts }) =>
  threes(parts[0]).map((corners) => corners.map((vertex) => Vector3.FromArray(positions, vertex * 3)));

const coordinate = fc.integer({ min: -300, max: 300 }).map((number) => number / 100);
const soups = fc
  .array(fc.tuple(coordinate, coordinate, coordinate), { minLength: 3, maxLength: 8 })
  .chain((points) =>
    fc
      .array(fc.tuple(...[0, 1, 2].map(() => fc.nat(points.length - 1))), { minLength: 1, maxLength: 8 })
      .map((triangles) => surfaceOf({ positions: points.flat(), indices: triangles.flat() })),
  );
const seeded = { seed: 5, numRuns: 40 };

test("shards keep the surface's area and facing, and no triangle spans two of them", () => {
  fc.assert(
    fc.property(soups, fc.boolean(), (surface, cells) => {
      const { cut, outer, areas, pointOf } = shatter(surface, cells);
      const before = trianglesOf(surface).map(vectorArea);
      expect(sum(areas)).toBeCloseTo(sum(before.map((area) => area.length())), 3);
      const after = outer.map((corners) => vectorArea(corners.map(pointOf)));
      for (const axis of "xyz") expect(sum(after.map((a) => a[axis]))).toBeCloseTo(sum(before.map((a) => a[axis])), 3);
      expect(outer.filter((corners) => new Set(corners.map((vertex) => cut.shardOf[vertex])).size > 1)).toEqual([]);
    }),
    seeded,
  );
});

test("each shard of a closed surface is a closed solid, wherever its inner face is moved", () => {
  const size = fc.integer({ min: 5, max: 40 }).map((number) => number / 10);
  fc.assert(
    fc.property(size, size, size, fc.boolean(), (width, height, depth, round) => {
      const data = round
        ? CreateSphereVertexData({ diameterX: width, diameterY: height, diameterZ: depth, segments: 4 })
        : CreateBoxVertexData({ width, height, depth });
      const { cut, solids, vertices, pointOf } = shatter(surfaceOf(data));
      // A surface is closed if the volume that it encloses is the same from wherever it is measured.
      const leaks = Array.from({ length: cut.shardCount }, () => Vector3.Zero());
      const moved = (vertex) => (vertices[vertex * 5 + 3] % 2 ? pointOf(vertex).scale(0.5) : pointOf(vertex));
      for (const corners of threes(solids.indices)) {
        leaks[vertices[corners[0] * 5 + 3] >> 1].addInPlace(vectorArea(corners.map(moved)));
      }
      expect(Math.max(...leaks.map((leak) => leak.length()))).toBeLessThan(1e-4);
    }),
    { ...seeded, numRuns: 15 },
  );
});

function sheet(cells) {
  const positions = [];
  const indices = [];
  for (let at = 0; at < (cells + 1) ** 2; at++) {
    const [x, y] = [at % (cells + 1), Math.floor(at / (cells + 1))];
    positions.push((x / cells) * 20, (y / cells) * 20, 0);
    if (x < cells && y < cells) indices.push(at, at + 1, at + cells + 1, at + 1, at + cells + 2, at + cells + 1);
  }
  return surfaceOf({ positions, indices });
}

test("2 triangles and 20,000 break into the same irregular pieces, of about the size asked for", () => {
  const [coarse, fine] = [sheet(1), sheet(100)].map((surface) => {
    const { areas, outer } = shatter(surface);
    expect(estimateTriangles(measureWork(surface), 1) / outer.length).toBeGreaterThan(0.8);
    expect(estimateTriangles(measureWork(surface), 1) / outer.length).toBeLessThanOrEqual(1);
    return areas.sort((a, b) => a - b);
  });
  expect(fine).toEqual(coarse.map((area) => expect.closeTo(area, 3)));
  expect(400 / coarse.length).toBeGreaterThan(0.85);
  expect(400 / coarse.length).toBeLessThan(1.15);
  expect(coarse[Math.floor(coarse.length * 0.75)] / coarse[Math.floor(coarse.length * 0.25)]).toBeGreaterThan(2);
});

test.each([true, false])("bad triangles are left out, and the others are as without them (cells: %s)", (cells) => {
  const { positions, indices } = CreateBoxVertexData({ size: 3 });
  const clean = shatter(surfaceOf({ positions, indices }), cells);
  const spoiled = shatter(
    surfaceOf({
      positions: [...positions, NaN, 0, 0, Infinity, 1, 1],
      indices: [0, 1, 24, 25, 2, 3, 4, 4, 5, 0, 1, 99, ...indices, 7],
    }),
    cells,
  );
  expect(spoiled.vertices).toEqual(clean.vertices);
  expect(spoiled.solids.indices).toEqual(clean.solids.indices);
});

test("a long sliver with next to no area is stopped by the check", () => {
  const sliver = surfaceOf({ positions: [0, 0, 0, 1e5, 0, 0, 0, 1e-9, 0], indices: [0, 1, 2] });
  const check = (triangles) => {
    if (triangles > 100) throw new Error("too many");
  };
  expect(() => cutIntoCells(sliver, check)).toThrow("too many");
});

test("each batch reads only its own page of bones, and together they draw everything", () => {
  const { cut, solids, vertices } = shatter(surfaceOf(CreateBoxVertexData({ size: 3 })), true, 16);
  const whole = shatter(surfaceOf(CreateBoxVertexData({ size: 3 })));
  expect(solids.batches).toHaveLength(Math.ceil(cut.shardCount / 8));
  expect(sum(solids.batches.map(({ count }) => count))).toBe(whole.solids.indices.length);
  for (const { page, start, count } of solids.batches) {
    const used = [...solids.indices.subarray(start, start + count)];
    expect(used.map((vertex) => page * 16 + vertices[vertex * 5 + 3])).toEqual(
      used.map((vertex) => whole.vertices[vertex * 5 + 3]),
    );
  }
});

test("a shard is measured from its centre of area", () => {
  const { cut, vertices } = shatter(surfaceOf({ positions: [0, 0, 2, 3, 0, 2, 0, 3, 2], indices: [0, 1, 2] }), false);
  const shards = new Float32Array(SHARD_FLOATS);
  measureShards(cut, vertices, 5, [1, 2, 1], -1, shards);
  expect([...shards]).toEqual([1, 1, 2, Math.hypot(1, 4), 0, 0, -1, 0].map((number) => expect.closeTo(number, 5)));
});
