import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";

/** Where each node was last found, which spares the search in every later frame. */
const places = /* @__PURE__ */ new WeakMap<Node, number>();

/** False for a mesh or transform node that waits in an `AssetContainer` or a pool: it has a scene, but is not drawn. */
export function isInScene(node: Node): boolean {
  const scene = node.getScene();
  const listed: readonly Node[] = node instanceof AbstractMesh ? scene.meshes : scene.transformNodes;
  if (listed[places.get(node) ?? 0] === node) return true;
  const place = listed.indexOf(node);
  if (place >= 0) places.set(node, place);
  return place >= 0;
}
