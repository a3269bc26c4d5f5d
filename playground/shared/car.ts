import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreatePlane } from "@babylonjs/core/Meshes/Builders/planeBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Kit, type Triple } from "./kit.js";
import { createLitMaterial } from "./surfaces.js";

const [PAINT, TRIM, LAMP] = ["#c8321e", "#15171a", "#ff9a80"];
const WHEEL_RADIUS = 0.34;

export interface ICar {
  body: Mesh;
  cabin: Mesh[];
  windscreen: Mesh;
  wipers: TransformNode[];
  wheels: Mesh[];
  wheelRadius: number;
}

/** A small car with open side windows. It stands on the origin and faces +Z. */
export function createCar(scene: Scene): ICar {
  const material = createLitMaterial("car", scene, 0.35);
  const place = <T extends TransformNode>(node: T, parent: TransformNode, position: Triple): T => {
    node.parent = parent;
    node.position.set(...position);
    return node;
  };
  const shell = new Kit()
    .box(PAINT, [1.66, 0.52, 3.8], [0, 0.62, 0])
    .box(TRIM, [1.7, 0.16, 3.9], [0, 0.38, 0])
    .box(TRIM, [1.5, 0.08, 0.36], [0, 0.9, 0.53])
    .box(PAINT, [1.56, 0.06, 1.8], [0, 1.5, -0.45]);
  for (const side of [-1, 1]) {
    shell.tube(TRIM, [0.76 * side, 0.88, 0.85], [0.74 * side, 1.5, 0.42], 0.04);
    shell.tube(PAINT, [0.76 * side, 0.88, -1.7], [0.72 * side, 1.5, -1.3], 0.06);
    shell
      .box(LAMP, [0.34, 0.12, 0.04], [0.58 * side, 0.74, -1.9])
      .box(TRIM, [0.5, 0.45, 0.14], [0.38 * side, 1.05, -0.7]);
  }
  const body = shell.toMesh("car", material);
  const dryBox = (height: number, depth: number, centre: Triple): Mesh =>
    place(Object.assign(CreateBox("cabin", { width: 1.52, height, depth }, scene), { isVisible: false }), body, centre);
  const cabin = [dryBox(0.6, 1.9, [0, 1.18, -0.5]), dryBox(0.3, 0.5, [0, 0.93, 0.5])];

  const frame = place(new TransformNode("windscreen frame", scene), body, [0, 1.19, 0.635]);
  frame.rotation.x = -0.6;
  const windscreen = place(CreatePlane("windscreen", { width: 1.5, height: 0.76 }, scene), frame, [0, 0, 0]);
  windscreen.material = Object.assign(createLitMaterial("glass", scene, 0.05), { alpha: 0.06, backFaceCulling: false });
  const wipers = [-0.55, 0.1].map((x) => {
    const pivot = place(new TransformNode("wiper", scene), frame, [x, -0.36, 0.015]);
    new Kit().tube(TRIM, [0.08, 0, 0], [0.6, 0, 0], 0.007).toMesh("blade", material).parent = pivot;
    return pivot;
  });
  const wheels = [0, 1, 2, 3].map((corner) => {
    const tyre = new Kit().tube(TRIM, [-0.11, 0, 0], [0.11, 0, 0], WHEEL_RADIUS, WHEEL_RADIUS, 20);
    tyre.tube("#b9bec4", [-0.12, 0, 0], [0.12, 0, 0], 0.19);
    return place(tyre.toMesh("wheel", material), body, [
      corner & 1 ? 0.8 : -0.8,
      WHEEL_RADIUS,
      corner & 2 ? 1.2 : -1.2,
    ]);
  });
  return { body, cabin, windscreen, wipers, wheels, wheelRadius: WHEEL_RADIUS };
}
