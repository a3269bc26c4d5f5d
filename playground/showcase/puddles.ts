import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { PuddleDecal, type Quality } from "../../src/index.js";
import { PUDDLES } from "./layout.js";

export function addPuddles(ground: Mesh, quality: Quality): PuddleDecal[] {
  return PUDDLES.map(([x, z, width, length, seed]) => {
    const puddle = new PuddleDecal({
      position: new Vector3(x, 0, z),
      size: new Vector2(width, length),
      seed,
      reflectance: 0.14,
      quality,
    });
    ground.addBehavior(puddle);
    return puddle;
  });
}
