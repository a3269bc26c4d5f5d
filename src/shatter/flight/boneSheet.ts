import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { ThinRenderTargetTexture } from "@babylonjs/core/Materials/Textures/thinRenderTargetTexture.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { clamp } from "../../core/math.js";
import type { FullPass } from "../../render/shader/fullPass.js";
import { createDataTexture } from "../../render/textures.js";
import { readsBoneRows } from "../drawing/shardSkeleton.js";
import type { ShardSet } from "../shardSet.js";
import { BonePage, BrokenPlace, COPY } from "./boneShader.js";
import type { Flight, IBreak } from "./flight.js";
import { Blast, FlightClock } from "./flightChunk.js";

const BONES_PER_ROW = 256;
/** Copies share a sheet up to these numbers. The bones then take 16 MB. */
const MAX_COPIES = 2048;
const MAX_SHARED_BONES = 2 ** 18;
const COPY_FLOATS = 4 * COPY.TEXELS;

function putVector(numbers: Float32Array, at: number, x: number, y: number, z: number): void {
  numbers[at] = x;
  numbers[at + 1] = y;
  numbers[at + 2] = z;
}

/** The textures of bones for one or more meshes with the same shards. Each that is broken has a slot in them. */
export class BoneSheet {
  public readonly id: number;
  public readonly bonesPerCopy: number;

  private readonly limit: number;
  private members = 0;
  private readonly taken: boolean[] = [];
  /** No slot below this is free. */
  private firstFree = 0;
  /** What each slot's bones are worked out from: see `COPY`. */
  private flights = new Float32Array(0);
  private table: RawTexture | null = null;
  private pages: ThinRenderTargetTexture[] = [];
  /** The slots whose bones are out of date lie between these. */
  private firstStale = Infinity;
  private lastStale = -1;

  public constructor(
    private readonly scene: Scene,
    public readonly set: ShardSet,
    isShared: boolean,
    private readonly onEmpty: () => void,
  ) {
    this.id = scene.getUniqueId();
    this.bonesPerCopy = Math.max(1, set.shards.shardCount * set.bonesPerShard);
    const room = Math.floor(Math.min(set.bonesPerPage, MAX_SHARED_BONES) / this.bonesPerCopy);
    this.limit = isShared ? clamp(room, 1, MAX_COPIES) : 1;
  }

  /** Counts one more mesh in, if there is room, until it leaves. The textures grow later, once for all that join. */
  public join(): boolean {
    if (this.members === this.limit) return false;
    if (++this.members === 1) this.fitMembers();
    return true;
  }

  /** Gives the textures a slot for each member. */
  public fitMembers(): void {
    if (this.members * COPY_FLOATS <= this.flights.length) return;
    this.resize(Math.min(2 ** Math.ceil(Math.log2(this.members)), this.limit));
  }

  public leave(): void {
    if (--this.members > 0) return;
    this.freeTextures();
    this.onEmpty();
  }

  /** The lowest that is free, since neighbours are drawn together. */
  public takeSlot(): number {
    this.fitMembers();
    while (this.taken[this.firstFree]) this.firstFree++;
    this.taken[this.firstFree] = true;
    return this.firstFree++;
  }

  public freeSlot(slot: number): void {
    this.taken[slot] = false;
    this.firstFree = Math.min(this.firstFree, slot);
  }

  public pageAt(index: number): ThinRenderTargetTexture {
    return this.pages[index];
  }

