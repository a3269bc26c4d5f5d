import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Storm } from "../../src/index.js";
import { createNullScene } from "./nullScene.js";

/** A storm with a scene of its own, not yet attached, and a record of its strikes. */
export function createStormRun(options?) {
  const scene = createNullScene();
  const storm = new Storm({ quality: "low", rain: { maxDrops: 30 }, ...options });
  const strikes = [];
  const thunders = [];
  storm.lightning?.onStrikeObservable.add(({ position }) => strikes.push({ at: storm.time, x: position.x }));
  storm.lightning?.onThunderObservable.add(({ position }) => thunders.push(position.x));
  const run = (frames: number, each?: (frame: number) => void) => {
    for (let frame = 0; frame < frames; frame++) {
      scene.render();
      each?.(frame);
    }
  };
  return { scene, storm, strikes, thunders, run };
}

/** A storm with a past: its wind and rates have changed, and it is in mid-transition. */
export function createWeatheredRun() {
  const played = createStormRun({ seed: 7, preset: { rate: 2, strikesPerMinute: 90 }, wetSurfaces: { soakTime: 20 } });
  const { scene, storm, run } = played;
  storm.attach(scene);
  run(60);
  storm.rain.wind = new Vector3(-6, 0, 2);
  storm.lightning.strikesPerMinute = 200;
  run(60);
  storm.windDirection = new Vector3(0, 0, -2);
  void storm.transitionToAsync({ rate: 80, wind: new Vector3(3, 0, 4), strikesPerMinute: 300, gloom: 1 }, 4);
  run(100);
  return played;
}
