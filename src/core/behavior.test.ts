import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import "@babylonjs/core/Animations/animatable.js";
import { Animation } from "@babylonjs/core/Animations/animation.js";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Scene } from "@babylonjs/core/scene.js";
import { createNullScene, takeMessages } from "../../test/harness/nullScene.js";
import { showSliders } from "./inspector.js";
import {
  byQuality,
  colorOption,
  fixed,
  integerOption,
  numberOption,
  qualityOption,
  vector3Option,
} from "./optionRules.js";
import { TimedBehavior } from "./timedBehavior.js";
import { sceneOfTarget } from "./targets.js";

class Probe extends TimedBehavior<Scene | TransformNode> {
  resources = 0;
  ready = true;
  changes = [];
  seen = [];

  constructor(options?) {
    const rules = {
      rate: numberOption(10, 0, 500),
      wind: vector3Option(Vector3.Zero()),
      color: colorOption(Color3.Gray()),
      count: fixed(byQuality(integerOption(0, 1, 100), { low: 1, medium: 2, high: 3 })),
      quality: qualityOption(),
    };
    super("Probe", { Scene, TransformNode }, rules, options);
  }

  onAttach(target, _scene, cleanup) {
    this.resources++;
    cleanup.add(() => this.resources--);
    if (target.name === "unservable") throw new Error("no");
  }

  onOptionChanged(name) {
    this.changes.push(name);
  }

  onUpdate() {
    this.seen.push([this.time, this.rate]);
  }

  isReady() {
    return this.ready;
  }
}

describe("options", () => {
  test("defaults follow the quality, and undefined means the default", () => {
    const probe = new Probe({ quality: "high", rate: undefined });
    expect([probe.count, probe.rate, probe.enabled, probe.timeScale]).toEqual([3, 10, true, 1]);
    probe.rate = 20;
    probe.rate = undefined;
    expect(probe.rate).toBe(10);
  });

  test.each([
    [{ rate: 501 }, RangeError, "Probe: rate must be a finite number from 0 to 500, not 501."],
    [{ rate: NaN }, RangeError, "not NaN"],
    [{ rate: "5" }, TypeError, 'not "5"'],
    [{ count: 1.5 }, RangeError, "a whole number from 1 to 100"],
    [{ quality: "ultra" }, RangeError, 'one of "low", "medium", "high", not "ultra"'],
    [{ wind: [1, 0, 0] }, TypeError, "wind must be a Vector3"],
    [{ wind: new Vector3(1, Infinity, 0) }, RangeError, "Infinity"],
    [{ rain: 5 }, TypeError, "Probe: unknown option rain (5). Allowed: rate, wind"],
    [25, TypeError, "options must be an object, not 25"],
  ])("the constructor refuses %j", (options, type, message) => {
    expect(() => new Probe(options)).toThrow(type);
    expect(() => new Probe(options)).toThrow(message);
  });

  test("a setter clamps finite numbers, refuses the rest and reports only changes", () => {
    const probe = new Probe();
    probe.rate = 900;
    probe.rate = 500;
    expect(() => (probe.rate = Infinity)).toThrow(RangeError);
    expect(() => (probe.count = 5)).toThrow("Probe: count cannot be set to 5: it is fixed");
    expect([probe.rate, probe.count, probe.changes]).toEqual([500, 2, ["rate"]]);
  });

  test("vectors are copied in, keep their identity and are not shared", () => {
    const given = new Vector3(1, 2, 3);
    const probe = new Probe({ wind: given });
    const held = probe.wind;
    given.x = 9;
    expect(held.x).toBe(1);
    probe.wind = given;
    expect(probe.wind).toBe(held);
    expect(held.x).toBe(9);
    probe.color.r = 1;
    expect(new Probe().color.r).toBe(0.5);
  });

  test("an edit in place is noticed, and a bad one warns once and is undone", () => {
    const scene = createNullScene();
    const probe = new Probe();
    probe.attach(scene);
    probe.wind.x = 4;
    probe.color.g = -1;
    scene.render();
    for (const bad of [NaN, Infinity]) {
      probe.wind.x = bad;
      scene.render();
    }
    expect([probe.wind.x, probe.color.g, probe.changes]).toEqual([4, 0, ["wind", "color"]]);
    expect(takeMessages()).toEqual([expect.stringMatching(/^Probe: wind must be .*NaN.*ignored/)]);
  });

  test("Babylon's animations drive options", () => {
    const scene = createNullScene();
    const probe = new Probe();
    probe.attach(scene);
    Animation.CreateAndStartAnimation("rate", probe, "rate", 60, 6, 0, 600, Animation.ANIMATIONLOOPMODE_CONSTANT);
    Animation.CreateAndStartAnimation("wind", probe, "wind.z", 60, 6, 0, 3, Animation.ANIMATIONLOOPMODE_CONSTANT);
    for (let frame = 0; frame < 10; frame++) scene.render();
    expect([probe.rate, probe.wind.z]).toEqual([500, 3]);
  });

  test("an Inspector slider reads and writes its option, and leaves no trace", () => {
    const node = new TransformNode("node", createNullScene());
    const probe = new Probe();
    const hide = showSliders(node, probe, { rate: [0, 100] });
    const [{ propertyName }] = node.inspectableCustomProperties;
    node[propertyName] += 5;
    expect(probe.rate).toBe(15);
    hide();
    expect([node.inspectableCustomProperties, propertyName in node]).toEqual([undefined, false]);
  });
});

