import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateTorusKnot } from "@babylonjs/core/Meshes/Builders/torusKnotBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";

export function addDaylight(scene: Scene): Scene {
  new HemisphericLight("sky", Vector3.Up(), scene).intensity = 0.7;
  new DirectionalLight("sun", new Vector3(0.4, -1, 0.5), scene).intensity = 0.6;
  return scene;
}

/** 31 meshes: the ground, which is returned, and 30 boxes that stand around the space in front of the camera. */
export function addYard(scene: Scene): Mesh {
  const material = new StandardMaterial("yard", addDaylight(scene));
  material.diffuseColor = new Color3(0.6, 0.5, 0.4);
  for (let index = 0; index < 30; index++) {
    const box = CreateBox("box", { size: 1, height: 2 + (index % 3) }, scene);
    box.position.set(((index % 10) - 4.5) * 2, 1, 14 + Math.floor(index / 10) * 3);
    box.material = material;
  }
  const ground = CreateGround("ground", { width: 60, height: 60 }, scene);
  ground.material = material;
  return ground;
}

/** A PBR knot of that many triangles, in front of the camera. */
export function addStatue(scene: Scene, triangles: number): Mesh {
  const around = Math.round(Math.sqrt(triangles / 20));
  const segments = { tubularSegments: around, radialSegments: Math.round(triangles / around / 2) };
  const statue = CreateTorusKnot("statue", { radius: 1, tube: 0.3, ...segments }, addDaylight(scene));
  statue.position.set(0, 1.7, 6);
  statue.material = Object.assign(new PBRMaterial("statue", scene), { metallic: 0.2, roughness: 0.5 });
  return statue;
}
