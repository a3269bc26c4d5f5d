import type { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { FullPass } from "../../render/shader/fullPass.js";
import type { ShardSet } from "../shardSet.js";
import type { ShardSkeleton } from "../shardSkeleton.js";
import { BonePage, boneShader } from "./boneShader.js";
import type { Flight } from "./flight.js";
import { Blast, FlightClock } from "./flightChunk.js";

/** Where and how one mesh broke. */
export interface IBreak {
  /** The mesh's world matrix at the time. */
  readonly world: Matrix;
  /** The shard mesh's place and scale. It is not turned. */
  readonly position: Vector3;
  readonly scaling: Vector3;
  /** Takes the radii of the `ShardSet` to scene units. */
  readonly radiusScale: number;
  /** Tells this mesh's random numbers from that of others with the same shards. */
  readonly salt: number;
}

/** Draws the matrices of shards' bones into their skeleton's textures. */
export class BonePass {
  private readonly pass: FullPass;
  private readonly clock = FlightClock.create();
  private readonly blast = Blast.create();
  private readonly page = BonePage.create();

  public constructor(scene: Scene, cleanup: Cleanup) {
    this.pass = new FullPass(scene, boneShader, cleanup);
  }

  public isReady(): boolean {
    return this.pass.isReady();
  }

  public draw(flight: Flight, at: IBreak, shards: ShardSet, skeleton: ShardSkeleton): void {
    const { seconds, progress, fade, speed, spin, origin, nearest, waveSeconds, thickness, gravity, floor } = flight;
    const { position, scaling, radiusScale } = at;
    this.clock.set({ seconds, progress, fade, seed: flight.seed + at.salt });
    this.blast.set({
      ...{ speed, spin, nearest, waveSeconds, thickness, gravity },
      inverseWaveLength: 1 / flight.waveLength,
      hasOrigin: origin !== null,
      origin: (origin ?? position).subtract(position),
      hasFloor: floor !== null,
      floorHeight: floor === null ? 0 : floor - position.y,
    });
    for (let page = 0; page < skeleton.pages.length; page++) {
      const target = skeleton.pages[page].renderTarget!;
      this.pass.draw(target, (effect) => {
        effect.setTexture("shardSampler", shards.texture);
        effect.setMatrix("basis", at.world);
        this.page.set({
          bonesPerRow: target.width / 4,
          firstBone: page * shards.bonesPerPage,
          bonesPerShard: shards.bonesPerShard,
          radiusScale,
        });
        effect.setVector4("page", this.page.value);
        effect.setVector4("clock", this.clock.value);
        effect.setMatrix("blast", this.blast.value);
        effect.setFloat4("unscale", 1 / scaling.x, 1 / scaling.y, 1 / scaling.z, 1);
      });
    }
  }
}
