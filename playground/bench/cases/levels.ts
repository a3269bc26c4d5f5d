import { SceneInstrumentation } from "@babylonjs/core/Instrumentation/sceneInstrumentation.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Storm } from "../../../src/index.js";
import { addDaylight } from "../props.js";
import { milliseconds, type IRow, median } from "../report.js";
import { HEIGHT, WIDTH, type Rig } from "../rig.js";

/** In metres. The view reaches about to the edge of the smaller level, so that both show as many meshes. */
const SPACING = 2.5;
const VIEW_RANGE = 90;
const SPEED = 20;
/** More are timed than twice a strike of lightning lasts, or the median would tell only whether one fell among them. */
const FRAMES = { runIn: 60, settling: 6, timed: 120, inOrder: 15 };

/** Two copies of one level. The second gets the storm. */
interface IPair {
  readonly scenes: readonly [Scene, Scene];
  storm?: Storm;
}

interface IResult {
  /** The first copy's median time on the main thread, and the median of the second's against it, frame by frame. */
  readonly main: number;
  readonly ratio: number;
  /** For each copy, the most draw calls of any frame. */
  readonly draws: number[];
}

type Motion = (scene: Scene, storm: Storm | undefined, seconds: number) => void;

const MOTIONS: Record<string, Motion> = {
  "two movers far apart": ({ meshes }, _storm, seconds) => {
    meshes[1].position.set(-25 + 3 * Math.sin(seconds), 4, -10);
    meshes[2].position.set(25 + 3 * Math.sin(seconds), 4, 35);
  },
  [`a camera at ${SPEED} m/s`]: ({ activeCamera }, _storm, seconds) => {
    activeCamera!.position.x = SPEED * seconds;
  },
  "a wind that varies each frame": (_scene, storm, seconds) => {
    if (storm) storm.rain.wind = new Vector3(4 + 2 * Math.sin(6 * seconds), 0, 1);
  },
};

/** A square of boxes on a wide ground. */
function addLevel(scene: Scene, count: number, materials: number, instanced: boolean): Scene {
  scene.activeCamera!.maxZ = VIEW_RANGE;
  const side = Math.ceil(Math.sqrt(count));
  CreateGround("ground", { width: 1000, height: 1000 }, scene).material = new StandardMaterial("ground", scene);
  const models = Array.from({ length: materials }, () =>
    Object.assign(CreateBox("box", {}, scene), { material: new StandardMaterial("box", scene) }),
  );
  for (let index = 0; index < count; index++) {
    const model = models[index % materials];
    const box = index < materials ? model : instanced ? model.createInstance("box") : new Mesh("box", scene);
    if (box instanceof Mesh) model.geometry!.applyToMesh(Object.assign(box, { material: model.material }));
    const [column, row] = [(index % side) - side / 2, Math.floor(index / side) - side / 3];
    box.position.set(SPACING * column, 0.5 + (index % 3), SPACING * row);
  }
  return addDaylight(scene);
}

