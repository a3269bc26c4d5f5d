import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { randomAt } from "../../../core/random.js";
import { overridesOf } from "../../../engine/overrides.js";
import { attribute, uniform, uniforms, wire } from "../../../render/graph/nodeGraph.js";
import type { ValueOf } from "../../../render/shader/packed.js";
import type { View } from "../../../render/view.js";
import { applySlots } from "../layer.js";
import { SPEED_BY_ZOOM, Tier } from "../particleChunk.js";
import type { Precipitation } from "../precipitation.js";
import { LatticeBlock, RANK_SLACK } from "./latticeBlock.js";
import { LatticeTier } from "./latticeTier.js";
import { LatticeTurn } from "./latticeWindow.js";

/** Each tier reaches this many times as far as the next finer. */
const TIER_RATIO = 2.5;
/** The far tier's share of the particles, where it ends at `radius` exactly. */
const FAR_SHARE = 2 / 3;
/** With a fixed radius, the near tier reaches no farther than this many metres. */
const MAX_NEAR_DEPTH = 6;
/** In close-up there are fewer particles, by this power of the scale. */
const COUNT_BY_ZOOM = 0.62;
/** An orthographic view is filled to this many of its half heights. */
const SLAB_DEPTH = 3.6;
const MAX_RANKS = 8;

/**
 * Particles that fall along fixed lines of the world, one triangle each. None is stored: a view takes the cells around it.
 *
 * There is a ladder of lattices, each coarser than the last, and a view draws two neighbours. As it zooms out, the finer
 * hands its particles over to the coarser one by one, and then the next begins. So no particle ever moves or pops.
 */
export class ParticleLattice {
  /** Finds each vertex's particle. */
  public readonly block = new LatticeBlock();
  /** How much stronger the view's particles must be, to make up for a rank that is changing tiers. */
  public gain = 1;

  /** The rate fills the same cells with this many lattices, one after another. */
  private readonly rankCount: number;
  private readonly perRank: number;
  private readonly far: LatticeTier;
  private readonly near: LatticeTier;
  private readonly farTier = Tier.create();
  private readonly nearTier = Tier.create();
  private readonly turn = new LatticeTurn();
  private readonly ranks = uniform("ranks", 0);

  /** `lingerSeconds`: how long a particle of a coarse and of a fine tier may show after it has landed. */
  public constructor(
    private readonly precipitation: Precipitation,
    budget: number,
    private readonly lingerSeconds: { readonly far: number; readonly near: number },
  ) {
    // In thirds, so that the usual view draws whole ranks.
    this.rankCount = budget < 3 ? 1 : budget < 20_000 ? 3 : 6;
    this.perRank = Math.floor(budget / this.rankCount);
    const far = (this.far = new LatticeTier(this.perRank));
    const near = (this.near = new LatticeTier(this.perRank));
    wire(this.block, {
      slot: attribute("slot", "Float"),
      ranks: this.ranks,
      ...uniforms({
        turn: this.turn.uniform,
        farWindow: far.window,
        farFallen: far.fallen,
        farTier: this.farTier,
        nearWindow: near.window,
        nearFallen: near.fallen,
        nearTier: this.nearTier,
      }),
    });
  }

  /** Gives a layer's mesh a vertex for each corner of each particle. */
  public applyTo(mesh: Mesh): void {
    applySlots(mesh, this.perRank * this.rankCount);
  }

  /** Chooses the cells for a view, and has `subMesh` draw `share` of the budget. */
  public prepare(view: View, subMesh: SubMesh, share: number, lingers: boolean): void {
    const { scene, settings, radius } = this.precipitation;
    this.turn.face(view.right, view.up, view.forward);
    this.ranks.value = share * this.rankCount;
    const place = Math.log(radius / settings.radius) / Math.log(TIER_RATIO) + FAR_SHARE;
    const rung = Math.floor(place);
    const { rankCount } = this;
    const handed = rankCount > 1 ? (place - rung) * rankCount : 1;
    // A rank fades out of one tier before it fades into the other, so that both together stay within the budget.
    const turn = 2 * (handed % 1) - 1;
    const farRanks = Math.floor(handed) + Math.max(0, turn);
    const nearRanks = rankCount - Math.floor(handed) - 1 + Math.max(0, -turn);
    this.gain = rankCount / (farRanks + nearRanks);
    const particles =
      this.prepareTier(view, this.far, this.farTier, rung, farRanks / rankCount, lingers) +
      this.prepareTier(view, this.near, this.nearTier, rung - 1, nearRanks / rankCount, lingers);
    overridesOf(scene).set(subMesh, "verticesCount", 3 * particles);
  }

  /** Rungs 0 and -1 are those of someone on foot. Returns the number of particles to draw. */
  private prepareTier(
    view: View,
    tier: LatticeTier,
    look: ValueOf<typeof Tier>,
    rung: number,
    share: number,
    lingers: boolean,
  ): number {
    const { motion, settings } = this.precipitation;
    const { radius, seed, adaptToView } = settings;
    const zoom = Math.log2(TIER_RATIO) * (rung < 0 ? rung + 1 : rung);
    const depth =
      adaptToView || rung === 0 ? radius * TIER_RATIO ** rung : Math.min(radius / TIER_RATIO, MAX_NEAR_DEPTH);
    const ownRadius = adaptToView ? depth : radius;
    const shape = {
      depth,
      speed: 2 ** (SPEED_BY_ZOOM * zoom),
      lingerSeconds: this.lingerSeconds[rung < 0 ? "near" : "far"],
      // Each rank of each tier hashes a salt of its own.
      salt: MAX_RANKS * (2 * Math.floor(randomAt(seed, 0) * 2 ** 19) + (rung & 1)),
    };
    tier.prepare(view, motion, shape, adaptToView && view.orthographic ? SLAB_DEPTH * view.halfY : ownRadius, lingers);
    const kept = share * 2 ** (COUNT_BY_ZOOM * Math.min(zoom, 0));
    look.set({ zoom, radius: Math.log2(ownRadius / radius), thinning: 1 - kept, fine: rung < 0 });
    return Math.ceil((this.ranks.value as number) * kept - RANK_SLACK) * tier.count;
  }
}
