import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { SolidParticleSystem } from "@babylonjs/core/Particles/solidParticleSystem.js";
import { ShatterBehavior } from "../../../src/index.js";
import { addStatue } from "../props.js";
import { median, milliseconds, type IRow } from "../report.js";
import { describeTiming, type Rig } from "../rig.js";

const TRIANGLES = 100_000;

/** Seconds into the burst, which loops while every shard is still in view. */
function burstTime(mesh: Mesh): number {
  return 0.1 + (mesh.getScene().getFrameId() % 10) * 0.01;
}

function digest(statue: Mesh): SolidParticleSystem {
  const shards = new SolidParticleSystem("shards", statue.getScene());
  shards.digest(statue, { facetNb: 1 });
  return shards;
}

function shatterWithParticles(statue: Mesh): void {
  const shards = digest(statue);
  const mesh = Object.assign(shards.buildMesh(), { material: statue.material, position: statue.position });
  mesh.material!.backFaceCulling = false;
  statue.dispose();
  shards.computeParticleColor = shards.computeParticleTexture = false;
  shards.isAlwaysVisible = true;
  const starts = shards.particles.map(({ position }) => position.clone());
  const spin = new Vector3(5, 7, 3);
  let time = 0;
  shards.updateParticle = (shard) => {
    starts[shard.idx].scaleToRef(1 + time, shard.position).y -= 4.9 * time * time;
    spin.scaleToRef(time, shard.rotation);
    return shard;
  };
  mesh.getScene().onBeforeRenderObservable.add(() => {
    time = burstTime(mesh);
    shards.setParticles();
  });
}

function shatterOurs(statue: Mesh): ShatterBehavior {
  const behavior = new ShatterBehavior({ progress: 0.05 });
  statue.addBehavior(behavior);
  statue.getScene().onBeforeRenderObservable.add(() => (behavior.progress = burstTime(statue) / behavior.duration));
  return behavior;
}

/** Where the browser lets a page collect garbage and read its heap, as `npm run bench` has it do. */
async function heapBytes(): Promise<number> {
  const { gc } = globalThis as { gc?: () => void };
  for (let pass = 0; pass < 3; pass++) {
    gc?.();
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return gc ? (performance as unknown as { memory: { usedJSHeapSize: number } }).memory.usedJSHeapSize : NaN;
}

/** The median time and memory that `prepare` takes, each time on a new mesh. Neither side's shaders count. */
async function cost(rig: Rig, triangles: number, prepare: (statue: Mesh) => unknown): Promise<[number, number]> {
  const [times, bytes]: number[][] = [[], []];
  for (let round = 0; round < 5; round++) {
    const statue = addStatue(rig.scene(), triangles);
    const scene = statue.getScene();
    await scene.whenReadyAsync();
    const before = await heapBytes();
    const start = performance.now();
    statue.metadata = prepare(statue);
    times.push(performance.now() - start);
    bytes.push((await heapBytes()) - before);
    scene.dispose();
  }
  return [median(times), median(bytes)];
}

export default async function shatter(rig: Rig): Promise<IRow[]> {
  const [theirTime] = await cost(rig, TRIANGLES, digest);
  const [time, bytes] = await cost(rig, TRIANGLES, shatterOurs);
  const [largeTime, largeBytes] = await cost(rig, 10 * TRIANGLES, shatterOurs);
  for (const breakUp of [shatterWithParticles, shatterOurs]) {
    const scene = rig.scene();
    breakUp(addStatue(scene, 1000));
    await rig.runIn(scene);
  }
  const scenes = { theirs: rig.scene(), ours: rig.scene() };
  shatterWithParticles(addStatue(scenes.theirs, TRIANGLES));
  shatterOurs(addStatue(scenes.ours, TRIANGLES));
  const { theirs, ours } = await rig.race(scenes);
  const rows: IRow[] = [
    {
      what: "SolidParticleSystem, 100,000 shards",
      figures: `${describeTiming(theirs)}; digest ${milliseconds(theirTime)}`,
    },
    {
      what: "Shattering: main thread, less",
      figures: describeTiming(ours),
      ratio: { value: theirs.main / ours.main, target: 40 },
    },
    {
      what: "Preparing: faster than digest",
      figures: milliseconds(time),
      ratio: { value: theirTime / time, target: 4 },
    },
    {
      what: "Preparing 10× the triangles: time",
      figures: milliseconds(largeTime),
      ratio: { value: largeTime / time, target: 13, atMost: true },
    },
  ];
  if (Number.isNaN(bytes)) return rows;
  const figures = `${(bytes / 1e6).toFixed(1)} MB and ${(largeBytes / 1e6).toFixed(1)} MB`;
  const ratio = { value: largeBytes / bytes, target: 11, atMost: true };
  return [...rows, { what: "Preparing 10× the triangles: memory", figures, ratio }];
}
