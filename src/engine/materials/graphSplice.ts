import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { Cleanup } from "../../core/cleanup.js";
import { wrapMethod } from "../wrapMethod.js";
import { rebuildGraph } from "./rebuildGraph.js";

type Port = NodeMaterialConnectionPoint;

/** Blocks and wires that are added to a user's graph, and can be taken out and put back. */
export class GraphEdit {
  private readonly steps: { apply(): void; revert(): void }[] = [];

  public constructor(public readonly material: NodeMaterial) {}

  public get isEmpty(): boolean {
    return this.steps.length === 0;
  }

  public add<Block extends NodeMaterialBlock>(block: Block): Block {
    const { material } = this;
    this.perform(
      () => material.attachedBlocks.push(block),
      () => material.removeBlock(block),
    );
    return block;
  }

  /** Feeds `input` from `output`, in the place of what feeds it now. */
  public connect(output: Port, input: Port): void {
    const before = input.connectedPoint;
    const reconnect = (from: Port | null, to: Port | null): void => {
      // What the user has wired since stands.
      if (input.connectedPoint !== from) return;
      from?.disconnectFrom(input);
      to?.connectTo(input, true);
    };
    this.perform(
      () => reconnect(before, output),
      () => reconnect(output, before),
    );
  }

  public apply(): void {
    for (const step of this.steps) step.apply();
  }

  public revert(): void {
    for (const step of [...this.steps].reverse()) step.revert();
  }

  private perform(apply: () => void, revert: () => void): void {
    this.steps.push({ apply, revert });
    apply();
  }
}

/** Makes one kind of change to a graph, or none where it does not fit. */
export type Splicer = (edit: GraphEdit) => void;

export interface ISplice {
  /** False once the graph is known to have no place for it. */
  readonly fits: boolean;
  release(): void;
}

/** All the splices in one graph. When one comes or goes, all are made anew, so that none depends on another's wires. */
class SplicedGraph {
  public readonly edits = new Map<Splicer, GraphEdit>();

  private readonly users = new Map<Splicer, number>();
  private readonly hooks = new Cleanup();

  public constructor(private readonly material: NodeMaterial) {
    const { hooks } = this;
    hooks.add(() => splicedGraphs.delete(material));
    hooks.observe(material.onDisposeObservable, () => hooks.run());
    // A graph must not change under a build, and Babylon still has work to do after it has told its observers.
    hooks.observe(material.onBuildObservable, () => queueMicrotask(() => this.update()));
    // Saved and cloned graphs are the user's own.
    hooks.add(
      wrapMethod(material, "serialize", (serialize) => (blocks) => {
        this.revert();
        try {
          return serialize(blocks);
        } finally {
          for (const edit of this.edits.values()) edit.apply();
        }
      }),
    );
  }

  public countUser(splicer: Splicer, change: 1 | -1): void {
    const count = (this.users.get(splicer) ?? 0) + change;
    if (count > 0) this.users.set(splicer, count);
    else this.users.delete(splicer);
    this.update();
  }

  private update(): void {
    const { material, users, edits } = this;
    if (material.buildIsInProgress || splicedGraphs.get(material) !== this) return;
    if (users.size === 0) this.hooks.run();
    const current = users.size === edits.size && [...users.keys()].every((splicer) => edits.has(splicer));
    // A graph that has no blocks has yet to be built.
    if (current || material.attachedBlocks.length === 0) return;
    const wasEdited = this.isEdited();
    this.revert();
    edits.clear();
    for (const splicer of users.keys()) splicer(edits.set(splicer, new GraphEdit(material)).get(splicer)!);
    if (!(wasEdited || this.isEdited()) || material.getScene().isDisposed) return;
    rebuildGraph(material);
  }

  private isEdited(): boolean {
    return [...this.edits.values()].some((edit) => !edit.isEmpty);
  }

  private revert(): void {
    for (const edit of [...this.edits.values()].reverse()) edit.revert();
  }
}

const splicedGraphs = /* @__PURE__ */ new WeakMap<NodeMaterial, SplicedGraph>();

/** Keeps what `splicer` adds in a user's graph, until everyone who asked for it has released it. */
export function spliceGraph(material: NodeMaterial, splicer: Splicer): ISplice {
  const graph = splicedGraphs.get(material) ?? new SplicedGraph(material);
  splicedGraphs.set(material, graph);
  graph.countUser(splicer, 1);
  return {
    get fits(): boolean {
      return graph.edits.get(splicer)?.isEmpty !== true;
    },
    release: () => graph.countUser(splicer, -1),
  };
}
