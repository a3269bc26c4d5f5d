import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Node } from "@babylonjs/core/node.js";
import { booleanOption, describeValue, nullable, parseOption } from "../../core/optionRules.js";
import { perScene } from "../../core/perScene.js";
import { recordSlotOf } from "../../engine/meshes/changes/recordSlot.js";

const marksOf = /* @__PURE__ */ perScene(() => ({ nodes: null as WeakMap<Node, boolean | null> | null }));

/**
 * Says whether the meshes at and below a node are sky, which overrules the guess. Sky keeps no rain off, never gets wet,
 * and lies behind clouds and bolts. The mark nearest to a mesh counts, and null takes a mark away.
 * @example
 * setSky(paintedBackdrop, true);
 * setSky(stadium, false);
 */
export function setSky(node: Node, isSky: boolean | null): void {
  if (!(node instanceof Node))
    throw new TypeError(`setSky: the first argument must be a node, not ${describeValue(node)}.`);
  if (isSky === undefined) throw new TypeError("setSky: isSky must be true or false, or null, not undefined.");
  const mark = parseOption("setSky", "isSky", nullable(booleanOption(true)), isSky, false);
  (marksOf(node.getScene()).nodes ??= new WeakMap()).set(node, mark);
  const { record } = recordSlotOf(node.getScene());
  for (const mesh of [node as AbstractMesh, ...node.getChildMeshes()]) record?.report(mesh);
}

/** What the user has said of a mesh, or null. */
export function skyMarkOf(mesh: AbstractMesh): boolean | null {
  const { nodes } = marksOf(mesh.getScene());
  let mark: boolean | null = null;
  for (let node: Node | null = mesh; nodes && node && mark === null; node = node.parent) mark = nodes.get(node) ?? null;
  return mark;
}
