import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { GridMaterial } from "@babylonjs/materials/grid/gridMaterial.js";
import { SkyMaterial } from "@babylonjs/materials/sky/skyMaterial.js";
import { setEnvironment } from "../shared/environment.js";

const [HORIZON, ZENITH, FLOOR] = [new Color3(0.8, 0.8, 0.82), new Color3(0.5, 0.62, 0.8), new Color3(0.3, 0.33, 0.38)];

const SKIES = {
  fair: { turbidity: 3, rayleigh: 2, luminance: 0.8 },
  grey: { turbidity: 20, rayleigh: 9, luminance: 1.08 },
};

const HAZES = { fair: new Color3(0.64, 0.73, 0.76), grey: new Color3(0.44, 0.49, 0.5) };

export function addDaylight(scene: Scene): void {
  new DirectionalLight("sun", new Vector3(-0.5, -0.8, 0.45), scene).intensity = 2.4;
  setEnvironment(scene, ({ y }) => (y < 0 ? FLOOR : Color3.Lerp(HORIZON, ZENITH, Math.sqrt(y))));
}

/** Daylight, a sky and a grid. Returns the ground. */
export function createStudio(scene: Scene, weather: keyof typeof SKIES): Mesh {
  addDaylight(scene);
  const sky = Object.assign(CreateBox("sky", { size: 1000 }, scene), { infiniteDistance: true, applyFog: false });
  sky.material = Object.assign(new SkyMaterial("sky", scene), {
    backFaceCulling: false,
    useSunPosition: true,
    sunPosition: new Vector3(50, 80, -45),
    cameraOffset: new Vector3(0, 50, 0),
    ...SKIES[weather],
  });
  const ground = CreateGround("ground", { width: 600, height: 600, subdivisions: 8 }, scene);
  ground.material = Object.assign(new GridMaterial("grid", scene), {
    mainColor: new Color3(0.13, 0.16, 0.21),
    lineColor: new Color3(0.3, 0.38, 0.48),
    majorUnitFrequency: 5,
  });
  Object.assign(scene, { fogMode: Scene.FOGMODE_EXP2, fogDensity: 0.011, fogColor: HAZES[weather].clone() });
  return ground;
}
