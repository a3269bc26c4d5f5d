import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { wrap } from "../core/math.js";
import { randomAt } from "../core/random.js";
import { attribute, uniform, uniforms, wire } from "../render/graph/nodeGraph.js";
import { NOISE_PERIOD } from "../render/noise/hashChunk.js";
import { skyOf } from "../render/sky/sky.js";
import type { View } from "../render/view.js";
import { ToneBlock, ToneLevel } from "../weather/precipitation/lightBlocks.js";
import type { Precipitation } from "../weather/precipitation/precipitation.js";
import { MistBlock, MistDrift, MistExtent, MistPaintBlock, MistShell } from "./mistBlocks.js";
import { hazeOf, RAIN_QUALITY, type IRainSettings } from "./rainSettings.js";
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
    const sheetSize = 2 ** Math.round(Math.log2(2.4 * range));
    MistShell.write(shells, shells.length, {
      distanceInRadii: range,
      shareOfHaze: share,
      turn: round + part * 1.37,
      sheetSize,
    });
    const girth = Math.sqrt(1 - RINGS[ring] ** 2);
    return [girth * x, RINGS[ring], girth * z];
  });
  mesh.setVerticesData("shell", shells, false, 4);
}

/** Adds the rain beyond the streaks. */
export function addMistLayer(precipitation: Precipitation, rain: IRainSettings): void {
  const { scene, motion, light, shelter, fall } = precipitation;
  const pixel = uniform("pixel", 0);
  const extent = MistExtent.create();
  const drift = MistDrift.create();
  const horizon = new Color4(0, 0, 0, 0);
  const mist = wire(new MistBlock(), {
    position: attribute("position", "Vector3"),
    shell: attribute("shell", MistShell),
    pixel,
    ...uniforms({ fall, extent, drift, shelterFrame: shelter.frame }),
  });
  const color = wire(new ToneBlock(), {
    light: light.fromSky(mist.out("toEye")),
    tint: uniform("color", rain.color),
    alpha: mist.out("alpha"),
    ...uniforms({ tone: 0.8, level: ToneLevel.create({ knee: 1 }) }),
  });
  const paint = wire(new MistPaintBlock(), { grain: mist.out("grain"), horizon: uniform("horizon", horizon) });

  const prepare = ({ camera, eye, unitsPerMeter, orthographic, pixel: pixelSize }: View): boolean => {
    const { time, radius } = rain;
    const start = randomAt(rain.seed, 1) * SHEET_PERIOD;
    // A far plane of 0 is at infinity.
    const farthestDrawn = (0.98 * (camera.maxZ || 1e12)) / unitsPerMeter;
    extent.set({ radius, farthestDrawn, unitsPerMeter, opticalDepth: HAZE * hazeOf(rain) });
    drift.set({
      eye: [
        wrap(eye.x - motion.drift.x - CALM_DRIFT * time + start, SHEET_PERIOD),
        wrap(eye.z - motion.drift.z, SHEET_PERIOD),
      ],
      churn: wrap(0.15 * time, NOISE_PERIOD),
      fallen: wrap(1.5 * motion.fallen[1], 4),
    });
    // Under a cloud deck, the land should melt into the horizon.
    const { color: sky, cloudCover } = skyOf(scene);
    horizon.set(1.15 * sky.r, 1.15 * sky.g, 1.15 * sky.b, 0.8 * cloudCover);
    pixel.value = pixelSize;
    mist.textures.shelter = shelter.map;
    // Parallel rays have no distance to fade into.
    return rain.mist > 0 && !orthographic;
  };
  const { mesh } = precipitation.addLayer("rainMist", {
    position: mist.out("point"),
    drawnAt: mist.out("drawnAt"),
    color,
    paint,
    prepare,
  });
  buildShells(mesh, RAIN_QUALITY[rain.quality].mistShells);
}
