import { Matrix, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { createNullScene } from "../../../test/harness/nullScene.js";
import { isInDryVolume, packDryVolumes } from "./dryVolumes.js";

test("shaders get the four live volumes nearest to the eye, and the CPU knows all", () => {
  const scene = createNullScene();
  const places = [60, 10, 50, 20, 30, 40];
  const volumes = places.map((x) => CreateBox("cabin", { size: 2 }, scene).setAbsolutePosition(new Vector3(x, 0, 0)));
  volumes[3].dispose();
  expect(places.filter((x) => isInDryVolume(volumes, new Vector3(x + 0.9, 0, 0)))).toEqual([60, 10, 50, 30, 40]);

  const axes = [new Matrix(), new Matrix(), new Matrix()];
  const origin = new Vector3(5, 0, 0);
  packDryVolumes(volumes, Vector3.Zero(), origin, axes);
  const inside = (x: number) => {
    const along = axes.map((axis) => Vector4.TransformCoordinates(new Vector3(x - 5, 0, 0), axis).asArray());
    return [0, 1, 2, 3].some((slot) => along.every((coordinates) => Math.abs(coordinates[slot]) <= 1));
  };
  expect([0, ...places].filter(inside)).toEqual([10, 50, 30, 40]);
});