  /** The bones will lead from the broken mesh's space to that of `drawnAt`, which is not turned. */
  public write(slot: number, flight: Flight, { world, radiusScale, salt }: IBreak, drawnAt: TransformNode): void {
    const { origin, floor } = flight;
    const { flights } = this;
    const { m } = world;
    const { position, scaling } = drawnAt;
    const at = slot * COPY_FLOATS;
    // Field by field, since it runs for each copy in each frame, and `write` takes objects.
    const place = at + 4 * COPY.PLACE;
    flights.set(m, place);
    putVector(flights, place + BrokenPlace.offsets.offset, m[12] - position.x, m[13] - position.y, m[14] - position.z);
    flights[place + BrokenPlace.offsets.radiusScale] = radiusScale;

    const blast = at + 4 * COPY.BLAST;
    const { offsets } = Blast;
    flights[blast + offsets.speed] = flight.speed;
    flights[blast + offsets.spin] = flight.spin;
    flights[blast + offsets.nearest] = flight.nearest;
    flights[blast + offsets.waveSeconds] = flight.waveSeconds;
    flights[blast + offsets.thickness] = flight.thickness;
    flight.gravity.toArray(flights, blast + offsets.gravity);
    flights[blast + offsets.inverseWaveLength] = 1 / flight.waveLength;
    flights[blast + offsets.hasOrigin] = Number(origin !== null);
    if (origin) putVector(flights, blast + offsets.origin, origin.x - m[12], origin.y - m[13], origin.z - m[14]);
    else putVector(flights, blast + offsets.origin, 0, 0, 0);
    flights[blast + offsets.hasFloor] = Number(floor !== null);
    flights[blast + offsets.floorHeight] = floor === null ? 0 : floor - m[13];

    const clock = at + 4 * COPY.CLOCK;
    flights[clock + FlightClock.offsets.seconds] = flight.seconds;
    flights[clock + FlightClock.offsets.progress] = flight.progress;
    flights[clock + FlightClock.offsets.fade] = flight.fade;
    flights[clock + FlightClock.offsets.seed] = flight.seed + salt;

    const unscale = at + 4 * COPY.UNSCALE;
    putVector(flights, unscale, 1 / scaling.x, 1 / scaling.y, 1 / scaling.z);
    flights[unscale + 3] = 1;
    this.firstStale = Math.min(this.firstStale, slot);
    this.lastStale = Math.max(this.lastStale, slot);
  }

  /** For when the textures have lost their contents. */
  public invalidate(): void {
    [this.firstStale, this.lastStale] = [0, this.taken.lastIndexOf(true)];
  }

  /** Draws the rows that are out of date, in one call for each page. */
  public draw(pass: FullPass): void {
    const { set, bonesPerCopy, firstStale, lastStale, table } = this;
    if (lastStale < 0) return;
    table!.update(this.flights);
    this.pages.forEach(({ renderTarget }, index) => {
      const { width, height } = renderTarget!;
      const bonesPerRow = width / 4;
      const firstRow = Math.floor((firstStale * bonesPerCopy) / bonesPerRow);
      const endRow = Math.min(height, Math.ceil(((lastStale + 1) * bonesPerCopy) / bonesPerRow));
      const page = { bonesPerRow, firstBone: index * set.bonesPerPage, bonesPerShard: set.bonesPerShard, bonesPerCopy };
      pass.draw(renderTarget!, (effect) => {
        effect.setFloat2("rows", firstRow / height, endRow / height);
        effect.setTexture("shardSampler", set.texture);
        effect.setTexture("copySampler", table);
        effect.setVector4("page", BonePage.create(page).value);
      });
    });
    [this.firstStale, this.lastStale] = [Infinity, -1];
  }

  private resize(capacity: number): void {
    const { scene, flights } = this;
    const { bonesPerPage } = this.set;
    const engine = scene.getEngine();
    const bones = capacity * this.bonesPerCopy;
    const rows = engine.getCaps().maxTextureSize;
    const perRow = readsBoneRows(scene) ? Math.max(BONES_PER_ROW, bones / rows) : bonesPerPage;
    const width = 4 * Math.ceil(Math.min(bones, perRow));
    const height = Math.ceil((4 * Math.min(bones, bonesPerPage)) / width);
    const options = {
      type: Constants.TEXTURETYPE_FLOAT,
      samplingMode: Constants.TEXTURE_NEAREST_SAMPLINGMODE,
      generateDepthBuffer: false,
    };
    this.freeTextures();
    this.pages = Array.from(
      { length: Math.ceil(bones / bonesPerPage) },
      () => new ThinRenderTargetTexture(engine, { width, height }, options),
    );
    this.flights = new Float32Array(capacity * COPY_FLOATS);
    this.flights.set(flights);
    this.table = createDataTexture("shardFlights", scene, this.flights, COPY.TEXELS, capacity);
    scene.removeTexture(this.table);
    this.invalidate();
  }

  private freeTextures(): void {
    for (const page of this.pages) page.dispose();
    this.table?.dispose();
  }
}
