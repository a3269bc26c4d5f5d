import { Ray } from "@babylonjs/core/Culling/ray.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { createNullScene } from "../../../test/harness/nullScene.js";
import { seededRandom } from "../../core/random.js";
import { setUnitsPerMeter } from "../../core/units.js";
import { RainSystem } from "../../index.js";
import { BEARING_ANGLE, FloorPlan } from "./floorPlan.js";
import { Listener } from "./listener.js";
import { Neighbourhood } from "./neighbourhood.js";
import { Surroundings } from "./surroundings.js";

function setUp(units = 1, options = {}) {
  const scene = createNullScene();
  setUnitsPerMeter(scene, units);
  const rain = new RainSystem({ quality: "low", ...options });
  rain.attach(scene);
  const addBox = (size: number[], centre: number[]) => {
    const box = CreateBox("box", { size: units }, scene);
    box.scaling.fromArray(size);
    box.position.fromArray(centre).scaleInPlace(units);
    return box;
  };
  const surroundings = new Surroundings(scene);
  /** Stays at a place, in metres, for two seconds. */
  const hear = (x: number, z: number) => {
    for (let frame = 0; frame < 125; frame++) surroundings.update(new Vector3(x, 1.7, z).scale(units), 0.016);
    return { ...surroundings, opening: surroundings.opening.clone() };
  };
  return { scene, rain, addBox, hear, surroundings };
}

describe("FloorPlan", () => {
  test("agrees with Babylon's rays among turned boxes, spheres, instances and thin instances", () => {
    const scene = createNullScene();
    scene.getEngine().getCaps().instancedArrays = true;
    const random = seededRandom(3);
    const place = () => new Vector3(30 * random() - 15, 3 * random(), 30 * random() - 15);
    const sphere = CreateSphere("sphere", { diameter: 2, segments: 6 }, scene);
    const posts = CreateBox("posts", { height: 6 }, scene);
    posts.thinInstanceEnablePicking = true;
    for (let count = 0; count < 10; count++) {
      const box = CreateBox("box", { width: 4 }, scene);
      box.rotation.set(random(), 6 * random(), random());
      if (count % 2) box.convertToUnIndexedMesh();
      for (const mesh of [box, sphere.createInstance("copy")]) mesh.position = place();
      posts.thinInstanceAdd(Matrix.Translation(...place().asArray()));
    }
    for (const mesh of scene.meshes) mesh.computeWorldMatrix(true);
    const ear = new Vector3(0.5, 1.7, -0.4);
    const plan = new FloorPlan();
    Array.from(plan.draw(scene.meshes, ear, 1));
    const truth = Array.from(plan.distances, (_, bearing) => {
      const direction = new Vector3(Math.sin(bearing * BEARING_ANGLE), 0, Math.cos(bearing * BEARING_ANGLE));
      const pick = scene.pickWithRay(new Ray(ear, direction));
      return pick.hit ? Math.min(12, pick.distance) : 12;
    });
    expect(truth.filter((distance) => distance < 12).length).toBeGreaterThan(20);
    expect([...plan.distances]).toEqual(truth.map((distance) => expect.closeTo(distance, 3)));
  });

  test("a large mesh is cut in many steps, and may be disposed between them", () => {
    const scene = createNullScene();
    const dome = CreateSphere("dome", { diameter: 10, segments: 120 }, scene);
    const plan = new FloorPlan();
    const steps = plan.draw([dome], new Vector3(0, 0.01, 0), 1);
    steps.next();
    dome.dispose();
    expect([...steps].length).toBeGreaterThanOrEqual(4);
    expect([...plan.distances]).toEqual(Array(72).fill(expect.closeTo(5, 1)));
  });
});

