import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { DynamicTexture } from "@babylonjs/core/Materials/Textures/dynamicTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreatePlane } from "@babylonjs/core/Meshes/Builders/planeBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { seededRandom } from "../../src/core/random.js";
import { PuddleDecal, RainSystem, Wader } from "../../src/index.js";
import type { Stage } from "../../test/harness/stage.js";

type Painter = (context: CanvasRenderingContext2D, random: () => number) => void;

function paint(scene: Scene, painter: Painter): DynamicTexture {
  const texture = new DynamicTexture("painted", 512, scene, true);
  painter(texture.getContext() as CanvasRenderingContext2D, seededRandom(3));
  texture.update();
  texture.wrapU = texture.wrapV = Texture.WRAP_ADDRESSMODE;
  return texture;
}

const paving: Painter = (context, random) => {
  context.fillStyle = "#4a4743";
  context.fillRect(0, 0, 512, 512);
  for (let slab = 0; slab < 32; slab++) {
    context.fillStyle = `hsl(${25 + 20 * random()} ${4 + 5 * random()}% ${44 + 9 * random()}%)`;
    const [x, y] = [(slab % 4) * 128 + ((slab >> 2) % 2) * 64, (slab >> 2) * 64];
    for (const shift of [0, -512]) context.fillRect(x + shift + 1, y + 1, 125, 61);
  }
  for (let speck = 0; speck < 40000; speck++) {
    context.fillStyle = random() < 0.5 ? "#00000018" : "#ffffff14";
    context.fillRect(512 * random(), 512 * random(), 2, 2);
  }
};

const windows =
  (wall: string, pane: (random: () => number) => string): Painter =>
  (context, random) => {
    context.fillStyle = wall;
    context.fillRect(0, 0, 512, 512);
    for (let index = 0; index < 9; index++) {
      context.fillStyle = pane(random);
      for (const half of [0, 38])
        context.fillRect(55 + (index % 3) * 165 + half, 40 + Math.floor(index / 3) * 160, 34, 95);
    }
  };

function matte(scene: Scene, color: Color3, glow = Color3.Black()): PBRMaterial {
  const look = { metallic: 0, roughness: 0.85, albedoColor: color, emissiveColor: glow };
  return Object.assign(new PBRMaterial("matte", scene), look);
}

/** A paved square in front of a row of houses. Returns the ground. */
function buildSquare(scene: Scene, night: boolean): Mesh {
  const ground = CreateGround("ground", { width: 80, height: 80 }, scene);
  const slabs = Object.assign(paint(scene, paving), { uScale: 40, vScale: 40, anisotropicFilteringLevel: 4 });
  ground.material = Object.assign(matte(scene, Color3.White()), { albedoTexture: slabs });
  const sky = new HemisphericLight("sky", new Vector3(0.2, 1, -0.5), scene);
  sky.intensity = night ? 0.09 : 1.15;
  sky.diffuse = night ? new Color3(0.45, 0.6, 1) : Color3.White();
  scene.clearColor = (night ? new Color3(0.1, 0.14, 0.24) : new Color3(0.76, 0.85, 0.96)).toColor4();
  const panes = paint(
    scene,
    windows("#fff", () => "#38424c"),
  );
  const lit = paint(
    scene,
    windows("#000", (random) => (random() < 0.45 ? "#ffc27a" : "#000")),
  );
  ["#b5563c", "#d9b36a", "#5f8591", "#c9c2b2", "#8f4a42", "#70896b", "#d08a52"].forEach((color, index) => {
    const height = 5 + ((index * 5) % 3) * 1.3;
    const house = CreateBox("house", { width: 4, height, depth: 4, wrap: true }, scene);
    house.position.set((index - 3) * 4.6 + 1, height / 2, 19 + (index % 2) * 2);
    const wall = matte(scene, Color3.FromHexString(color).toLinearSpace(), night ? Color3.White() : Color3.Black());
    house.material = Object.assign(wall, { albedoTexture: panes, emissiveTexture: night ? lit : null });
  });
  const lamps = [new Color3(1, 0.55, 0.2), new Color3(0.35, 0.75, 1), new Color3(1, 0.25, 0.3)];
  lamps.forEach((color, index) => {
    const top = new Vector3([-2.6, 0.9, 4.6][index], [3, 3, 2.6][index], [9, 13, 11][index]);
    const post = CreateBox("post", { size: 0.08, height: top.y }, scene);
    post.position.set(top.x, top.y / 2 - 0.1, top.z);
    post.material = matte(scene, new Color3(0.02, 0.02, 0.02));
    const globe = CreateSphere("globe", { diameter: 0.4, segments: 12 }, scene);
    globe.position = top;
    globe.material = matte(scene, Color3.White(), color.scale(night ? 4 : 0));
    if (night) Object.assign(new PointLight("lamp", top, scene), { diffuse: color, intensity: 30 });
  });
  return ground;
}