/** Draws them in turn, frame by frame, and every few frames swaps their order. */
async function compare(rig: Rig, { scenes, storm }: IPair, move?: Motion, untimed = FRAMES.settling): Promise<IResult> {
  const lanes = scenes.map((scene, index) => ({
    scene,
    storm: index === 1 ? storm : undefined,
    counters: new SceneInstrumentation(scene),
    main: [] as number[],
    draws: 0,
  }));
  for (let frame = -untimed; frame < FRAMES.timed; frame++) {
    for (const lane of Math.floor(frame / FRAMES.inOrder) % 2 ? lanes : [...lanes].reverse()) {
      move?.(lane.scene, lane.storm, 0.016 * (frame + untimed));
      const start = performance.now();
      rig.draw(lane.scene);
      if (frame >= 0) lane.main.push(performance.now() - start);
      if (frame >= 0) lane.draws = Math.max(lane.draws, lane.counters.drawCallsCounter.current);
      await rig.finish();
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
  for (const { counters } of lanes) counters.dispose();
  const [first, second] = lanes.map(({ main }) => main);
  return {
    main: median(first),
    ratio: median(second.map((time, frame) => time / first[frame])),
    draws: lanes.map(({ draws }) => draws),
  };
}

async function compareFrozen(rig: Rig, pair: IPair): Promise<IResult> {
  const { scenes } = pair;
  await Promise.all(scenes.map((scene) => new Promise<void>((resolve) => scene.freezeActiveMeshes(false, resolve))));
  const result = await compare(rig, pair);
  for (const scene of scenes) scene.unfreezeActiveMeshes();
  return result;
}

/**
 * Two dry copies differ by up to a fifth, by where their objects happen to lie in memory. So they are compared `before` the
 * storm too, and that gives what the second would take without it.
 */
function timesOf(before: IResult, { main, ratio }: IResult): { dry: number; wet: number } {
  return { dry: main * before.ratio, wet: main * ratio };
}

function timeRow(what: string, before: IResult, result: IResult, target?: number): IRow {
  const { dry, wet } = timesOf(before, result);
  const { draws } = result;
  return {
    what: `Storm in ${what}: main thread against dry`,
    figures: `${milliseconds(wet)} against ${milliseconds(dry)}, ${draws[1]} draws at most against ${draws[0]}`,
    ratio: { value: wet / dry, target, atMost: true },
  };
}

/** The main thread's time in large levels. The canvas is tiny, since pixels would only make it wait. */
export default async function levels(rig: Rig): Promise<IRow[]> {
  const all: Scene[] = [];
  const whenReady = async ({ scenes }: IPair): Promise<void> => {
    // Waiting for 30,000 meshes would prepare a shader for each. Those that come into view find the first level's.
    for (const scene of scenes) if (scene.meshes.length < 10_000) await scene.whenReadyAsync();
  };
  const createPair = async (count: number, materials = 8, instanced = false): Promise<IPair> => {
    const build = (): Scene => addLevel(rig.scene(), count, materials, instanced);
    const pair: IPair = { scenes: [build(), build()] };
    all.push(...pair.scenes);
    await whenReady(pair);
    for (const scene of pair.scenes) rig.draw(scene);
    return pair;
  };
  const addStorm = async (pair: IPair): Promise<[before: IResult, after: IResult]> => {
    const before = await compare(rig, pair, undefined, FRAMES.runIn);
    (pair.storm = new Storm()).attach(pair.scenes[1]);
    await whenReady(pair);
    return [before, await compare(rig, pair, undefined, FRAMES.runIn)];
  };
  rig.engine.setSize(32, 18);
  try {
    // So that V8 has seen the storm's kinds of mesh and material before any comparison.
    const small = addLevel(rig.scene(), 100, 8, false);
    new Storm().attach(small);
    await rig.runIn(small);
    const level = await createPair(3000);
    const frozen = await compareFrozen(rig, level);
    const still = await addStorm(level);
    const rows = [
      timeRow("3,000 still meshes", ...still, 1.3),
      timeRow("the same, frozen", frozen, await compareFrozen(rig, level), 1.6),
    ];
    for (const [what, move] of Object.entries(MOTIONS)) {
      const result = await compare(rig, level, move);
      const ratio = { value: result.draws[1] / result.draws[0], target: 2.2, atMost: true };
      rows.push(timeRow(`the same, with ${what}`, still[0], result, 1.6), {
        what: "Its worst frame: draw calls",
        figures: "",
        ratio,
      });
    }
    rows.push(timeRow("3,000 meshes of 300 materials", ...(await addStorm(await createPair(3000, 300))), 1.3));
    rows.push(timeRow("3,000 instances", ...(await addStorm(await createPair(3000, 8, true)))));
    const large = await addStorm(await createPair(30_000));
    const added = [timesOf(...still), timesOf(...large)].map(({ dry, wet }) => wet - dry);
    return rows.concat(timeRow("30,000 meshes", ...large), {
      what: "Its added time against that in 3,000",
      figures: added.map(milliseconds).reverse().join(" against "),
      ratio: { value: added[1] / added[0], target: 10, atMost: true },
    });
  } finally {
    for (const scene of all) scene.dispose();
    rig.engine.setSize(WIDTH, HEIGHT);
  }
}
