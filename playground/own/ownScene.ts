import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Storm, StormPresets } from "../../src/index.js";
import type { IDemoContext, IDemoScene } from "../app/demoScene.js";
import { literal } from "../app/listing.js";
import { messageOf, say, showProgress } from "../app/page.js";
import { Exhibit } from "../scenes/exhibit.js";
import { addDaylight } from "../scenes/studio.js";
import { createOrbitCamera } from "../shared/camera.js";
import { castShadows } from "../shared/shadows.js";
import { createLitMaterial } from "../shared/surfaces.js";
import { createSet } from "../showcase/set.js";
import { looksLikeLevel, walkThrough } from "./level.js";
import type { IModelFiles } from "./modelFiles.js";

/** A model is shown this many metres long. */
const MODEL_SIZE = 4.5;
const HINTS = {
  model: "Click to inflate it until it pops. Drag to look around.",
  level: "Walk with the arrow keys or WASD, or by dragging.",
};

function gather(assets: AssetContainer): TransformNode {
  if (!assets.meshes.some((mesh) => mesh.getTotalVertices() > 0)) throw new Error("It holds no meshes.");
  assets.addAllToScene();
  const model = new TransformNode("model", assets.scene);
  assets.meshes[0].parent = model;
  for (const mesh of assets.meshes) mesh.refreshBoundingInfo({ applySkeleton: true, applyMorph: true });
  return model;
}

/** Stands a model on the spaceport's pad, at a size that fits the view, ready to pop. Returns what rain falls through. */
function exhibit(context: IDemoContext, model: TransformNode): TransformNode[] {
  const { scene, quality, signal } = context;
  // A glTF model faces +Z. This turns it to the camera.
  model.rotation.y = Math.PI;
  const { min, max } = model.getHierarchyBoundingVectors();
  const size = max.subtract(min);
  const scale = MODEL_SIZE / (Math.max(size.x, 1.3 * size.y, size.z) || 1);
  model.scaling.setAll(scale);
  model.position.set((min.x + max.x) / 2, min.y, (min.z + max.z) / 2).scaleInPlace(-scale);
  const camera = createOrbitCamera(scene, [-4, 1.9, -8.4], [0.3, 1.4, 0]);
  const { keyLight, intangibles } = createSet(camera, quality);
  castShadows(keyLight, quality, [model]);
  const shown = new Exhibit(context, model, camera);
  // The model shows first, since cutting a large one takes a while.
  const prepare = (): unknown =>
    signal.aborted || shown.prepareAsync().catch((error) => say(messageOf(error), "error"));
  scene.onAfterRenderObservable.addOnce(() => setTimeout(prepare));
  return intangibles;
}

/** Gives a level daylight, and a ground about it. */
function surround(model: TransformNode): Mesh {
  const scene = model.getScene();
  addDaylight(scene);
  scene.clearColor.set(0.55, 0.68, 0.85, 1);
  const ground = CreateGround("ground", { width: 2000, height: 2000, subdivisions: 16 }, scene);
  const asphalt = (ground.material = createLitMaterial("asphalt", scene, 0.8));
  asphalt.albedoColor.setAll(0.12);
  const { min, max } = model.getHierarchyBoundingVectors();
  ground.position.set((min.x + max.x) / 2, min.y - 0.05, (min.z + max.z) / 2);
  return ground;
}

/** The player's own model or level in a storm. `replay` builds the scene again. */
export function createOwnScene(files: IModelFiles, replay: () => void): IDemoScene {
  const chosen: { kind?: keyof typeof HINTS } = {};
  return {
    title: files.name,
    get hint(): string {
      return chosen.kind ? HINTS[chosen.kind] : "";
    },
    async createAsync(context) {
      const { scene, panel, quality } = context;
      const model = gather(await files.loadAsync(scene, showProgress));
      const storm = new Storm({ quality, time: 60, dimming: 0.7, rain: { rate: 25, mist: 0.3 } });
      storm.attach(scene);

      chosen.kind ??= looksLikeLevel(model) ? "level" : "model";
      panel.gui.add(chosen, "kind", Object.keys(HINTS)).name("show as").onChange(replay);
      const options = panel.expose(panel.gui, storm, { preset: Object.keys(StormPresets), dimming: [0, 1] });
      const rain = panel.expose(panel.gui, storm.rain, { rate: [0, 120, 1], mist: [0, 1] });
      panel.addButton(panel.gui, "Strike", () => storm.lightning!.strike());
      panel.addCode(() => `new Storm(${literal({ ...options(), quality, time: 60, rain: rain() })}).attach(scene);`);
      if (chosen.kind === "model") storm.rain.shelterExclude = exhibit(context, model);
      else walkThrough(context, model, surround(model));
    },
  };
}
