import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { attribute, uniform, wire } from "../core/nodeGraph.js";
import { randomAt } from "../core/random.js";
import { fallDirectionToRef } from "../weather/dropPhysics.js";
import { wrap } from "./latticeWindow.js";
import { RainToneBlock } from "./lightBlocks.js";
import { RainMistBlock, RainMistPaintBlock } from "./mistBlocks.js";
import { FULL_RATE, RAIN_QUALITY, type IRainContext } from "./rainContext.js";
import { RainLayer } from "./rainLayer.js";

const SEGMENTS = 72;
/** The sines of the rings' latitudes, closest where the eye looks most. */
const RINGS = [-1, -0.85, -0.6, -0.35, -0.18, -0.06, 0.06, 0.18, 0.35, 0.55, 0.72, 0.88, 1];
/** The first and the last shell, in radii. */
const NEAREST = 0.9;
const FARTHEST = 5;
/** Sheets are 2, 4, 8 or 16 m wide, so that all repeat within this many metres. */
const SHEET_PERIOD = 16 * 4 * 256;
/** The optical depth of all shells at `mist` 1 and 50 mm/h. */
const HAZE = 1.5;
/** Sheets drift even in still air. */
const CALM_DRIFT = 1.2;

/** Shells from the farthest to the nearest, in which order they blend. */
function buildShells(mesh: Mesh, count: number): void {
  const positions: number[] = [];
  const shells: number[] = [];
  const indices: number[] = [];
  for (let shell = count - 1; shell >= 0; shell--) {
    const range = NEAREST * (FARTHEST / NEAREST) ** (shell / (count - 1));
    const share = (1 + shell) / ((count * (count + 1)) / 2);
    for (const [ring, y] of RINGS.entries()) {
      for (let segment = 0; segment <= SEGMENTS; segment++) {
        const here = positions.length / 3;
        const below = here - SEGMENTS - 1;
        if (ring > 0 && segment > 0) indices.push(below - 1, below, here, below - 1, here, here - 1);
        const angle = (2 * Math.PI * (segment % SEGMENTS)) / SEGMENTS;
        positions.push(Math.sqrt(1 - y * y) * Math.cos(angle), y, Math.sqrt(1 - y * y) * Math.sin(angle));
        shells.push(range, share, segment / SEGMENTS + shell * 1.37, 2 ** Math.round(Math.log2(2.4 * range)));
      }
    }
  }
  mesh.setVerticesData(VertexBuffer.PositionKind, positions);
  mesh.setVerticesData("shell", shells, false, 4);
  mesh.setIndices(indices);
}

/** The rain beyond the streaks. */
export class MistLayer extends RainLayer {
  private readonly mist = new RainMistBlock();
  private readonly pixel = uniform("pixel", 0);
  private readonly fall = new Vector3();
  private readonly extent = new Vector4();
  private readonly drift = new Vector4();

  public constructor(context: IRainContext, lookThrough: (mesh: Mesh) => boolean) {
    super("rainMist", context, lookThrough);
    buildShells(this.mesh, RAIN_QUALITY[context.rain.quality].mistShells);
    const mist = wire(this.mist, {
      position: attribute("position", "Vector3"),
      shell: attribute("shell", "Vector4"),
      fall: uniform("fall", this.fall),
      extent: uniform("extent", this.extent),
      drift: uniform("drift", this.drift),
      pixel: this.pixel,
      shelterFrame: uniform("shelterFrame", context.shelter.frame),
    });
    const color = wire(new RainToneBlock(), {
      light: this.skyLight(mist.out("toEye")),
      tint: uniform("color", context.rain.color),
      tone: uniform("tone", 0.8),
      alpha: mist.out("alpha"),
    });
    this.finishGraph(mist.out("place"), mist.out("drawnAt"), (clearness) =>
      wire(new RainMistPaintBlock(), { color, veil: mist.out("veil"), clearness }),
    );
  }

  protected aim(): boolean {
    const { rain, motion, view, shelter } = this.context;
    const { time, rate } = rain;
    const start = randomAt(rain.seed, 1) * SHEET_PERIOD;
    // A far plane of 0 is at infinity.
    const farthest = (0.98 * (view.camera.maxZ || 1e12)) / view.unitsPerMeter;
    this.extent.set(
      rain.radius,
      farthest,
      view.unitsPerMeter,
      HAZE * rain.mist * rain.opacity * Math.sqrt(rate / FULL_RATE),
    );
    this.drift.set(
      wrap(view.eye.x - motion.drift.x - CALM_DRIFT * time + start, SHEET_PERIOD),
      wrap(view.eye.z - motion.drift.z, SHEET_PERIOD),
      wrap(0.15 * time, 256),
      wrap(1.5 * motion.fallen[1], 4),
    );
    this.pixel.value = view.pixel;
    fallDirectionToRef(rate, rain.wind, this.fall);
    (this.mist.textures as Record<string, unknown>).shelter = shelter.map;
    // Parallel rays have no distance to fade into.
    return !view.orthographic;
  }
}
