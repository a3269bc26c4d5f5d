import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { perScene } from "../core/perScene.js";
import type { IMeshGeometry } from "./meshGeometry.js";
import { readPosedGeometry } from "./posedGeometry.js";

/** The shape that a shader gives a mesh, for another effect to start from. */
export interface IDrawnShape {
  /** 0 while the shape is the mesh's own. Otherwise it changes whenever the shape does, apart from the pose. */
  version(): number;
  read(world: Matrix): IMeshGeometry;
  /** Works out now what was left to later slices. */
  readonly settle: () => void;
}

export const drawnShapesOf = /* @__PURE__ */ perScene(() => new WeakMap<AbstractMesh, IDrawnShape>());

export function drawnShapeVersion(mesh: AbstractMesh): number {
  return drawnShapesOf(mesh.getScene()).get(mesh)?.version() ?? 0;
}

/** For what takes a model's shape for good. */
export function settleDrawnShapes(root: TransformNode): void {
  const shapes = drawnShapesOf(root.getScene());
  for (const mesh of [root as AbstractMesh, ...root.getChildMeshes()]) shapes.get(mesh)?.settle();
}

/**
 * A mesh as it is drawn now, posed and inflated, in its local space. It may have more vertices and triangles than the
 * mesh. For a thin instance, `world` is that instance's whole world matrix.
 */
export function readDrawnGeometry(mesh: AbstractMesh, world = mesh.computeWorldMatrix(true)): IMeshGeometry {
  const shape = drawnShapesOf(mesh.getScene()).get(mesh);
  return shape?.version() ? shape.read(world) : readPosedGeometry(mesh);
}
