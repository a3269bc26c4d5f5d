import { setTimeout as delay } from "node:timers/promises";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { DestructibleMesh, FractureOptions } from "@dgreenheck/three-pinata";
import { BufferAttribute, BufferGeometry } from "three";
import { addStatue } from "../../playground/bench/props.js";
import { median, milliseconds, type IRow } from "../../playground/bench/report.js";
import { ShatterBehavior } from "../../src/index.js";

/** A case is repeated for this long, and at least `ROUNDS` times unless a round takes five times that. */
const BUDGET_MS = 2000;
const ROUNDS = 3;

function timeOf(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The median of each measure, taken in turns. */
function medians(...measures: (() => number)[]): number[] {
  const times = measures.map((): number[] => []);
  const start = performance.now();
  while (performance.now() - start < (times[0].length < ROUNDS ? 5 : 1) * BUDGET_MS) {
    measures.forEach((measure, index) => times[index].push(measure()));
  }
  return times.map(median);
}

/** So that neither side pays for the other's garbage. */
function afterCollecting(measure: () => number): () => number {
  return () => {
    globalThis.gc!();
    return measure();
  };
}

function attachTime(mesh: Mesh, shardSize: number): number {
  const behavior = new ShatterBehavior({ solid: true, shardSize });
  const time = timeOf(() => behavior.attach(mesh));
  behavior.dispose();
  return time;
}

/** The largest `shardSize` of a row that makes at least this many chunks, and how many that is. */
function sizeFor(mesh: Mesh, chunks: number): [size: number, count: number] {
  for (let shardSize = 6 / Math.cbrt(chunks) / 2; ; shardSize *= 0.98) {
    const behavior = new ShatterBehavior({ solid: true, shardSize });
    behavior.attach(mesh);
    const baked = behavior.bake();
    for (const made of [...baked, behavior]) made.dispose();
    if (baked.length >= chunks) return [shardSize, baked.length];
  }
}

function pinataTime(mesh: Mesh, fragmentCount: number, fractureMethod: "voronoi" | "simple"): number {
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(new Uint32Array(mesh.getIndices()!), 1));
  for (const kind of ["position", "normal", "uv"]) {
    geometry.setAttribute(
      kind,
      new BufferAttribute(new Float32Array(mesh.getVerticesData(kind)!), kind === "uv" ? 2 : 3),
    );
  }
  const options = new FractureOptions({ fractureMethod, fragmentCount, seed: 1 });
  return timeOf(() => new DestructibleMesh(geometry).fracture(options));
}

/** The frame in which a pane is hit, each time somewhere else. */
async function glassRow(what: string, pane: Mesh): Promise<IRow> {
  const behavior = new ShatterBehavior({ pattern: "glass" });
  behavior.attach(pane);
  await behavior.whenReadyAsync();
  let hits = 0;
  const hit = (): number => {
    behavior.rewind();
    Object.assign(behavior, {
      origin: new Vector3(0.6 * Math.sin(++hits), 0.6 * Math.cos(hits * 2), -1),
      progress: 0.01,
    });
    return timeOf(() => pane.getScene().render());
  };
  // A game draws frames before its first hit.
  for (let frame = 0; frame < 30; frame++) await delay(16, pane.getScene().render());
  const first = hit();
  const figures = `${milliseconds(medians(hit)[0])}; the first hit ${milliseconds(first)}`;
  pane.dispose();
  return { what: `The frame that cracks ${what}`, figures };
}

/** Preparing solid chunks is CPU work on both sides, so it runs in Node. Neither side uploads or compiles. */
async function race(): Promise<IRow[]> {
  Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;
  const scene = new Scene(new NullEngine());
  new FreeCamera("camera", new Vector3(0, 0, -5), scene);
  const rows = [
    await glassRow("a flat pane", CreateBox("pane", { size: 2, depth: 0.01 }, scene)),
    await glassRow(
      "a curved sheet of 1,024 triangles",
      CreateCylinder("pane", { diameter: 3, arc: 0.25, cap: 0, tessellation: 32, subdivisions: 16 }, scene),
    ),
  ];
  const [small, middle, large] = [1000, 10_000, 100_000].map((triangles) => addStatue(scene, triangles));
  const ours: Record<string, number> = {};
  for (const chunks of [50, 500]) {
    const [size, count] = sizeFor(small, chunks);
    const sizes = [small, middle, large].map((mesh) => () => attachTime(mesh, size));
    medians(...sizes).forEach((time, at) => (ours[`${1000 * 10 ** at}/${chunks}`] = time));
    for (const [triangles, mesh] of [
      [1000, small],
      [100_000, large],
    ] as const) {
      const turns = [(): number => attachTime(mesh, size), (): number => pinataTime(mesh, chunks, "simple")];
      const [time, simple] = medians(...(mesh === large ? turns.map(afterCollecting) : turns));
      // Its Voronoi cut of the large model is too slow to wait for.
      const voronoi = mesh === small ? medians(() => pinataTime(mesh, chunks, "voronoi"))[0] : Infinity;
      const theirs = `three-pinata: simple ${milliseconds(simple)}${voronoi < Infinity ? `, Voronoi ${milliseconds(voronoi)}` : ""}`;
      rows.push({
        what: `${chunks} solid chunks of ${triangles.toLocaleString("en-US")} triangles: faster than its faster method`,
        figures: `${milliseconds(time)} for about ${count}; ${theirs}`,
        ratio: { value: Math.min(simple, voronoi) / time, target: 2 },
      });
    }
  }
  const growth = (what: string, pairs: string[][]): IRow => {
    const ratios = pairs.map(([less, more]) => ours[more] / ours[less]);
    const figures = ratios.map((ratio) => `${ratio.toFixed(1)}×`).join(", ");
    return {
      what: `10× the ${what}: time, at worst`,
      figures,
      ratio: { value: Math.max(...ratios), target: 13, atMost: true },
    };
  };
  scene.getEngine().dispose();
  return [
    ...rows,
    growth(
      "triangles",
      [50, 500].flatMap((count) => [1000, 10_000].map((less) => [`${less}/${count}`, `${less * 10}/${count}`])),
    ),
    growth(
      "chunks",
      [1000, 10_000, 100_000].map((triangles) => [`${triangles}/50`, `${triangles}/500`]),
    ),
  ];
}

console.log(JSON.stringify(await race()));