describe("clock", () => {
  test("time advances once a frame, however many cameras there are", () => {
    const scene = createNullScene();
    scene.activeCameras = [scene.activeCamera, new FreeCamera("second", Vector3.Zero(), scene)];
    const probe = new Probe({ time: 1, timeScale: 2 });
    probe.attach(scene);
    scene.render();
    probe.timeScale = 0;
    scene.render();
    expect(probe.seen).toEqual([
      [1.032, 10],
      [1.032, 10],
    ]);
  });

  test("what the user sets before rendering is what that frame draws", () => {
    const scene = createNullScene();
    const probe = new Probe();
    probe.attach(scene);
    scene.onBeforeRenderObservable.add(() => Object.assign(probe, { time: 7, rate: 3 }));
    scene.render();
    probe.enabled = false;
    scene.render();
    expect(probe.seen).toEqual([[7, 3]]);
  });
});

describe("lifecycle", () => {
  test("attach refuses a second call, a wrong target and a disposed one", () => {
    const scene = createNullScene();
    const node = new TransformNode("gone", scene);
    const probe = new Probe();
    node.addBehavior(probe);
    expect(() => probe.attach(node)).toThrow("Probe: already attached");
    node.dispose();
    expect(() => probe.attach(node)).toThrow('Probe: the target "gone" is disposed.');
    expect(() => probe.attach(scene.activeCamera)).toThrow("must be a Scene or TransformNode, not a FreeCamera");
    const orbit = new ArcRotateCamera("orbit", 0, 0, 1, scene.activeCamera.position, scene);
    expect(() => sceneOfTarget("Probe", orbit, { AbstractMesh })).toThrow("be an AbstractMesh, not an ArcRotateCamera");
    expect(() => probe.attach(undefined)).toThrow(TypeError);
  });

  test("a failed attach leaves nothing behind", () => {
    const probe = new Probe();
    expect(() => probe.attach(new TransformNode("unservable", createNullScene()))).toThrow("no");
    expect([probe.resources, probe.getScene(), probe.attachedNode]).toEqual([0, null, null]);
  });

  test("a behavior that was attached directly ends with its node", () => {
    const node = new TransformNode("node", createNullScene());
    const probe = new Probe();
    probe.attach(node);
    node.dispose();
    expect(probe.resources).toBe(0);
  });

  test("dispose takes a behavior off its node, after detach too, and while the scene loads", () => {
    const scene = createNullScene();
    const node = new TransformNode("node", scene);
    const [detached, waiting] = [new Probe(), new Probe()];
    node.addBehavior(detached);
    detached.detach();
    detached.dispose();
    scene.addPendingData("file");
    node.addBehavior(waiting);
    waiting.dispose();
    scene.removePendingData("file");
    expect([node.behaviors.length, waiting.resources]).toEqual([0, 0]);
  });

  test("the scene waits for a behavior, until it is ready or has failed", async () => {
    const scene = createNullScene();
    const probe = new Probe();
    probe.ready = false;
    await probe.whenReadyAsync();
    probe.attach(scene);
    expect(scene.isReady()).toBe(false);
    const waiting = probe.whenReadyAsync();
    probe.setFailure("the mask did not load.");
    await expect(waiting).rejects.toThrow("Probe: the mask did not load.");
    expect(scene.isReady()).toBe(true);
    expect(takeMessages()).toEqual(["Probe: the mask did not load."]);
  });
});
