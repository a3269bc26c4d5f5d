import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { clamp } from "../../../core/math.js";
import { randomAt } from "../../../core/random.js";
import { overridesOf } from "../../../engine/overrides.js";
import { attribute, uniform, uniforms, wire } from "../../../render/graph/nodeGraph.js";
import type { View } from "../../../render/view.js";
import type { Precipitation } from "../precipitation.js";
import { LatticeBlock } from "./latticeBlock.js";
import { LatticeTier } from "./latticeTier.js";
import { LatticeTurn } from "./latticeWindow.js";

const NEAR_TIER = { share: 0.3, ofRadius: 0.4, maxDepth: 6 };
const MAX_RANKS = 8;

/** Particles that fall along fixed lines of the world, one triangle each. None is stored: a view takes the cells around it. */
export class ParticleLattice {
  /** Finds each vertex's particle. */
  public readonly block = new LatticeBlock();

  /** The rate fills the same cells with this many lattices, one after another. */
  private readonly rankCount: number;
  private readonly far: LatticeTier;
  private readonly near: LatticeTier;
  private readonly turn = new LatticeTurn();
  private readonly ranks = uniform("ranks", 0);

  /** `lingerSeconds`: how long a particle of each tier may show after it has landed. */
  public constructor(
    private readonly precipitation: Precipitation,
    private readonly budget: number,
    lingerSeconds: { readonly far: number; readonly near: number },
  ) {
    this.rankCount = clamp(Math.round(Math.cbrt(budget) / 9), 1, MAX_RANKS);
    const perRank = Math.floor(budget / this.rankCount);
    const nearBudget = Math.floor(perRank * NEAR_TIER.share);
    const far = (this.far = new LatticeTier(perRank - nearBudget, lingerSeconds.far));
    const near = (this.near = new LatticeTier(nearBudget, lingerSeconds.near));
    wire(this.block, {
      slot: attribute("slot", "Float"),
      ranks: this.ranks,
      ...uniforms({
        turn: this.turn.uniform,
        farWindow: far.window,
        farFallen: far.fallen,
        nearWindow: near.window,
        nearFallen: near.fallen,
      }),
    });
  }

  /** Gives a layer's mesh a vertex for each corner of each particle. */
  public applyTo(mesh: Mesh): void {
    const slots = new Float32Array(3 * this.budget);
    for (let slot = 0; slot < slots.length; slot++) slots[slot] = slot;
    // The engine wants positions, and takes the mesh's size and bounds from them. The shader reads only `slot`.
    mesh.isUnIndexed = true;
    mesh.setVerticesData(VertexBuffer.PositionKind, new Float32Array(9));
    mesh.setVerticesBuffer(new VertexBuffer(mesh.getEngine(), slots, "slot", { size: 1, stride: 1 }));
    // Particles are near, so no other see-through mesh may paint over them.
    mesh.alphaIndex = Infinity;
  }

  /** Chooses the cells for a view, and has `subMesh` draw `share` of the budget. */
  public prepare(view: View, subMesh: SubMesh, share: number, lingers: boolean): void {
    const { far, near } = this;
    const { scene, motion, settings } = this.precipitation;
    const { radius, seed } = settings;
    // Each rank of each tier hashes a salt of its own.
    const salt = 2 * MAX_RANKS * Math.floor(randomAt(seed, 0) * 2 ** 19);
    this.turn.face(view.right, view.up, view.forward);
    far.prepare(view, motion, radius, radius, lingers, salt);
    near.prepare(
      view,
      motion,
      Math.min(NEAR_TIER.ofRadius * radius, NEAR_TIER.maxDepth),
      radius,
      lingers,
      salt + MAX_RANKS,
    );
    const ranks = (this.ranks.value = share * this.rankCount);
    overridesOf(scene).set(subMesh, "verticesCount", 3 * Math.ceil(ranks) * (far.count + near.count));
  }
}
