import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import type { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { emitFunctions } from "../../engine/materials/blockCode.js";
import type { GraphEdit } from "../../engine/materials/graphSplice.js";
import { systemValue } from "../../render/graph/nodeGraph.js";
import { bindTexture } from "../../render/shader/bindTexture.js";
import { chunkSource } from "../../render/shader/shaderChunk.js";
import { hasInflateField } from "./fieldMeshes.js";
import { InflateBlock } from "./inflateBlock.js";
import { FIELD_SAMPLER, FIELD_UNIFORMS, inflateFieldChunk, INSTANCE_ATTRIBUTE } from "./inflateChunks.js";

type Port = NodeMaterialConnectionPoint;

/** Takes its direction and amount from the field of whichever mesh is drawn. Without `world` it rounds a normal. */
class FieldInflateBlock extends InflateBlock {
  public override prepareDefines(defines: NodeMaterialDefines, _material: NodeMaterial, mesh?: AbstractMesh): void {
    defines.setValue("CB_INFLATE_FIELD", mesh !== undefined && hasInflateField(mesh), true);
  }

  /** An inflating shader outlasts its behavior while the plain one compiles. */
  public override bind(effect: Effect, _material: NodeMaterial, mesh?: AbstractMesh): void {
    if (!mesh || hasInflateField(mesh) || !effect.defines.includes("CB_INFLATE_FIELD")) return;
    effect.setFloat4("cbInflate", 0, 0, 0, 0);
    bindTexture(effect, FIELD_SAMPLER, null);
  }

  protected override stepCode(state: NodeMaterialBuildState, output: string): string {
    const ifInflated = (code: string): string => `#ifdef CB_INFLATE_FIELD\n${code}\n#endif\n`;
    emitFunctions(state, "cloudburst_inflateField", ifInflated(chunkSource(inflateFieldChunk, state.shaderLanguage)));
    state.sharedData.blocksWithDefines.push(this);
    state.sharedData.forcedBindableBlocks.push(this);
    if (!state.samplers.includes(FIELD_SAMPLER)) {
      state.uniforms.push(...FIELD_UNIFORMS);
      state.samplers.push(FIELD_SAMPLER);
      state.attributes.push(INSTANCE_ATTRIBUTE);
    }
    const world = this.world.isConnected && this.world.associatedVariableName;
    return ifInflated(
      world
        ? `${output} += cbLocalOffset(${world}, cbInflateOffset(cbInflation(), ${world}));`
        : `${output} = cbInflateNormal(cbInflation(), ${output});`,
    );
  }
}

/** The outputs that an input depends on, nearest first. A morph block keeps its positions and normals apart. */
function upstreamOf(input: Port): Port[] {
  const found = new Set<Port>(input.connectedPoint ? [input.connectedPoint] : []);
  for (const { ownerBlock, name } of found) {
    const block = (ownerBlock as { entryPoint?: NodeMaterialBlock }).entryPoint ?? ownerBlock;
    const isMorph = block.getClassName() === "MorphTargetsBlock";
    for (const next of block.inputs) {
      if (next.connectedPoint && (!isMorph || name === `${next.name}Output`)) found.add(next.connectedPoint);
    }
  }
  return [...found];
}

function readsAttribute(ports: Port[], name: string): boolean {
  return ports.some(({ ownerBlock }) => (ownerBlock as InputBlock).isAttribute && ownerBlock.name === name);
}

/** The names of the engine's matrices that feed an input. */
function systemValuesOf(input: Port): string {
  return upstreamOf(input)
    .map(({ ownerBlock }) => NodeMaterialSystemValues[(ownerBlock as InputBlock).systemValue ?? -1] ?? "")
    .join();
}

function leavesLocalSpace(block: NodeMaterialBlock): block is TransformBlock {
  return block.getClassName() === "TransformBlock" && /World/.test(systemValuesOf((block as TransformBlock).transform));
}

/** The last matrix on the way to a transform that has the world in it but not yet the view. */
function worldMatrixFor({ transform }: TransformBlock): Port | undefined {
  return upstreamOf(transform).find((port) =>
    port.endpoints.some((input) => /^(?!.*(View|Projection)).*World/.test(systemValuesOf(input))),
  );
}

/**
 * Puts an `InflateBlock` before each transform that takes the position or the normal out of local space. Meshes that are
 * not inflated pass through them.
 */
export function spliceInflation(edit: GraphEdit): void {
  const places = edit.material.attachedBlocks.filter(leavesLocalSpace).flatMap((transform) => {
    const upstream = upstreamOf(transform.vector);
    const movesPosition = readsAttribute(upstream, "position");
    const isLocal = !upstream.some(({ ownerBlock }) => leavesLocalSpace(ownerBlock));
    return isLocal && (movesPosition || readsAttribute(upstream, "normal"))
      ? { transform, movesPosition, world: worldMatrixFor(transform) }
      : [];
  });
  if (!places.some(({ movesPosition }) => movesPosition)) return;
  for (const { transform, movesPosition, world } of places) {
    const block = edit.add(new FieldInflateBlock("InflateBehavior"));
    block.target = NodeMaterialBlockTargets.Vertex;
    edit.connect(transform.vector.connectedPoint!, block.position);
    edit.connect(block.output, transform.vector);
    if (movesPosition) edit.connect(world ?? edit.add(systemValue("World")).output, block.world);
  }
}
