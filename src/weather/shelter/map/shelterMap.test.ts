import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { createNullScene } from "../../../../test/harness/nullScene.js";
import { weatherOf } from "../../weather.js";
import { ShelterReader } from "../shelterReader.js";
import { ShelterPass } from "./shelterPass.js";

/** 900 boxes, 4 m apart, on a wide ground. About 290 are in the map. */
function createLevel() {
  const scene = createNullScene();
  const material = new StandardMaterial("level", scene);
  Object.assign(CreateGround("ground", { width: 900, height: 900 }, scene), { material });
  const boxes = Array.from({ length: 900 }, (_, index) => {
    const position = new Vector3(4 * (index % 30) - 60, 2, 4 * Math.floor(index / 30) - 60);
    return Object.assign(CreateBox("box", {}, scene), { position, material });
  });
  const rain = { enabled: true, rate: 25, wind: new Vector3(), shelter: true, shelterExclude: null, dryVolumes: [] };
  weatherOf(scene).addRain(rain);
  const reader = Object.assign(new ShelterReader(scene, "low", rain), { active: true });
  let drawn = [];
  jest
    .spyOn(ShelterPass.prototype, "draw")
    .mockImplementation((_into, _grid, { meshes }) => drawn.push(...meshes) >= 0);
  /** The meshes that the next frame draws into the map. */
  const frame = () => ((drawn = []), scene.render(), drawn);
  const slope = () => (reader.prepare(scene.activeCamera, Vector3.Zero()), reader.frame.get("shear"));
  const all = frame().length;
  expect(all).toBeGreaterThan(250);
  expect(all).toBeLessThan(330);
  return { scene, boxes, rain, frame, slope, all };
}

test("two movers far apart cost only the tiles that they cover", () => {
  const { boxes, frame } = createLevel();
  const movers = [boxes[9 * 30 + 9], boxes[21 * 30 + 21]];
  for (const mover of movers) mover.position.x += 0.3;
  const drawn = frame();
  expect(movers.map((mover) => drawn.includes(mover))).toEqual([true, true]);
  expect(drawn.length).toBeLessThan(12);
  expect(frame()).toHaveLength(0);
});

test("a ground that moves has only what is in the map drawn again", () => {
  const { scene, frame, all } = createLevel();
  scene.getMeshByName("ground").position.y -= 0.1;
  expect(frame()).toHaveLength(all);
});

test("a fast camera has only the strips drawn that come into the map", () => {
  const { scene, frame, all } = createLevel();
  const counts = Array.from({ length: 40 }, () => ((scene.activeCamera.position.x += 0.33), frame().length));
  expect(Math.max(...counts)).toBeGreaterThan(0);
  expect(Math.max(...counts)).toBeLessThan(all / 6);
});

test("vertices and thin instances that change far off draw nothing, until they come near", () => {
  const { scene, frame } = createLevel();
  const cloth = CreateGround("cloth", { updatable: true }, scene);
  cloth.position.x = 200;
  const crowd = CreateBox("crowd", {}, scene);
  crowd.thinInstanceSetBuffer("matrix", new Float32Array(Matrix.Translation(300, 0, 0).m), 16, false);
  const shift = (by) => {
    cloth.updateVerticesData(
      "position",
      cloth.getVerticesData("position").map((value, at) => value + (at % 3 ? 0 : by)),
    );
    crowd.thinInstanceSetMatrixAt(0, Matrix.Translation(200 + by, 0, 0));
    return frame().map(({ name }) => name);
  };
  expect(shift(1)).toEqual([]);
  expect(shift(-200)).toEqual(expect.arrayContaining(["cloth", "crowd"]));
});

test("a slight turn of the wind waits until the wind is steady, and a wide one is drawn in parts", () => {
  const { rain, frame, slope, all } = createLevel();
  const run = (frames, windAt) =>
    Math.max(...Array.from({ length: frames }, (_, at) => ((rain.wind.x = windAt(at)), frame().length)));
  expect(run(40, (at) => 0.06 * Math.sin(at))).toBe(0);
  expect(run(45, () => 0.06)).toBeLessThan(all / 6);
  const slight = slope();
  expect(slight).toBeGreaterThan(0);
  expect(run(20, (at) => 4 + Math.sin(at))).toBeLessThan(all / 6);
  expect(slope()).toBeGreaterThan(30 * slight);
});
