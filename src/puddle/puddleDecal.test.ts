import "@babylonjs/core/Materials/standardMaterial.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { createNullScene, takeMessages } from "../../test/harness/nullScene.js";
import { setUnitsPerMeter } from "../core/units.js";
import { weatherOf } from "../weather/weather.js";
import { PuddleDecal, scatterPuddles, setMaxPuddleMirrors } from "../index.js";

const v = (x: number, y: number, z: number) => new Vector3(x, y, z);

function setUp(options = {}) {
  const scene = createNullScene();
  const ground = CreateGround("ground", { width: 20, height: 20 }, scene);
  const puddle = new PuddleDecal(options);
  ground.addBehavior(puddle);
  return { scene, ground, puddle };
}

function addRain(scene: Scene, rate: number) {
  const rain = { enabled: true, rate, wind: v(0, 0, 0), time: 0, seed: 1, shelter: true, shelterExclude: null };
  const source = { ...rain, quality: "low" as const };
  weatherOf(scene).addRain(source);
  return source;
}

/** Renders that many seconds of a puddle whose `timeScale` is 62.5. */
const wait = (scene: Scene, seconds: number) => Array.from({ length: seconds }, () => scene.render());

describe("PuddleDecal", () => {
  test("it is deepest at its centre and stays within its size, for any seed, without a frame", () => {
    const { puddle } = setUp({ position: v(2, 0, 1), size: new Vector2(4, 1) });
    const outlines = new Set<number>();
    for (puddle.seed = 0; puddle.seed < 10; puddle.seed++) {
      expect(puddle.depthAt(v(2, 7, 1))).toBeGreaterThan(0.85);
      expect(puddle.depthAt(v(4.01, 0, 1)) + puddle.depthAt(v(2, 0, 1.51))).toBe(0);
      outlines.add(puddle.depthAt(v(2.8, 0, 1)));
    }
    expect(outlines.size).toBeGreaterThan(8);
    puddle.angle = Math.PI / 2;
    expect([puddle.depthAt(v(2.6, 0, 1)), puddle.depthAt(v(2, 0, 1.6)) > 0]).toEqual([0, true]);
  });

  test("its position defaults to the host's origin, moves with the host, and can be edited in place", () => {
    const { scene, ground, puddle } = setUp();
    ground.position.x = 5;
    expect([puddle.depthAt(v(5, 0, 0)) > 0.8, puddle.position.x]).toEqual([true, 5]);
    puddle.position.z = 3;
    scene.render();
    expect([puddle.depthAt(v(5, 0, 3)) > 0.8, puddle.depthAt(v(5, 0, 0))]).toEqual([true, 0]);
    ground.setEnabled(false);
    expect(puddle.depthAt(v(5, 0, 3))).toBe(0);
  });

  test("its size is in metres, whatever the scene's units", () => {
    const { scene, ground, puddle } = setUp();
    const depth = puddle.depthAt(v(0.5, 0, 0));
    setUnitsPerMeter(scene, 4);
    expect([depth > 0, puddle.depthAt(v(2, 0, 0))]).toEqual([true, expect.closeTo(depth)]);
    expect(scatterPuddles(ground, 1, { minSize: 2, maxSize: 2 })[0].size.x).toBe(2);
  });

  test("it ends at its host's edge, and lies on the storey that it was put on", () => {
    const scene = createNullScene();
    const slabs = [0, 0.6].map((y) =>
      Object.assign(CreateBox("slab", { size: 2, height: 0.1 }, scene), { position: v(0, y, 0) }),
    );
    const puddle = new PuddleDecal({ position: v(0.9, 0.05, 0), size: 3 });
    puddle.attach(Mesh.MergeMeshes(slabs)!);
    expect([puddle.depthAt(v(0.99, 0, 0)) > 0.8, puddle.depthAt(v(1.01, 0, 0))]).toEqual([true, 0]);
    const { minimumWorld, maximumWorld } = scene.getMeshByName("puddle")!.getBoundingInfo().boundingBox;
    expect(minimumWorld.y).toBeCloseTo(0.05);
    expect(maximumWorld.y).toBeCloseTo(0.05);
  });

  test.each([
    ["beside", v(30, 0, 0)],
    ["far above", v(0, 9, 0)],
  ])("one that is %s its host says so once, and draws nothing until it is moved", async (_where, position) => {
    const { scene, puddle } = setUp({ position });
    wait(scene, 2);
    await puddle.whenReadyAsync();
    expect(takeMessages()).toEqual([expect.stringMatching(/PuddleDecal: it misses "ground"/)]);
    expect(puddle.depthAt(position)).toBe(0);
    puddle.position = v(1, 0, 1);
    expect(puddle.depthAt(v(1, 0, 1))).toBeGreaterThan(0.8);
  });

  test("a host without geometry and a mask that fails each give a clear result", async () => {
    const { scene, puddle } = setUp();
    new PuddleDecal().attach(new Mesh("empty", scene));
    const mask = RawTexture.CreateRGBATexture(new Uint8Array(4), 1, 1, scene);
    Object.defineProperty(Object.assign(mask, { name: "lost.png" }), "loadingError", { value: true });
    puddle.mask = mask;
    await expect(puddle.whenReadyAsync()).rejects.toThrow(/mask "lost.png" cannot be used/);
    expect(takeMessages()).toEqual([
      expect.stringMatching(/"empty" has no geometry/),
      expect.stringMatching(/lost.png/),
    ]);
    puddle.mask = null;
    await puddle.whenReadyAsync();
  });

  test("it fills faster in heavier rain and not under a roof, then dries, the damp patch last", () => {
    const { scene, ground, puddle } = setUp({ level: 0, followRain: true, timeScale: 62.5 });
    const covered = new PuddleDecal({ level: 0, followRain: true, timeScale: 62.5, position: v(6, 0, 0) });
    ground.addBehavior(covered);
    CreateBox("roof", { size: 3, height: 0.1 }, scene).position.set(6, 3, 0);
    scene.render();
    const rain = addRain(scene, 10);
    const drawn = () => scene.meshes.find(({ material }) => material === puddle.material)!.isVisible;
    wait(scene, 6);
    expect([puddle.level, covered.level]).toEqual([expect.closeTo(6 / 30), 0]);
    rain.rate = 40;
    wait(scene, 6);
    expect(puddle.level).toBeCloseTo(18 / 30);
    wait(scene, 9);
    rain.rate = 0;
    wait(scene, 30);
    expect(puddle.level).toBeCloseTo(0.5);
    wait(scene, 40);
    expect([puddle.level, puddle.depthAt(v(0, 0, 0)), drawn()]).toEqual([0, 0, true]);
    wait(scene, 21);
    expect(drawn()).toBe(false);
    puddle.level = 1;
    puddle.level = 0;
    scene.render();
    expect(drawn()).toBe(false);
  });

  test("setting time gives the level that the weather would have left, and a sheet adds nothing to the extents", () => {
    const scene = createNullScene();
    const puddle = new PuddleDecal({ level: 0, followRain: true, time: 15, timeScale: 0, position: v(100, 0, 0) });
    puddle.attach(scene);
    addRain(scene, 10);
    scene.render();
    expect(puddle.level).toBeCloseTo(0.5);
    puddle.time = 3;
    scene.render();
    expect([puddle.level, scene.getWorldExtends().max.x < 50]).toEqual([expect.closeTo(0.1), true]);
    expect(scene.getMeshByName("puddle")!.getAbsolutePosition().x).toBe(100);
  });

  test("its methods refuse bad arguments, and do nothing before it is attached", () => {
    const puddle = new PuddleDecal();
    expect(() => puddle.splash(v(NaN, 0, 0))).toThrow(RangeError);
    expect(() => puddle.splash(v(0, 0, 0), Infinity)).toThrow(/strength/);
    expect(() => puddle.depthAt(undefined as never)).toThrow(TypeError);
    expect(() => setMaxPuddleMirrors(createNullScene(), -1)).toThrow(RangeError);
    puddle.splash(v(0, 0, 0));
    expect([puddle.depthAt(v(0, 0, 0)), puddle.material]).toEqual([0, null]);
  });
});

