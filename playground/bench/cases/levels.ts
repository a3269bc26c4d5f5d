import { SceneInstrumentation } from "@babylonjs/core/Instrumentation/sceneInstrumentation.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { sum } from "../../../src/core/math.js";
import { Storm } from "../../../src/index.js";
import { addDaylight } from "../props.js";
import { milliseconds, type IRow, median } from "../report.js";
import { HEIGHT, WIDTH, type Rig } from "../rig.js";

/** In metres. The view reaches about to the edge of the smaller level, so that both show as many meshes. */
const SPACING = 2.5;
const VIEW_RANGE = 90;
const SPEED = 20;
/** More are timed than twice a strike of lightning lasts, or the median would tell only whether one fell among them. */
const FRAMES = { runIn: 60, settling: 6, timed: 120 };

/** Copies of one level, without a storm and with one. */
interface IPair {
  readonly scenes: readonly Scene[];
  readonly storms: ReadonlyMap<Scene, Storm>;
}

/** For the dry level and the stormy one: the median time on the main thread, and the most draw calls of any frame. */
interface IResult {
  readonly main: number[];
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

/** Draws them in turn, frame by frame. */
async function compare(
  rig: Rig,
  { scenes, storms }: IPair,
  move?: Motion,
  untimed = FRAMES.settling,
): Promise<IResult> {
  const lanes = scenes.map((scene) => ({
    scene,
    counters: new SceneInstrumentation(scene),
    main: [] as number[],
    draws: 0,
  }));
  for (let frame = -untimed; frame < FRAMES.timed; frame++) {
    for (const lane of lanes) {
      move?.(lane.scene, storms.get(lane.scene), 0.016 * (frame + untimed));
      const start = performance.now();
      rig.draw(lane.scene);
      if (frame >= 0) lane.main.push(performance.now() - start);
      if (frame >= 0) lane.draws = Math.max(lane.draws, lane.counters.drawCallsCounter.current);
      await rig.finish();
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
  for (const { counters } of lanes) counters.dispose();
  const sides = [false, true].map((isWet) => lanes.filter(({ scene }) => storms.has(scene) === isWet));
  return {
    main: sides.map((side) => sum(side.map(({ main }) => median(main))) / side.length),
    draws: sides.map((side) => Math.max(...side.map(({ draws }) => draws))),
  };
}

function timeRow(what: string, { main: [dry, wet], draws }: IResult, target?: number): IRow {
  return {
    what: `Storm in ${what}: main thread against dry`,
    figures: `${milliseconds(wet)} against ${milliseconds(dry)}, ${draws[1]} draws at most against ${draws[0]}`,
    ratio: { value: wet / dry, target, atMost: true },
  };
}

/** The main thread's time in large levels. The canvas is tiny, since pixels would only make it wait. */
export default async function levels(rig: Rig): Promise<IRow[]> {
  const all: Scene[] = [];
  const createPair = async (count: number, materials = 8, instanced = false): Promise<IPair> => {
    // Of two dry copies the one built first is up to a tenth faster, so each side is built both early and late.
    const order = count > 3000 ? [false, true] : [false, true, true, false];
    const scenes = order.map(() => addLevel(rig.scene(), count, materials, instanced));
    all.push(...scenes);
    const storms = new Map(scenes.filter((_, index) => order[index]).map((scene) => [scene, new Storm()]));
    for (const [scene, storm] of storms) storm.attach(scene);
    // Waiting for 30,000 meshes would prepare a shader for each. Those that come into view find the first level's.
    if (count <= 3000) for (const scene of scenes) await scene.whenReadyAsync();
    return { scenes, storms };
  };
  rig.engine.setSize(32, 18);
  try {
    const level = await createPair(3000);
    const still = await compare(rig, level, undefined, FRAMES.runIn);
    const rows = [timeRow("3,000 still meshes", still, 1.3)];
    await Promise.all(
      level.scenes.map((scene) => new Promise<void>((resolve) => scene.freezeActiveMeshes(false, resolve))),
    );
    rows.push(timeRow("the same, frozen", await compare(rig, level), 1.6));
    for (const scene of level.scenes) scene.unfreezeActiveMeshes();
    for (const [what, move] of Object.entries(MOTIONS)) {
      const result = await compare(rig, level, move);
      const ratio = { value: result.draws[1] / result.draws[0], target: 2.2, atMost: true };
      rows.push(timeRow(`the same, with ${what}`, result, 1.6), {
        what: "Its worst frame: draw calls",
        figures: "",
        ratio,
      });
    }
    rows.push(timeRow("3,000 meshes of 300 materials", await compare(rig, await createPair(3000, 300)), 1.3));
    rows.push(timeRow("3,000 instances", await compare(rig, await createPair(3000, 8, true))));
    const large = await compare(rig, await createPair(30_000), undefined, 3 * FRAMES.settling);
    const added = [still, large].map(({ main: [dry, wet] }) => wet - dry);
    return rows.concat(timeRow("30,000 meshes", large), {
      what: "Its added time against that in 3,000",
      figures: added.map(milliseconds).reverse().join(" against "),
      ratio: { value: added[1] / added[0], target: 10, atMost: true },
    });
  } finally {
    for (const scene of all) scene.dispose();
    rig.engine.setSize(WIDTH, HEIGHT);
  }
}
