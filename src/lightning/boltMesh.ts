import { Buffer } from "@babylonjs/core/Buffers/buffer.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { unitsPerMeter } from "../core/units.js";
import { attribute, systemValue, uniform, wire } from "../render/graph/nodeGraph.js";
import type { GraphMesh } from "../render/graphMesh.js";
import { skyDepthOf } from "../render/sky/atmosphere.js";
import { backdropsOf } from "../render/sky/skyBoxes.js";
import { createSkyMesh, SkyDepth } from "../render/sky/skyMesh.js";
import type { View } from "../render/view.js";
import { weatherOf } from "../weather/weather.js";
import { BoltCardBlock, BoltEncoding, BoltGlowBlock, BoltLevels, CardCorner, CardStyle } from "./boltBlocks.js";
import { MAX_SEGMENTS, traceBolt } from "./boltPath.js";
import type { IDischarge } from "./discharge.js";

const SKY_ROWS = 10;
const SKY_COLUMNS = 20;
const SKY_CARDS = SKY_ROWS * SKY_COLUMNS;
const CARDS = SKY_CARDS + MAX_SEGMENTS;
/** Each attribute's name, offset and size in a vertex. */
const LAYOUT = [
  ["position", 0, 3],
  ["normal", 3, 3],
  ["uv", 6, 2],
  ["boltStyle", 8, 4],
] as const;
const STRIDE = 12;
/** In radians. */
const HALF_WIDTHS = { channel: 0.016, branch: 0.006, halo: 0.11 };

/**
 * Draws a bolt and the glow of the sky around it. Between flashes it is still drawn, with every card collapsed, so that
 * no driver has anything left to compile when lightning strikes.
 */
export class BoltMesh {
  public readonly sky: GraphMesh;

  private readonly vertices = new Float32Array(CARDS * 4 * STRIDE);
  private readonly buffer: Buffer;
  private readonly world = Matrix.Identity();
  private readonly levels = BoltLevels.create();
  private readonly depth = SkyDepth.create({ radius: 1, farClip: 1 });
  private readonly encoding = BoltEncoding.create({ exponent: 1, gain: 1 });
  private traced: IDischarge | null = null;

  public constructor(
    private readonly scene: Scene,
    cleanup: Cleanup,
    onError: (message: string) => void,
  ) {
    const card = wire(new BoltCardBlock(), {
      start: attribute("position", "Vector3"),
      end: attribute("normal", "Vector3"),
      corner: attribute("uv", CardCorner),
      style: attribute("boltStyle", CardStyle),
      levels: uniform("levels", this.levels),
      toFlash: uniform("toFlash", weatherOf(scene).flash.direction),
      depth: uniform("depth", this.depth),
      world: systemValue("World"),
      view: systemValue("View"),
      projection: systemValue("Projection"),
    });
    const encoding = uniform("encoding", this.encoding);
    const rgb = wire(new BoltGlowBlock(), { card: card.out("card"), light: card.out("light"), encoding });
    const graph = { clipPosition: card.out("clip"), fragment: { rgb } };
    this.sky = cleanup.own(
      createSkyMesh("lightning", scene, { graph, prepare: (view) => this.prepare(view), onError }),
    );
    const { mesh, ownMaterial } = this.sky;
    ownMaterial.forceAlphaBlending = true;
    ownMaterial.alphaMode = Constants.ALPHA_ADD;
    // Before the user's glass.
    mesh.alphaIndex = 2e9;
    mesh.freezeWorldMatrix(this.world);

    this.writeSky();
    this.buffer = cleanup.own(new Buffer(scene.getEngine(), this.vertices, true, STRIDE));
    for (const [kind, offset, size] of LAYOUT)
      mesh.setVerticesBuffer(this.buffer.createVertexBuffer(kind, offset, size));
    mesh.setIndices(
      Uint16Array.from({ length: CARDS * 6 }, (_, at) => Math.floor(at / 6) * 4 + [0, 1, 2, 2, 1, 3][at % 6]),
    );
  }

  /** `level` is the share of the discharge's peak. `skyShare` is how much of the sky no cloud deck lights. */
  public show(discharge: IDischarge | null, level: number, branchLevel: number, skyShare: number): void {
    this.levels.set({ channel: 0, branch: 0, halo: 0, sky: level * (discharge?.power ?? 0) * skyShare });
    if (!discharge?.hasBolt || level === 0) return;
    if (discharge !== this.traced) this.writeBolt(discharge);
    // The channel goes on glowing when it no longer lights the land.
    const nearness = 1 + 80 / (80 + discharge.distance);
    this.levels.set({
      channel: Math.min(2, nearness * level ** 0.8),
      branch: Math.min(2, nearness * branchLevel),
      halo: level,
    });
  }

  private prepare({ camera, unitsPerMeter }: View): boolean {
    const { scene } = this;
    if (this.levels.get("channel") + this.levels.get("sky") === 0) return true;
    // Inside the far plane and every sky box.
    let reach = camera.maxZ || 1e5 * unitsPerMeter;
    for (const mesh of backdropsOf(scene, camera.globalPosition)) {
      const { centerWorld, extendSizeWorld: half } = mesh.getBoundingInfo().boundingBox;
      const offCenter = mesh.infiniteDistance
        ? mesh.position.length()
        : Vector3.Distance(centerWorld, camera.globalPosition);
      const room = Math.min(half.x, half.y, half.z) - offCenter;
      if (room > camera.minZ) reach = Math.min(reach, room);
    }
    this.depth.set({ radius: 0.9 * reach, farClip: skyDepthOf(scene, 3) });
    // The frame is linear where a post-process converts it.
    const { applyByPostProcess: linear, exposure } = scene.imageProcessingConfiguration;
    this.encoding.set({ exponent: linear ? 1.4 : 1, gain: linear ? 1 / Math.min(1, exposure || 1) : 1 });
    return true;
  }

  private writeSky(): void {
    for (let vertex = 0; vertex < SKY_CARDS * 4; vertex++) {
      const card = vertex >> 2;
      const tilt = ((Math.floor(card / SKY_COLUMNS) + (vertex & 1)) / SKY_ROWS) * 0.6 * Math.PI;
      const turn = (((card + ((vertex >> 1) & 1)) % SKY_COLUMNS) / SKY_COLUMNS) * 2 * Math.PI;
      const ring = Math.sin(tilt);
      this.vertices.set([ring * Math.cos(turn), Math.cos(tilt), ring * Math.sin(turn)], vertex * STRIDE);
    }
  }

  private writeBolt(discharge: IDischarge): void {
    this.traced = discharge;
    const scale = unitsPerMeter(this.scene);
    let at = SKY_CARDS * 4 * STRIDE;
    this.vertices.fill(0, at);
    for (const { from, to, strength, kind } of traceBolt(discharge.seed, discharge.top)) {
      for (let corner = 0; corner < 4; corner++, at += STRIDE) {
        from.scale(scale).toArray(this.vertices, at);
        to.scale(scale).toArray(this.vertices, at + 3);
        CardCorner.write(this.vertices, at + 6, { end: corner & 1, side: (corner & 2) - 1 });
        CardStyle.write(this.vertices, at + 8, { halfWidth: HALF_WIDTHS[kind], [kind]: strength });
      }
    }
    this.buffer.update(this.vertices);
    this.world.setTranslation(discharge.position);
  }
}
