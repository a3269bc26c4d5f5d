import { Storm, StormPresets, WetGlass } from "../../src/index.js";
import type { IDemoScene } from "../app/demoScene.js";
import { literal } from "../app/listing.js";
import { createNightDrive } from "../shared/nightDrive.js";
import { onTap } from "../shared/pointer.js";

const CRUISING_SPEED = 18;

export const windscreen: IDemoScene = {
  title: "Windscreen",
  hint: "Click to drive off, and again to stop. Go outside for beads on the paint and drops on the lens.",
  async createAsync({ scene, quality, panel }) {
    const { windscreen: pane, blades, intangibles, controls } = createNightDrive(scene);
    const storm = new Storm({ quality, time: 60, lens: true, rain: { shelterExclude: intangibles } });
    storm.attach(scene);
    const glass = new WetGlass({ wipers: blades, quality });
    pane.addBehavior(glass);

    onTap(scene, () => (controls.speed = controls.speed > 0 ? 0 : CRUISING_SPEED));
    panel.expose(panel.gui, storm, { preset: Object.keys(StormPresets) });
    panel.expose(panel.gui, controls, { speed: [0, 30, 1], wipers: true, pause: [0, 6], outside: true });
    const own = panel.expose(panel.gui.addFolder("Glass"), glass, {
      dropSize: [0.5, 3],
      refraction: true,
      airflow: true,
    });
    const lensFolder = panel.gui.addFolder("Lens");
    const lens = panel.expose(lensFolder, storm.lens!, { intensity: [0, 4] });
    panel.addButton(lensFolder, "Splash", () => storm.lens!.splash());
    panel.addCode(
      () => `new Storm(${literal({ preset: storm.preset, quality, lens: lens() })}).attach(scene);
const glass = new WetGlass(${literal({ ...own(), quality })});
glass.wipers = blades;
windscreen.addBehavior(glass);`,
    );
  },
};