describe("scatterPuddles", () => {
  test("it picks level, low ground, keeps puddles apart and repeats for a seed", () => {
    const scene = createNullScene();
    const ground = CreateGround("ground", { width: 40, height: 40, subdivisions: 20, updatable: true }, scene);
    // A plain, a steep bank from x = 0 to 4, and a plateau.
    ground.updateMeshPositions((all) =>
      all.forEach((x, at) => at % 3 || (all[at + 1] = Math.max(0, Math.min(x, 4) / 2))),
    );
    const [first, again, other] = [1, 1, 2].map((seed) => scatterPuddles(ground, 6, { seed, level: 0.5 }));
    const places = (puddles: PuddleDecal[]) => puddles.map(({ position }) => position.asArray());
    expect(places(again)).toEqual(places(first));
    expect(places(other)).not.toEqual(places(first));
    expect(new Set(first.map(({ size }) => size.x)).size).toBe(6);
    for (const puddle of first) {
      expect([puddle.position.x < 0, puddle.position.y, puddle.level, puddle.attachedNode]).toEqual([
        true,
        0,
        0.5,
        ground,
      ]);
      expect(first.filter((rival) => rival.depthAt(puddle.position) > 0)).toHaveLength(1);
    }
  });

  test("it says when there is no room, and refuses bad input", () => {
    const ground = CreateGround("tile", { width: 2, height: 2 }, createNullScene());
    expect(scatterPuddles(ground, 9).length).toBeLessThan(5);
    expect(takeMessages()).toEqual([expect.stringMatching(/"tile" has level room for \d of 9/)]);
    expect(() => scatterPuddles(ground, 1.5)).toThrow(/count/);
    expect(() => scatterPuddles(ground, 1, { minSize: 2, maxSize: 1 })).toThrow(/maxSize/);
    expect(() => scatterPuddles(ground, 1, { size: 1 } as never)).toThrow(/unknown option size/);
  });
});
