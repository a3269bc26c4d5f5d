import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateIcoSphere } from "@babylonjs/core/Meshes/Builders/icoSphereBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { seededRandom } from "../../src/core/random.js";
import { PuddleDecal, Storm } from "../../src/index.js";
import type { Stage } from "../../test/harness/stage.js";

/** A lighthouse and its keeper's cottage at the end of a paved road. Returns the road. */
function buildHeadland(scene: Scene, shadows: ShadowGenerator): Mesh {
  const paint = (hex: string, roughness = 0.85): PBRMaterial =>
    Object.assign(new PBRMaterial(hex, scene), {
      albedoColor: Color3.FromHexString(hex).toLinearSpace(),
      metallic: 0,
      roughness,
    });
  const [white, red, iron, stone, grass, pine] = ["#e8e4da", "#b5362c", "#2c3036", "#84817c", "#66803f", "#2f5232"].map(
    (hex) => paint(hex),
  );
  const glow = Object.assign(paint("#000000"), { emissiveColor: new Color3(1.6, 0.9, 0.35) });
  const place = (mesh: Mesh, material: PBRMaterial, x: number, y: number, z: number): Mesh => {
    mesh.position.set(x, y, z);
    mesh.material = material;
    mesh.receiveShadows = true;
    if (y > 0.1 && z < 60) shadows.addShadowCaster(mesh);
    return mesh;
  };
  const drum = (height: number, diameterBottom: number, diameterTop: number, tessellation = 24): Mesh =>
    CreateCylinder("drum", { height, diameterBottom, diameterTop, tessellation }, scene);
  const box = (width: number, height: number, depth: number): Mesh => CreateBox("box", { width, height, depth }, scene);

  place(CreateGround("grass", { width: 1200, height: 1200 }, scene), grass, 0, -0.03, 0);
  for (let band = 0; band < 5; band++)
    place(drum(2.2, 4 - band * 0.3, 3.7 - band * 0.3), band % 2 ? red : white, -7, 1.1 + band * 2.2, 26);
  place(drum(0.3, 3, 3.6), iron, -7, 11.15, 26);
  place(drum(1.4, 1.7, 1.7, 8), glow, -7, 12, 26);
  place(drum(1.2, 2.6, 0), red, -7, 13.3, 26);
  for (let bar = 0; bar < 8; bar++)
    place(box(0.09, 1.4, 0.09), iron, -7 + 0.9 * Math.cos(bar * 0.785), 12, 26 + 0.9 * Math.sin(bar * 0.785));
  place(box(7, 2.8, 4.4), white, -11, 1.4, 22);
  const roof = place(drum(7.6, 6, 6, 3).convertToFlatShadedMesh(), red, -11, 3.5, 22);
  roof.rotation.z = Math.PI / 2;
  roof.scaling.x = 0.5;
  place(box(0.7, 1.6, 0.7), stone, -13, 4.9, 22);
  place(box(1, 2, 0.1), iron, -11, 1, 19.8);
  for (const x of [-13.1, -8.9]) place(box(0.9, 0.9, 0.1), glow, x, 1.6, 19.8);
  for (let post = 0; post < 12; post++) {
    place(box(0.14, 1.1, 0.14), white, 4.3, 0.55, post * 2.4 - 2);
    for (const y of post < 11 ? [0.5, 0.9] : []) place(box(0.05, 0.1, 2.4), white, 4.3, y, post * 2.4 - 0.8);
  }
  place(box(0.1, 3.4, 0.1), iron, -4.2, 1.7, 8);
  place(drum(0.4, 0.22, 0.36, 6), glow, -4.2, 3.6, 8);
  place(drum(0.2, 0.55, 0, 6), iron, -4.2, 3.9, 8);
  const random = seededRandom(3);
  for (let index = 0; index < 26; index++) {
    const [x, z, size] = [(index % 2 ? 1 : -1) * (20 + 45 * random()), 45 + 60 * random(), 2 + 2 * random()];
    for (let tier = 1; tier < 4; tier++)
      place(drum(size * 1.3, size * (1.7 - 0.35 * tier), 0, 7), pine, x, size * 0.7 * tier, z);
    const rock = CreateIcoSphere("rock", { radius: 0.15 + 0.6 * random() ** 3, subdivisions: 1 }, scene);
    place(rock, stone, Math.sign(x) * (5 + 9 * random()), 0.11, 2 + 16 * random()).rotation.setAll(index);
    const hill = CreateIcoSphere(
      "hill",
      { radius: 50, radiusY: 6 + 16 * random(), subdivisions: 3, flat: false },
      scene,
    );
    if (index < 12) place(hill, grass, Math.sign(x) * (110 + 170 * random()), -2, 240 + 120 * random());
    else hill.dispose();
  }
  return place(CreateGround("road", { width: 7.5, height: 44 }, scene), paint("#77746f"), 0, 0, 12);
}

export default async (stage: Stage): Promise<void> => {
  const scene = await stage.scene({ width: 800, height: 450, antialias: true });
  const camera = scene.activeCamera as FreeCamera;
  camera.position.set(1, 1.3, -6);
  camera.setTarget(new Vector3(0, 5.6, 26));
  scene.clearColor = new Color4(0.5, 0.72, 0.96, 1);
  Object.assign(scene, { fogMode: Scene.FOGMODE_EXP, fogDensity: 0.002, fogColor: new Color3(0.6, 0.76, 0.92) });
  const sky = new HemisphericLight("sky", Vector3.Up(), scene);
  Object.assign(sky, { intensity: 0.6, diffuse: new Color3(0.85, 0.92, 1), groundColor: new Color3(0.25, 0.25, 0.2) });
  const sun = new DirectionalLight("sun", new Vector3(-0.7, -0.6, 0.35), scene);
  Object.assign(sun, { intensity: 2.6, diffuse: new Color3(1, 0.94, 0.82), autoCalcShadowZBounds: true });
  const lamp = new PointLight("lamp", new Vector3(-4, 3.3, 7.8), scene);
  Object.assign(lamp, { intensity: 14, diffuse: new Color3(1, 0.65, 0.3) });
  const shadows = Object.assign(new ShadowGenerator(2048, sun), { bias: 0.003, usePercentageCloserFiltering: true });
  const road = buildHeadland(scene, shadows);
  stage.keep("storm-before", await stage.capture(scene));

  const storm = new Storm({ preset: { rate: 0, cloudCover: 0.66, gloom: 0.55 }, timeScale: 0 });
  storm.attach(scene);
  stage.keep("storm-gathering", await stage.capture(scene));

  storm.preset = "thunderstorm";
  storm.lightning!.strikesPerMinute = 0;
  storm.time = 60;
  road.addBehavior(new PuddleDecal({ position: new Vector3(1.4, 0, 0.6), size: 5.5 }));
  stage.keep("storm-after", await stage.capture(scene));

  sky.intensity = 0.08;
  sun.intensity = 0.05;
  await stage.capture(scene);
  storm.lightning!.strike(new Vector3(150, 0, 800));
  stage.keep("storm-lightning", stage.frame(scene));
};
