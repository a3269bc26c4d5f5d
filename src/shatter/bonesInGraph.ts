import type { Material } from "@babylonjs/core/Materials/material.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { BonesBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/bonesBlock.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { Cleanup } from "../core/cleanup.js";
import { perScene } from "../core/perScene.js";
import { editGraph } from "../deform/editGraph.js";

const splicesOf = /* @__PURE__ */ perScene(() => new WeakMap<Material, { users: number; undo: Cleanup }>());

/**
 * Gives a node material that has none a stock `BonesBlock`, which does nothing on meshes without a skeleton, until
 * every caller has called the function that it got.
 */
export function addBonesToGraph(material: Material | null): () => void {
  if (material?.getClassName() !== "NodeMaterial") return () => {};
  const graph = material as NodeMaterial;
  const splices = splicesOf(graph.getScene());
  let splice = splices.get(graph);
  if (!splice) {
    if (hasBones(graph)) return () => {};
    splices.set(graph, (splice = { users: 0, undo: new Cleanup() }));
  }
  const { undo } = splice;
  if (splice.users++ === 0) editGraph(graph, () => spliceBones(graph, undo));
  return () => {
    if (--splice.users === 0) editGraph(graph, () => undo.run());
  };
}

function hasBones(graph: NodeMaterial): boolean {
  return graph.attachedBlocks.some((block) => block.getClassName() === "BonesBlock");
}

/** The outputs that give a matrix from the mesh's own space. Bones multiply each of them on the right. */
function matrixOutputsOf(graph: NodeMaterial): NodeMaterialConnectionPoint[] {
  const { World, WorldView, WorldViewProjection } = NodeMaterialSystemValues;
  return graph.attachedBlocks
    .filter(
      (block) =>
        block.getClassName() === "InstancesBlock" ||
        (block instanceof InputBlock && [World, WorldView, WorldViewProjection].includes(block.systemValue!)),
    )
    .map((block) => block.outputs[0]);
}

function spliceBones(graph: NodeMaterial, undo: Cleanup): void {
  if (hasBones(graph)) return;
  const add = <T extends NodeMaterialBlock>(block: T): T => {
    undo.add(() => graph.removeBlock(block));
    return block;
  };
  const attribute = (name: string): NodeMaterialConnectionPoint =>
    (
      graph.getInputBlockByPredicate((input) => input.isAttribute && input.name === name) ??
      add(new InputBlock(name).setAsAttribute(name))
    ).output;
  let attributes: NodeMaterialConnectionPoint[] | undefined;
  for (const output of matrixOutputsOf(graph)) {
    const readers = output.endpoints.filter(({ ownerBlock }) =>
      /^(Transform|Multiply)Block$/.test(ownerBlock.getClassName()),
    );
    if (readers.length === 0) continue;
    const bones = add(new BonesBlock("shards"));
    attributes ??= ["matricesIndices", "matricesWeights"].map(attribute);
    attributes[0].connectTo(bones.matricesIndices);
    attributes[1].connectTo(bones.matricesWeights);
    output.connectTo(bones.world);
    for (const reader of readers) reroute(reader, bones.output);
    undo.add(() => {
      for (const reader of [...bones.output.endpoints]) reroute(reader, output);
      for (const input of bones.inputs) input.connectedPoint?.disconnectFrom(input);
    });
  }
}

function reroute(reader: NodeMaterialConnectionPoint, output: NodeMaterialConnectionPoint): void {
  reader.connectedPoint!.disconnectFrom(reader);
  output.connectTo(reader, true);
}
