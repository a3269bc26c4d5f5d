import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import type { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Cleanup } from "../core/cleanup.js";
import { emitFunctions } from "../core/engineInternals.js";
import { systemValue } from "../core/nodeGraph.js";
import { perScene } from "../core/perScene.js";
import { chunkSource } from "../core/shaderChunk.js";
import { editGraph } from "../deform/editGraph.js";
import { InflateBlock } from "./inflateBlock.js";
import { FIELD_SAMPLER, FIELD_UNIFORMS, inflateFieldChunk, INSTANCE_ATTRIBUTE } from "./inflateChunks.js";
import { hasInflateField, refreshShadersOf } from "./inflatedSources.js";

type Port = NodeMaterialConnectionPoint;

/** Takes its direction and amount from the field of whichever mesh is drawn. Without `world` it rounds a normal. */
class FieldInflateBlock extends InflateBlock {
  public override prepareDefines(defines: NodeMaterialDefines, _material: NodeMaterial, mesh?: AbstractMesh): void {
    defines.setValue("CB_INFLATE_FIELD", mesh !== undefined && hasInflateField(mesh), true);
  }

  protected override stepCode(state: NodeMaterialBuildState, output: string): string {
    const ifInflated = (code: string): string => `#ifdef CB_INFLATE_FIELD\n${code}\n#endif\n`;
    emitFunctions(state, "cloudburst_inflateField", ifInflated(chunkSource(inflateFieldChunk, state.shaderLanguage)));
    state.sharedData.blocksWithDefines.push(this);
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

/** A block's place in a graph: before a transform that takes the position or the normal out of local space. */
class Link {
  private readonly block = new FieldInflateBlock("InflateBehavior");
  private readonly ownBlocks: NodeMaterialBlock[] = [this.block];
  private readonly vector: Port;
  private readonly world: Port | undefined;

  public constructor(
    private readonly material: NodeMaterial,
    private readonly transform: TransformBlock,
    public readonly movesPosition: boolean,
  ) {
    this.block.target = NodeMaterialBlockTargets.Vertex;
    this.vector = transform.vector.connectedPoint!;
    if (!movesPosition) return;
    this.world = worldMatrixFor(transform);
    if (this.world) return;
    this.ownBlocks.push(systemValue("World"));
    this.world = this.ownBlocks[1].outputs[0];
  }

  public connect(): void {
    this.vector.disconnectFrom(this.transform.vector).connectTo(this.block.position, true);
    this.block.output.connectTo(this.transform.vector, true);
    this.world?.connectTo(this.block.world);
    this.material.attachedBlocks.push(...this.ownBlocks);
  }

  public disconnect(): void {
    this.world?.disconnectFrom(this.block.world);
    this.block.output.disconnectFrom(this.transform.vector);
    this.vector.disconnectFrom(this.block.position).connectTo(this.transform.vector, true);
    for (const block of this.ownBlocks) this.material.removeBlock(block);
  }
}

function findLinks(material: NodeMaterial): Link[] {
  const links = material.attachedBlocks.filter(leavesLocalSpace).flatMap((transform) => {
    const upstream = upstreamOf(transform.vector);
    const isPosition = readsAttribute(upstream, "position");
    const isLocal = !upstream.some(({ ownerBlock }) => leavesLocalSpace(ownerBlock));
    return isLocal && (isPosition || readsAttribute(upstream, "normal"))
      ? new Link(material, transform, isPosition)
      : [];
  });
  return links.some((link) => link.movesPosition) ? links : [];
}

/** Keeps `InflateBlock`s in a user's graph while any inflated mesh has the material. Other meshes pass through them. */
export class GraphSplice {
  private links: Link[] | undefined;
  private readonly hooks = new Cleanup();
  private users = 0;

  private constructor(private readonly material: NodeMaterial) {
    const { hooks } = this;
    hooks.add(() => splicesOf(material.getScene()).delete(material));
    hooks.observe(material.onDisposeObservable, () => hooks.run());
    // A graph must not change under a build, and Babylon still has work to do after it has told its observers.
    hooks.observe(material.onBuildObservable, () => queueMicrotask(() => this.update()));
    // Saved and cloned graphs are the user's own.
    const { serialize } = material;
    material.serialize = (blocks): unknown => {
      this.links?.forEach((link) => link.disconnect());
      const saved = serialize.call(material, blocks);
      this.links?.forEach((link) => link.connect());
      return saved;
    };
    hooks.add(() => Reflect.deleteProperty(material, "serialize"));
  }

  /** False once the graph is known to have no transform of the position to splice before. */
  public get fits(): boolean {
    return this.links?.length !== 0;
  }

  public static acquire(material: NodeMaterial): GraphSplice {
    const splices = splicesOf(material.getScene());
    const splice = splices.get(material) ?? new GraphSplice(material);
    splices.set(material, splice);
    splice.users++;
    splice.update();
    return splice;
  }

  public release(): void {
    this.users--;
    this.update();
  }

  private update(): void {
    const { material } = this;
    if (material.buildIsInProgress || splicesOf(material.getScene()).get(material) !== this) return;
    const leaving = this.users === 0;
    if (leaving) this.hooks.run();
    else if (this.links || material.attachedBlocks.length === 0) return;
    const links = (this.links ??= leaving ? [] : findLinks(material));
    if (links.length === 0) return;
    editGraph(material, () => links.forEach((link) => (leaving ? link.disconnect() : link.connect())));
    refreshShadersOf(material);
  }
}

const splicesOf = /* @__PURE__ */ perScene(() => new Map<NodeMaterial, GraphSplice>());
