import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import "@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { createNullScene } from "../../test/harness/nullScene.js";
import { Storm } from "./storm.js";

test("a hidden sun's shadows fade and are not drawn, unless their map would miss its turn", () => {
  const scene = createNullScene();
  new HemisphericLight("sky", Vector3.Up(), scene);
  const shadows = new ShadowGenerator(64, new DirectionalLight("sun", Vector3.Down(), scene));
  shadows.darkness = 0.2;
  const map = shadows.getShadowMap();
  const drawn = jest.spyOn(map, "render");
  let darkness;
  scene.onBeforeDrawPhaseObservable.add(() => (darkness = shadows.darkness));
  const frame = () => {
    drawn.mockClear();
    scene.render();
    return [drawn.mock.calls.length, darkness];
  };
  const storm = new Storm({ lightning: false });
  storm.attach(scene);
  expect(frame()).toEqual([0, 1]);
  expect(shadows.darkness).toBe(0.2);
  map.refreshRate = 0;
  expect(frame()).toEqual([1, 1]);
  map.refreshRate = 1;
  storm.preset = "clear";
  expect(frame()).toEqual([1, 0.2]);
});
