import { Vector2, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { attribute, uniform, wire } from "../core/nodeGraph.js";
import { randomAt } from "../core/random.js";
import { wrap } from "../core/wrap.js";
import { cloudCoverOf } from "../weather/cloudCover.js";
import { fallDirectionToRef } from "../weather/dropPhysics.js";
import { RainToneBlock } from "./lightBlocks.js";
import { RainMistBlock, RainMistPaintBlock } from "./mistBlocks.js";
import { hazeOf, RAIN_QUALITY, type IRainContext } from "./rainContext.js";
import { RainLayer } from "./rainLayer.js";
import { applyRings } from "./ringMesh.js";

/** The sines of the rings' latitudes, closest where the eye looks most. */
const RINGS = [-1, -0.85, -0.6, -0.35, -0.18, -0.06, 0.06, 0.18, 0.35, 0.55, 0.72, 0.88, 1];
/** The first and the last shell, in radii. */
const NEAREST = 0.9;
const FARTHEST = 5;
/** Sheets are 2, 4, 8 or 16 m wide, so that all repeat within this many metres. */
const SHEET_PERIOD = 16 * 4 * 256;
/** The optical depth of all shells at `mist` 1 and 50 mm/h. */
const HAZE = 1.25;
/** Sheets drift even in still air. */
const CALM_DRIFT = 1.2;

/** Shells from the farthest to the nearest, in which order they blend. */
function buildShells(mesh: Mesh, count: number): void {
  const shells: number[] = [];
  applyRings(mesh, count, RINGS.length, (part, ring, x, z, round) => {
    const range = FARTHEST * (NEAREST / FARTHEST) ** (part / (count - 1));
    const share = (count - part) / ((count * (count + 1)) / 2);
    shells.push(range, share, round + part * 1.37, 2 ** Math.round(Math.log2(2.4 * range)));
    const girth = Math.sqrt(1 - RINGS[ring] ** 2);
    return [girth * x, RINGS[ring], girth * z];
  });
  mesh.setVerticesData("shell", shells, false, 4);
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
      level: uniform("level", new Vector2(1, 0)),
    });
    const paint = wire(new RainMistPaintBlock(), { veil: mist.out("veil") });
    this.finishGraph(mist.out("place"), mist.out("drawnAt"), color, paint);
  }

  protected aim(): boolean {
    const { scene, rain, motion, view, shelter } = this.context;
    const { time, rate } = rain;
    const start = randomAt(rain.seed, 1) * SHEET_PERIOD;
    // A far plane of 0 is at infinity.
    const farthest = (0.98 * (view.camera.maxZ || 1e12)) / view.unitsPerMeter;
    this.extent.set(rain.radius, farthest, view.unitsPerMeter, HAZE * hazeOf(rain));
    this.drift.set(
      wrap(view.eye.x - motion.drift.x - CALM_DRIFT * time + start, SHEET_PERIOD),
      wrap(view.eye.z - motion.drift.z, SHEET_PERIOD),
      wrap(0.15 * time, 256),
      wrap(1.5 * motion.fallen[1], 4),
    );
    // Under a cloud deck the clear colour is that of the horizon, into which the land should melt.
    scene.clearColor.scaleToRef(1.15, this.horizon).a = 0.8 * cloudCoverOf(scene).share;
    this.pixel.value = view.pixel;
    fallDirectionToRef(rate, rain.wind, this.fall);
    this.mist.textures.shelter = shelter.map;
    // Parallel rays have no distance to fade into.
    return !view.orthographic;
  }
}
