import { createNightDrive } from "../../playground/shared/nightDrive.js";
import { Storm, WetGlass } from "../../src/index.js";
import type { Stage } from "../../test/harness/stage.js";

export default async (stage: Stage): Promise<void> => {
  const scene = await stage.scene({ width: 800, height: 450, antialias: true });
  const { windscreen, blades, intangibles, controls } = createNightDrive(scene);
  const storm = new Storm({ time: 60, lens: true, lightning: false, rain: { shelterExclude: intangibles } });
  storm.attach(scene);
  windscreen.addBehavior(new WetGlass({ wipers: blades, time: 60 }));
  const keep = async (name: string, frames: number): Promise<void> => {
    await stage.capture(scene);
    // Long steps, of which few are needed.
    scene.useConstantAnimationDeltaTime = false;
    scene.getEngine().getDeltaTime = () => 90;
    for (let frame = 1; frame < frames; frame++) await stage.capture(scene);
    stage.keep(name, stage.frame(scene));
  };
  controls.pause = 0;
  await keep("glass-windscreen", 5);
  Object.assign(controls, { outside: true, speed: 14 });
  storm.lens!.splash(1.2);
  await keep("glass-lens", 14);
};
