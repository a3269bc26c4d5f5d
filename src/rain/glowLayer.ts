import { Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { wrap } from "../core/math.js";
import { attribute, uniform, uniforms, wire } from "../render/graph/nodeGraph.js";
import type { Precipitation } from "../weather/precipitation/precipitation.js";
import { GlowBlock, GlowStreaks, GlowVertex } from "./glowBlock.js";
import { GlowPaintBlock } from "./glowPaintBlock.js";
import { hazeOf, type IRainSettings } from "./rainSettings.js";
import { applyRings } from "./ringMesh.js";

const RINGS = 9;
/** The share of a lamp's light that the haze scatters. */
const GLOW = 0.27;
const LANE_PIXELS = 3.2;
const DASHES_PER_M = 1.5;

/** Adds the haze that the four foremost lamps light up. */
export function addGlowLayer(precipitation: Precipitation, rain: IRainSettings): void {
  const { light, shelter } = precipitation;
  const haze = new Vector4();
  const streaks = GlowStreaks.create();
  const unitsPerMeter = uniform("unitsPerMeter", 1);
  const glow = wire(new GlowBlock(), {
    position: attribute("position", GlowVertex),
    ...light.groups[0].inputs(0),
    tint: uniform("color", rain.color),
    unitsPerMeter,
    ...uniforms({ haze, streaks, shelterFrame: shelter.frame }),
  });
  const { mesh } = precipitation.addLayer("rainGlow", {
    mirrored: true,
    position: glow.out("point"),
    color: glow.out("color"),
    paint: wire(new GlowPaintBlock(), { grain: glow.out("grain") }),
    prepare: (view) => {
      haze.set(light.lead(0, 4), light.lead(1, 4), light.lead(2, 4), light.lead(3, 4));
      haze.scaleInPlace(GLOW * hazeOf(rain));
      const fall = precipitation.fall.normalizeToNew().scaleInPlace(1 / (LANE_PIXELS * view.pixel));
      streaks.set({ fall, fallen: wrap(DASHES_PER_M * precipitation.motion.fallen[1], 4) });
      unitsPerMeter.value = view.unitsPerMeter;
      glow.textures.shelter = shelter.map;
      return hazeOf(rain) > 0 && light.lampCount > 0 && !view.orthographic;
    },
  });
  applyRings(mesh, 4, RINGS, (lamp, ring, x, y) => {
    const share = ((ring + 0.2) / (RINGS - 0.8)) ** 2;
    return GlowVertex.create({ point: [share * x, share * y], lamp }).value.asArray();
  });
}
