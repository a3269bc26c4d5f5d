import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { BonesBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/bonesBlock.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { GraphEdit } from "../../engine/materials/graphSplice.js";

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

/** Gives a graph that has none a stock `BonesBlock`, which does nothing on meshes without a skeleton. */
export function spliceBones(edit: GraphEdit): void {
  const graph = edit.material;
  if (graph.attachedBlocks.some((block) => block.getClassName() === "BonesBlock")) return;
  const attribute = (name: string): NodeMaterialConnectionPoint =>
    (
      graph.getInputBlockByPredicate((input) => input.isAttribute && input.name === name) ??
      edit.add(new InputBlock(name).setAsAttribute(name))
    ).output;
  for (const output of matrixOutputsOf(graph)) {
    const readers = output.endpoints.filter(({ ownerBlock }) =>
      /^(Transform|Multiply|Inflate)Block$/.test(ownerBlock.getClassName()),
    );
    if (readers.length === 0) continue;
    const bones = edit.add(new BonesBlock("shards"));
    edit.connect(attribute("matricesIndices"), bones.matricesIndices);
    edit.connect(attribute("matricesWeights"), bones.matricesWeights);
    edit.connect(output, bones.world);
    for (const reader of readers) edit.connect(bones.output, reader);
  }
}
