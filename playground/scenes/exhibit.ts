import type { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { frameSeconds } from "../../src/core/frameLoop.js";
import { InflateBehavior, ShatterBehavior } from "../../src/index.js";
import type { IDemoContext } from "../app/demoScene.js";
import { literal } from "../app/listing.js";
import type { Panel } from "../app/panel.js";
import { onTap } from "../shared/pointer.js";
import { Pop } from "../shared/pop.js";
import { watchKeys } from "./steering.js";

const FIXED_OPTIONS = { shardSize: 0.45, floor: 0 };
const SCRUB_PER_SECOND = 0.35;

/** A model on show. A click pops it, and the up and down keys scrub its shattering. */
export class Exhibit {
  private readonly inflate = new InflateBehavior({ roundness: 1 });
  private readonly shatter = new ShatterBehavior({ ...FIXED_OPTIONS, speed: 4, duration: 2.6 });
  private readonly pop: Pop;

  public constructor(
    { scene, panel, signal }: IDemoContext,
    private readonly model: TransformNode,
    camera: ArcRotateCamera,
  ) {
    this.pop = new Pop(model, this.inflate, this.shatter);
    this.addControls(panel);
    camera.keysUp = camera.keysDown = [];
    camera.attachControl();
    onTap(scene, () => this.pop.start());
    const keys = watchKeys(["ArrowUp", "ArrowDown"], signal);
    scene.onBeforeRenderObservable.add(() => {
      if (keys.size === 0) return;
      const direction = Number(keys.has("ArrowUp")) - Number(keys.has("ArrowDown"));
      this.pop.stop();
      this.shatter.progress += direction * SCRUB_PER_SECOND * frameSeconds(scene);
    });
  }

  public async prepareAsync(): Promise<void> {
    this.model.addBehavior(this.inflate, true).addBehavior(this.shatter, true);
    await Promise.all([this.inflate.whenReadyAsync(), this.shatter.whenReadyAsync()]);
  }

  private addControls(panel: Panel): void {
    const { inflate, shatter, pop } = this;
    panel.addButton(panel.gui, "Pop", () => pop.start());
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
    panel.addCode(
      () => `model.addBehavior(new InflateBehavior(${literal(inflateOptions())}));
model.addBehavior(new ShatterBehavior(${literal({ ...FIXED_OPTIONS, ...shatterOptions() })}));`,
    );
  }
}
