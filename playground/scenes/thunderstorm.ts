import type { IDemoScene } from "../app/demoScene.js";
import { literal } from "../app/listing.js";
import { createShowcaseAsync, DUSK_STORM } from "../showcase/showcase.js";

const PRESETS = ["clear", "drizzle", "rain", "downpour", "thunderstorm"] as const;
const TRANSITION_SECONDS = 3;

export const thunderstorm: IDemoScene = {
  title: "Thunderstorm",
  hint: "Click to inflate the ship until it pops. Drag to look around.",
  async createAsync({ scene, quality, panel }) {
    const showcase = await createShowcaseAsync(scene, { quality });
    const storm = showcase.storm!;
    const lightning = storm.lightning!;
    showcase.camera.attachControl();

    const chosen: { preset: (typeof PRESETS)[number] } = { preset: "thunderstorm" };
    panel.gui
      .add(chosen, "preset", PRESETS)
      .onChange(() =>
        storm.transitionToAsync(chosen.preset === "thunderstorm" ? DUSK_STORM : chosen.preset, TRANSITION_SECONDS),
      );
    const own = panel.expose(panel.gui, storm, { clouds: true, dimming: [0, 1] });
    panel.addButton(panel.gui, "Strike", () => lightning.strike());
    panel.addButton(panel.gui, "Pop the ship", () => showcase.pop.start());
    const rain = panel.expose(panel.gui.addFolder("Rain").close(), storm.rain, {
      rate: [0, 120, 1],
      wind: [-12, 12, 0.1],
      gusts: [0, 1],
      mist: [0, 1],
      splashes: true,
      drips: true,
      shelter: true,
    });
    const wet = panel.expose(panel.gui.addFolder("Wet surfaces").close(), storm.wetSurfaces!, {
      pooling: [0, 1],
      beads: [0, 1],
      reflection: ["scene", "environment"],
    });
    const flashes = panel.expose(panel.gui.addFolder("Lightning").close(), lightning, {
      strikesPerMinute: [0, 30, 1],
      intensity: [0, 3],
      reducedFlashes: true,
    });
    panel.addCode(() => {
      const options = { ...chosen, quality, ...own(), rain: rain(), wetSurfaces: wet(), lightning: flashes() };
      return `new Storm(${literal(options)}).attach(scene);`;
    });
  },
};
