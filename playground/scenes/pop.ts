import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { frameSeconds } from "../../src/core/frameLoop.js";
import { InflateBehavior, ShatterBehavior } from "../../src/index.js";
import type { IDemoContext, IDemoScene } from "../app/demoScene.js";
import { literal } from "../app/listing.js";
import { messageOf, say, showProgress } from "../app/page.js";
import { createOrbitCamera } from "../shared/camera.js";
import { onTap } from "../shared/pointer.js";
import { Pop } from "../shared/pop.js";
import { loadShipAsync, SHIP_STANDING_HEIGHT } from "../shared/ship.js";
import { loadModelFilesAsync, receiveFiles } from "./modelFiles.js";
import { watchKeys } from "./steering.js";
import { createStudio } from "./studio.js";

const FIXED_OPTIONS = { shardSize: 0.45, floor: 0 };
const MODEL_SIZE = 4.5;
const SCRUB_PER_SECOND = 0.35;

/** A model on show, with its behaviors. */
class Exhibit {
  public readonly inflate = new InflateBehavior({ roundness: 1 });
  public readonly shatter = new ShatterBehavior({ ...FIXED_OPTIONS, speed: 4, duration: 2.6 });
  public readonly pop: Pop;

  public constructor(
    private readonly model: TransformNode,
    private readonly assets?: AssetContainer,
  ) {
    this.pop = new Pop(model, this.inflate, this.shatter);
  }

  public async prepareAsync(): Promise<void> {
    this.model.addBehavior(this.inflate, true).addBehavior(this.shatter, true);
    await Promise.all([this.inflate.whenReadyAsync(), this.shatter.whenReadyAsync()]);
  }

  public dispose(): void {
    this.model.dispose(false, true);
    this.assets?.dispose();
  }
}

/** Stands a loaded model on the origin, at a size that fits the view. */
function placeModel(assets: AssetContainer): TransformNode {
  if (!assets.meshes.some((mesh) => mesh.getTotalVertices() > 0)) throw new Error("It holds no meshes.");
  assets.addAllToScene();
  const model = new TransformNode("model", assets.scene);
  assets.meshes[0].parent = model;
  for (const mesh of assets.meshes) mesh.refreshBoundingInfo({ applySkeleton: true, applyMorph: true });
  const { min, max } = model.getHierarchyBoundingVectors();
  const scale = MODEL_SIZE / (Math.max(...max.subtract(min).asArray()) || 1);
  model.scaling.setAll(scale);
  model.position.set((min.x + max.x) / 2, min.y, (min.z + max.z) / 2).scaleInPlace(-scale);
  return model;
}

/** Adds the exhibit's controls, and returns a function that writes their code. */
function addControls({ panel }: IDemoContext, { inflate, shatter, pop }: Exhibit): () => string {
  for (const folder of [...panel.gui.folders]) folder.destroy();
  const [swelling, bursting] = ["Inflate", "Shatter"].map((title) =>
    panel.gui.addFolder(title).onChange(() => pop.stop()),
  );
  const inflateOptions = panel.expose(swelling, inflate, { amount: [-0.03, 0.5], roundness: [0, 1] });
  const shatterOptions = panel.expose(bursting, shatter, {
    progress: [0, 1, 0.001],
    duration: [0.5, 6],
    speed: [0, 12],
    spin: [0, 6],
    fade: [0, 1],
  });
  return () => `ship.addBehavior(new InflateBehavior(${literal(inflateOptions())}));
ship.addBehavior(new ShatterBehavior(${literal({ ...FIXED_OPTIONS, ...shatterOptions() })}));`;
}

export const pop: IDemoScene = {
  title: "Pop",
  hint: "Click to pop. Hold ↑ or ↓ to scrub the shattering. Drop in a glTF file of your own.",
  async createAsync(context) {
    const { scene, panel, signal } = context;
    const camera = createOrbitCamera(scene, [3, 3.4, -11], [0.4, 1.7, 0]);
    camera.keysUp = camera.keysDown = [];
    camera.attachControl();
    createStudio(scene, "fair");
    const ship = await loadShipAsync(scene);
    ship.position.y = SHIP_STANDING_HEIGHT;
    ship.rotation.y = -2.5;
    let exhibit = new Exhibit(ship);
    await exhibit.prepareAsync();

    const openAsync = async (files: File[]): Promise<void> => {
      const { name } = files.find((file) => /\.gl(b|tf)$/i.test(file.name)) ?? files[0];
      let [assets, next]: [AssetContainer?, Exhibit?] = [];
      say(`Loading ${name}…`, "busy");
      try {
        assets = await loadModelFilesAsync(files, scene, showProgress);
        next = new Exhibit(placeModel(assets), assets);
        await next.prepareAsync();
        if (signal.aborted) return;
        exhibit.dispose();
        writeCode = addControls(context, (exhibit = next));
        say(`Loaded ${name}.`);
      } catch (error) {
        (next ?? assets)?.dispose();
        if (!signal.aborted) say(`Could not open ${name}. ${messageOf(error)}`, "error");
      }
    };
    panel.addButton(panel.gui, "Pop", () => exhibit.pop.start());
    panel.addButton(panel.gui, "Open a glTF file…", receiveFiles(openAsync, signal));
    let writeCode = addControls(context, exhibit);
    panel.addCode(() => writeCode());

    onTap(scene, () => exhibit.pop.start());
    const keys = watchKeys(["ArrowUp", "ArrowDown"], signal);
    scene.onBeforeRenderObservable.add(() => {
      if (keys.size === 0) return;
      const direction = Number(keys.has("ArrowUp")) - Number(keys.has("ArrowDown"));
      exhibit.pop.stop();
      exhibit.shatter.progress += direction * SCRUB_PER_SECOND * frameSeconds(scene);
    });
  },
};