describe("Surroundings", () => {
  test.each([1, 100])("finds the door of a room, and not its nearest wall (%d units a metre)", (units) => {
    const { addBox, hear } = setUp(units);
    addBox([6.2, 0.2, 6.2], [0, 2.6, 0]);
    addBox([0.2, 2.5, 6], [-3, 1.25, 0]);
    for (const side of [-1, 1]) {
      addBox([6, 2.5, 0.2], [0, 1.25, 3 * side]);
      addBox([0.2, 2.5, 2.5], [3, 1.25, 1.75 * side]);
    }
    const corner = hear(-2, 2.5);
    expect(Vector3.Dot(corner.opening, new Vector3(5, 0, -2.5).normalize())).toBeGreaterThan(0.98);
    const openness = [-2, 0, 2, 2.9, 4].map((x) => hear(x, 0).openness);
    expect(openness).toEqual([...new Set(openness)].sort((first, second) => first - second));
    expect([openness[0] < 0.03, openness[3] > 0.3, openness[4]]).toEqual([true, true, 1]);
    addBox([0.1, 2.5, 1.2], [3, 1.25, 0]);
    expect(hear(0, 0).openness).toBe(0);
  });

  test("a roof drums less the higher it is, and not under another storey", () => {
    const { addBox, hear } = setUp();
    const roof = addBox([40, 0.2, 40], [0, 0, 0]);
    const drums = [2.3, 4, 8, 14].map((height) => ((roof.position.y = height), hear(0, 0).roof));
    expect([drums[0] > 0.8, drums[1] > 2 * drums[2], drums[2] > 0, drums[3]]).toEqual([true, true, true, 0]);
    addBox([40, 0.2, 40], [0, 2.3, 0]);
    expect(hear(0, 0).roof).toBe(0);
  });

  test("a lamp overhead changes little, and what is excluded nothing", () => {
    const { rain, addBox, hear } = setUp();
    const lamp = addBox([0.4, 0.2, 0.4], [0, 4, 0]);
    expect(hear(0, 0).openness).toBeGreaterThan(0.9);
    rain.shelterExclude = [lamp];
    expect(hear(0, 0).openness).toBe(1);
  });

  test("a car's roof drums, but not in a tunnel", () => {
    const { rain, addBox, hear } = setUp();
    rain.addDryVolume(addBox([2, 1.4, 4], [0, 1.4, 0]));
    expect(hear(0, 0)).toMatchObject({ inCabin: true, openness: 0, roof: 1 });
    addBox([10, 0.2, 50], [0, 5, 0]);
    expect(hear(0, 0)).toMatchObject({ inCabin: true, openness: 0, roof: 0 });
    expect(hear(20, 0)).toMatchObject({ inCabin: false, openness: 1, roof: 0 });
  });

  test("a frame casts two rays at most, in the open hardly any, and none at what is far away", () => {
    const { addBox, surroundings } = setUp();
    addBox([6, 0.2, 6], [0, 3, 0]);
    const far = jest.spyOn(addBox([1, 9, 1], [60, 3, 0]), "getRawBoundingInfo");
    const rays = jest.spyOn(Neighbourhood.prototype, "isRainedOn");
    const raysAt = (x: number) =>
      Array.from({ length: 100 }, () => {
        rays.mockClear();
        surroundings.update(new Vector3(x, 1.7, 0), 0.016);
        return rays.mock.calls.length;
      });
    expect(raysAt(20).filter(Boolean)).toEqual([1, 1, 1, 1]);
    expect(Math.max(...raysAt(0))).toBe(2);
    expect(far).not.toHaveBeenCalled();
    raysAt(55);
    expect(far).toHaveBeenCalled();
  });

  test("in a wind, a high roof shelters far downwind of itself", () => {
    const { rain, addBox, hear } = setUp(1, { wind: new Vector3(10, 0, 0) });
    addBox([6, 0.2, 6], [0, 30, 0]);
    const places = Array.from({ length: 40 }, (_, index) => 2 * index);
    const dry = places.filter((x) => rain.exposureAt(new Vector3(x, 1.7, 0)) === 0);
    expect(dry[0]).toBeGreaterThan(30);
    expect(places.filter((x) => hear(x, 0).openness < 1)).toEqual(dry);
  });
});

test.each([false, true])("the listener's right is the picture's (right-handed: %s)", (rightHanded) => {
  const scene = createNullScene();
  scene.useRightHandedSystem = rightHanded;
  const camera = scene.activeCamera;
  camera.setTarget(new Vector3(3, 1, 4));
  const listener = new Listener(scene);
  listener.follow();
  for (const point of [new Vector3(9, 2, 0), new Vector3(-9, 2, 7)]) {
    const inView = Vector3.TransformCoordinates(point, camera.getViewMatrix());
    expect(listener.sideOf(point)).toBeCloseTo(inView.normalize().x);
  }
});
