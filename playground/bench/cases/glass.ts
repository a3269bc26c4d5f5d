import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreatePlane } from "@babylonjs/core/Meshes/Builders/planeBuilder.js";
import type { Scene } from "@babylonjs/core/scene.js";
import RaindropFX from "raindrop-fx";
import { LensDrops, RainSystem, WetGlass, WetSurfaces } from "../../../src/index.js";
import { createLitMaterial } from "../../shared/surfaces.js";
import { milliseconds, type IRow } from "../report.js";
import { describeTiming, HEIGHT, WIDTH, type ITiming, type Rig } from "../rig.js";

const STEP = 0.016;
/** So many steps fill the peer's pane with drops. */
const FILLING_STEPS = 1200;

/** A pane that fills the view, in rain that draws nothing of its own. */
function addWindow(scene: Scene, wet?: WetGlass | WetSurfaces | LensDrops): Scene {
  scene.clearColor.set(0.4, 0.5, 0.6, 1);
  new HemisphericLight("sky", Vector3.Up(), scene);
  const pane = CreatePlane("pane", { width: 2, height: 1 }, scene);
  pane.position.set(0, 1.7, 0.6);
  pane.material = Object.assign(createLitMaterial("glass", scene, 0.05), { alpha: 0.15, albedoColor: Color3.Gray() });
  new RainSystem({ rate: 40, maxDrops: 1, splashes: false, drips: false, mist: 0 }).attach(scene);
  if (wet instanceof LensDrops) {
    wet.attach(scene);
    scene.onBeforeRenderObservable.add(() => wet.splash(0.01));
    wet.splash();
  } else wet?.attach(pane);
  return scene;
}

/** The peer draws on a canvas of its own, so an empty scene's frame makes it take a step, and waits for that. */
async function addPeerAsync(scene: Scene): Promise<Scene> {
  const [canvas, background] = [0, 1].map(() =>
    Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT }),
  );
  background.getContext("2d")!.fillRect(0, 0, WIDTH / 2, HEIGHT);
  const peer = new RaindropFX({ canvas, background: background.toDataURL() });
  await peer.start();
  peer.stop();
  const time = { dt: STEP, total: 0 };
  const step = (): void => peer.simulator.update({ dt: STEP, total: (time.total += STEP) });
  for (let count = 0; count < FILLING_STEPS; count++) step();
  const gl = canvas.getContext("webgl2")!;
  scene.onAfterRenderObservable.add(() => {
    step();
    peer.renderer.render(peer.simulator.raindrops, time);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  });
  scene.onDisposeObservable.add(() => gl.getExtension("WEBGL_lose_context")?.loseContext());
  return scene;
}

export default async function glass(rig: Rig): Promise<IRow[]> {
  const { empty, peer, dry, wet, plain, film, beads, lens } = await rig.race({
    empty: rig.scene(),
    peer: await addPeerAsync(rig.scene()),
    dry: addWindow(rig.scene()),
    wet: addWindow(rig.scene(), new WetGlass()),
    plain: addWindow(rig.scene(), new WetGlass({ refraction: false })),
    film: addWindow(rig.scene(), new WetSurfaces({ wetness: 1, beads: 0 })),
    beads: addWindow(rig.scene(), new WetSurfaces({ wetness: 1 })),
    lens: addWindow(rig.scene(), new LensDrops()),
  });
  const theirs = peer.frame - empty.frame;
  const row = (what: string, timing: ITiming, without: ITiming, target?: number): IRow => ({
    what: `${what}: added frame time against raindrop-fx`,
    figures: `${describeTiming(timing)}; adds ${milliseconds(timing.frame - without.frame)}`,
    ratio: { value: (timing.frame - without.frame) / theirs, ...(target && { target, atMost: true }) },
  });
  return [
    { what: "raindrop-fx, over a still picture", figures: `frame ${milliseconds(theirs)}` },
    { what: "A dry pane that fills the view", figures: describeTiming(dry) },
    row("WetGlass", wet, dry, 1),
    row("WetGlass without refraction", plain, dry),
    row("Beads on that pane", beads, film),
    row("LensDrops", lens, dry),
  ];
}
