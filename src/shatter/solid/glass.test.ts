import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import { breakUp } from "../../../test/harness/chunks.js";
import { createNullScene } from "../../../test/harness/nullScene.js";
import { countOpenEdges, volumeOf, worldTriangles } from "../../../test/harness/solids.js";
import { sum } from "../../core/math.js";
import { ShatterBehavior } from "../shatterBehavior.js";

const { CreateBox, CreateCylinder, CreatePlane } = MeshBuilder;
const at = (mesh, x, y, z) => Object.assign(mesh, { position: new Vector3(x, y, z) });

beforeEach(() => void createNullScene());

describe("glass", () => {
  const areaOf = (chunk) =>
    sum(worldTriangles(chunk).map(([a, b, c]) => Math.max(0, b.subtract(a).cross(c.subtract(a)).z) / 2));

  test("a pane cracks from where it is hit at the moment of breaking: slivers there, plates far off", () => {
    const pane = at(CreateBox("pane", { width: 2, height: 1.5, depth: 0.01 }), 5, 1, 0);
    const behavior = new ShatterBehavior({ pattern: "glass", gravity: Vector3.Zero() });
    behavior.attach(pane);
    const origin = (behavior.origin = new Vector3(4.6, 1.2, -0.005));
    const shards = behavior.bake();
    expect(sum(shards.map(countOpenEdges))).toBe(0);
    expect(sum(shards.map((shard) => volumeOf(worldTriangles(shard)))) / 0.03).toBeCloseTo(1, 3);
    for (const shard of shards) expect(shard.getBoundingInfo().boundingBox.extendSize.z).toBeCloseTo(0.005, 4);
    const distances = shards.map(({ position }) => Vector3.Distance(position, origin));
    const meanOf = (values, low, high) => {
      const chosen = values.filter((_, index) => distances[index] > low && distances[index] < high);
      return sum(chosen) / chosen.length;
    };
    expect(meanOf(shards.map(areaOf), 0.7, 9) / meanOf(shards.map(areaOf), 0, 0.2)).toBeGreaterThan(20);
    const slenderness = shards.map(({ position }, index) => {
      const out = position.subtract(origin).normalize();
      const extent = (way) => {
        const along = worldTriangles(shards[index]).flatMap((corners) => corners.map((point) => point.dot(way)));
        return Math.max(...along) - Math.min(...along);
      };
      return extent(out) / extent(new Vector3(-out.y, out.x, 0));
    });
    expect(meanOf(slenderness, 0.05, 0.4)).toBeGreaterThan(2);

    behavior.progress = 0.04;
    const pushed = behavior.bake().map(({ position }) => position.z);
    expect(meanOf(pushed, 0, 0.2)).toBeGreaterThan(0.1);
    expect(meanOf(pushed, 1, 9)).toBeCloseTo(0, 4);
    behavior.rewind();
    Object.assign(behavior, { progress: 0.04 }).origin.z = 0.005;
    expect(sum(behavior.bake().map(({ position }) => position.z))).toBeLessThan(-5);
  });

  test.each([
    ["a plane", () => CreatePlane("pane", { size: 2 }), 4],
    ["a double-sided plane", () => CreatePlane("pane", { size: 2, sideOrientation: Mesh.DOUBLESIDE }), 4],
    [
      "a curved sheet",
      () => CreateCylinder("pane", { diameter: 4, arc: 0.25, cap: Mesh.NO_CAP, subdivisions: 3 }),
      2 * Math.PI,
    ],
  ])("%s becomes closed shards 6 mm thick", (_, create, area) => {
    const { volume, open, chunks } = breakUp(create(), { solid: false, pattern: "glass" });
    expect([volume / area / 0.006, open, chunks.length > 80]).toEqual([expect.closeTo(1, 2), 0, true]);
  });
});
