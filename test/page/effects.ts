import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** A lit ground and a box in front of the scene's camera, for any behavior to attach to. */
export function addProps(scene: Scene) {
  new HemisphericLight("sky", Vector3.Up(), scene);
  const ground = CreateGround("ground", { width: 20, height: 20 }, scene);
  const box = CreateBox("box", {}, scene);
  box.position.y = 1;
  ground.material = box.material = new StandardMaterial("props", scene);
  ground.material.diffuseColor.set(0.7, 0.5, 0.3);
  scene.clearColor.set(0.3, 0.5, 0.8, 1);
  scene.activeCamera.position.set(0, 2, -5);
  scene.activeCamera.rotation.x = 0.2;
  return { scene, camera: scene.activeCamera, ground, box };
}

/**
 * Every behavior: the props that it attaches to (a node first, where it takes one), options with which it shows, and a
 * number among them to change.
 */
export const EFFECTS = {
  RainSystem: { targets: ["camera", "scene"], options: { rate: 50, maxDrops: 4000 }, change: { rate: 30 } },
  PuddleDecal: { targets: ["ground", "scene"], options: { size: 4, opacity: 0.8 }, change: { level: 0.9 } },
  Wader: { targets: ["box"], options: { radius: 0.3 }, change: { strength: 0.5 } },
  InflateBehavior: { targets: ["box"], options: { amount: 0.3 }, change: { amount: 0.4 } },
  ShatterBehavior: { targets: ["box"], options: { progress: 0.15 }, change: { progress: 0.2 } },
  WetSurfaces: { targets: ["ground", "scene"], options: { wetness: 1 }, change: { wetness: 0.9 } },
  WetGlass: { targets: ["box"], options: { amount: 1, dropSize: 20 }, change: { amount: 0.9 } },
  LensDrops: { targets: ["camera", "scene"], options: { intensity: 2 }, change: { intensity: 1.5 } },
  Lightning: { targets: ["scene"], options: { strikesPerMinute: 0 }, change: { intensity: 0.9 } },
  Storm: { targets: ["scene"], options: { quality: "low" }, change: { dimming: 0.5 } },
};

export function attachTo(target, behavior): void {
  if (target.addBehavior) target.addBehavior(behavior);
  else behavior.attach(target);
}
