import { Storm, StormPresets } from "../../src/index.js";
import type { IDemoScene } from "../app/demoScene.js";
import { literal } from "../app/listing.js";
import { createOrbitCamera } from "../shared/camera.js";
import { onTap } from "../shared/pointer.js";
import { HANGAR } from "../showcase/layout.js";
import { createSet } from "../showcase/set.js";
import { addWalker } from "./walker.js";

export const listen: IDemoScene = {
  title: "Listen",
  hint: "Every sound is computed. Drag or use WASD to walk in under the roof, and click for thunder.",
  async createAsync(context) {
    const { scene, quality, panel, sound, signal } = context;
    // In line with the lane into the hangar, and close, since the camera is what hears.
    const camera = createOrbitCamera(scene, [5.6, 1.8, -0.2], [7.5, 1.2, 3.3]);
    const set = createSet(camera, quality);
    const { figure } = addWalker(context, camera, set);
    figure.root.rotation.y = HANGAR.yaw;
    const rain = { shelterExclude: [...set.intangibles, figure.root] };
    const storm = new Storm({ quality, time: 60, rain });
    storm.attach(scene);
    const { enabled } = sound;
    sound.enabled = true;
    signal.addEventListener("abort", () => (sound.enabled &&= enabled));

    const strike = (): void => storm.lightning!.strike();
    onTap(scene, strike);
    panel.expose(panel.gui, storm, { preset: Object.keys(StormPresets) });
    panel.addButton(panel.gui, "Strike", strike);
    const rainOptions = panel.expose(panel.gui, storm.rain, { rate: [0, 120, 1], wind: [-20, 20, 0.1] });
    const volume: [number, number] = [0, 2];
    panel.expose(panel.gui.addFolder("Sound"), sound, {
      volume,
      rainVolume: volume,
      thunderVolume: volume,
      windVolume: volume,
      stepVolume: volume,
    });
    panel.addCode(
      () => `new Storm(${literal({ preset: storm.preset, quality, rain: rainOptions() })}).attach(scene);
for (const foot of feet) foot.addBehavior(new Wader());`,
    );
  },
};