function look(scene: Scene, from: Vector3, at: Vector3): void {
  const camera = scene.activeCamera as FreeCamera;
  camera.position.copyFrom(from);
  camera.setTarget(at);
}

const pawPrint: Painter = (context) => {
  context.fillRect(0, 0, 512, 512);
  context.fillStyle = "#fff";
  const pads = [
    256, 350, 150, 115, 0, 80, 215, 58, 78, -0.5, 190, 110, 62, 88, -0.15, 322, 110, 62, 88, 0.15, 432, 215, 58, 78,
    0.5,
  ];
  for (let at = 0; at < pads.length; at += 5) {
    context.beginPath();
    context.ellipse(pads[at], pads[at + 1], pads[at + 2], pads[at + 3], pads[at + 4], 0, 7);
    context.fill();
  }
};

const SIZE = { width: 800, height: 450, antialias: true };

export default async (stage: Stage): Promise<void> => {
  const day = await stage.scene(SIZE);
  const ground = buildSquare(day, false);
  const mask = paint(day, pawPrint);
  const painted = new PuddleDecal({
    mask,
    size: new Vector2(2.6, 3.6),
    position: new Vector3(0.8, 0, 0.6),
    softness: 0.15,
  });
  ground.addBehavior(painted);
  const card = CreatePlane("mask", { size: 0.3 }, day);
  card.material = Object.assign(new StandardMaterial("mask", day), { emissiveTexture: mask, disableLighting: true });
  card.parent = day.activeCamera;
  card.position.set(-0.38, 0, 1);
  look(day, new Vector3(0, 1.45, -3.2), new Vector3(0, 0, 0.2));
  day.activeCamera!.fov = 0.65;
  painted.reflectionExclude = [card];
  stage.keep("puddle-mask", await stage.capture(day));
  card.dispose();
  painted.dispose();

  ground.addBehavior(new PuddleDecal({ size: new Vector2(6.5, 5), position: new Vector3(0, 0, 1), seed: 4 }));
  const ball = CreateSphere("ball", { diameter: 0.3 }, day);
  ball.material = Object.assign(matte(day, new Color3(0.8, 0.08, 0.03)), { roughness: 0.35 });
  ball.position.set(-2.1, 0.15, 1.5);
  ball.addBehavior(new Wader({ strength: 1.5 }));
  day.onBeforeRenderObservable.add(() => ball.position.addInPlaceFromFloats(0.06, 0, -0.024));
  look(day, new Vector3(0, 1, -2), new Vector3(0, 0.1, 0.9));
  day.useConstantAnimationDeltaTime = false;
  day.getEngine().getDeltaTime = () => 64;
  await stage.ready(day);
  day.getEngine().setSize(80, 45);
  stage.render(day, 50);
  day.getEngine().setSize(SIZE.width, SIZE.height);
  stage.keep("puddle-wake", await stage.capture(day));

  const night = await stage.scene(SIZE);
  buildSquare(night, true).addBehavior(
    new PuddleDecal({ size: new Vector2(6, 8), position: new Vector3(0, 0, 1.5), seed: 9 }),
  );
  new RainSystem({ rate: 14, time: 3, mist: 0.2, splashes: false }).attach(night);
  look(night, new Vector3(0, 0.9, -2.6), new Vector3(0, 0.45, 2));
  stage.keep("puddle-night", await stage.capture(night));
};
