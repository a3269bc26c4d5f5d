import { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Material } from "@babylonjs/core/Materials/material.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { readGeometry } from "./meshGeometry.js";

test.each([
  ["list", Material.TriangleFillMode, [0, 1, 2]],
  ["strip", Material.TriangleStripDrawMode, [0, 1, 2, 3, 2, 1, 2, 3, 4]],
  ["fan", Material.TriangleFanDrawMode, [0, 1, 2, 0, 2, 3, 0, 3, 4]],
  ["set of lines", Material.LineListDrawMode, []],
])("a %s without indices is read as a list of triangles", (_name, fillMode, expected) => {
  const mesh = new Mesh("mesh", createNullScene());
  mesh.setVerticesData("position", new Float32Array(15));
  Object.assign(mesh, { isUnIndexed: true, overrideRenderingFillMode: fillMode });
  expect([...readGeometry(mesh).indices]).toEqual(expected);
});

test("quantized, interleaved attributes are read as floats", () => {
  const scene = createNullScene();
  const mesh = new Mesh("mesh", scene);
  const bytes = new Int8Array([1, 2, 3, 0, 127, 0, 0, 0, 4, 5, 6, 0, 0, -127, 0, 0]);
  const buffer = new Buffer(scene.getEngine(), bytes, false, 8, false, false, true);
  const geometry = new Geometry("geometry", scene);
  for (const [kind, offset] of [
    ["position", 0],
    ["normal", 4],
  ] as const) {
    const options = { stride: 8, offset, size: 3, type: VertexBuffer.BYTE, normalized: offset > 0, useBytes: true };
    geometry.setVerticesBuffer(new VertexBuffer(scene.getEngine(), buffer, kind, options), 2);
  }
  geometry.applyToMesh(mesh);
  const { positions, normals } = readGeometry(mesh);
  expect([[...positions], [...normals!]]).toEqual([
    [1, 2, 3, 4, 5, 6],
    [1, 0, 0, 0, -1, 0],
  ]);
});

test.each([false, true])("facing tells the outside of a built box (right-handed: %s)", (useRightHandedSystem) => {
  const scene = Object.assign(createNullScene(), { useRightHandedSystem });
  const { positions, indices, facing } = readGeometry(CreateBox("box", {}, scene));
  const [a, b, c] = [0, 1, 2].map((corner) => Vector3.FromArray(positions, indices[corner] * 3));
  expect(b.subtract(a).cross(c.subtract(a)).dot(a) * facing).toBeGreaterThan(0);
});
