import { TargetCamera } from "@babylonjs/core/Cameras/targetCamera.js";
import "@babylonjs/core/Collisions/collisionCoordinator.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { frameSeconds } from "../../src/core/frameLoop.js";
import { Wader } from "../../src/index.js";
import type { IDemoContext } from "../app/demoScene.js";
import { watchSteering } from "../scenes/steering.js";
import { fitFieldOfView } from "../shared/camera.js";

// In metres, seconds and radians.
const SMALLEST_LEVEL = 10;
const [EYE_HEIGHT, STEP_HEIGHT, BODY_RADIUS] = [1.65, 0.45, 0.3];
const [WALKING_SPEED, TURNING_SPEED, FALLING_SPEED] = [3.5, 1.7, 6];
/** Places tried for the start, along each side of the level. */
const START_GRID = 9;

/** A level is wide and low. Something with a skeleton and no more is a creature that was made in centimetres. */
export function looksLikeLevel(model: TransformNode): boolean {
  const { min, max } = model.getHierarchyBoundingVectors();
  const { x, y, z } = max.subtract(min);
  const isCreature = model.getChildMeshes().every((mesh) => mesh.skeleton || mesh.getTotalVertices() === 0);
  return Math.max(x, z) >= SMALLEST_LEVEL && y < 0.7 * Math.max(x, z) && !isCreature;
}

function pickSolid(scene: Scene, origin: Vector3, direction: Vector3): { point: Vector3; distance: number } | null {
  const hit = scene.pickWithRay(new Ray(origin, direction), (mesh) => mesh.checkCollisions);
  return hit?.pickedPoint ? { point: hit.pickedPoint, distance: hit.distance } : null;
}

/** A spot near the middle that is open to the sky, and as low as most of the level: so not a roof. */
function findStart(model: TransformNode): Vector3 {
  const { min, max } = model.getHierarchyBoundingVectors();
  const spots = Array.from({ length: START_GRID ** 2 }, (_, index) => {
    const share = new Vector3((index % START_GRID) + 0.47, START_GRID, Math.floor(index / START_GRID) + 0.47);
    const above = max
      .subtract(min)
      .multiply(share.scale(1 / START_GRID))
      .add(min);
    return pickSolid(model.getScene(), above.addInPlaceFromFloats(0, 1, 0), Vector3.Down())?.point;
  }).filter((spot) => spot !== undefined);
  const middle = Vector3.Center(min, max);
  const floor = spots.map(({ y }) => y).sort((first, second) => first - second)[spots.length >> 2];
  const cost = ({ x, y, z }: Vector3): number => Math.hypot(x - middle.x, z - middle.z) + 20 * Math.abs(y - floor);
  return spots.sort((first, second) => cost(first) - cost(second))[0] ?? middle;
}

/** Of eight ways, the one with the farthest thing to see. */
function findBearing(scene: Scene, eye: Vector3): number {
  const bearings = Array.from({ length: 8 }, (_, index) => (index * Math.PI) / 4);
  const views = bearings.map(
    (turn) => pickSolid(scene, eye, new Vector3(Math.sin(turn), 0, Math.cos(turn)))?.distance ?? 5,
  );
  return bearings[views.indexOf(Math.max(...views))];
}

/** Lets the player walk through a level at its own size, in the first person. `ground` catches a fall off its edge. */
export function walkThrough({ scene, panel, signal }: IDemoContext, model: TransformNode, ground: Mesh): void {
  for (const mesh of model.getChildMeshes()) mesh.checkCollisions = true;
  const body = new Mesh("walker", scene);
  body.position = findStart(model);
  // It floats a step above the floor, so that it clears kerbs and stairs.
  body.ellipsoid.set(BODY_RADIUS, (EYE_HEIGHT - STEP_HEIGHT) / 2, BODY_RADIUS);
  body.ellipsoidOffset.y = (EYE_HEIGHT + STEP_HEIGHT) / 2;
  body.rotation.y = findBearing(scene, body.position.add(new Vector3(0, EYE_HEIGHT, 0)));
  const camera = new TargetCamera("camera", new Vector3(0, EYE_HEIGHT, 0), scene);
  Object.assign(camera, { parent: body, minZ: 0.1, maxZ: 1500 });
  fitFieldOfView(camera, 0.95);
  Object.assign(new TransformNode("feet", scene), { parent: body }).addBehavior(new Wader());
  panel.addCode(() => "feet.addBehavior(new Wader());");

  const readSteering = watchSteering(scene.getEngine().getRenderingCanvas()!, signal);
  let floor = body.position.y;
  scene.onBeforeRenderObservable.add(() => {
    const seconds = Math.min(frameSeconds(scene), 0.1);
    const { x: turn, y: ahead } = readSteering();
    const { position, rotation } = body;
    rotation.y += turn * TURNING_SPEED * seconds;
    if (ahead !== 0) {
      const { y } = position;
      body.moveWithCollisions(body.calcMovePOV(0, 0, -ahead * WALKING_SPEED * seconds));
      position.y = y;
      const knee = position.add(new Vector3(0, STEP_HEIGHT, 0));
      floor = pickSolid(scene, knee, Vector3.Down())?.point.y ?? ground.position.y;
    }
    position.y = Math.max(floor, position.y - FALLING_SPEED * seconds);
  });
}
