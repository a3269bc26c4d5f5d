import { Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { attribute, uniform, wire } from "../core/nodeGraph.js";
import { RainGlowBlock } from "./glowBlock.js";
import { RainMistPaintBlock } from "./mistBlocks.js";
import { hazeOf, type IRainContext } from "./rainContext.js";
import { RainLayer } from "./rainLayer.js";
import { applyRings } from "./ringMesh.js";

const RINGS = 9;
/** The share of a lamp's light that the haze scatters. */
const GLOW = 0.18;

/** The haze that the four foremost lamps light up. */
export class GlowLayer extends RainLayer {
  private readonly glow = new RainGlowBlock();
  private readonly haze = new Vector4();
  private readonly scale = uniform("unitsPerMeter", 1);

  public constructor(context: IRainContext, lookThrough: (mesh: Mesh) => boolean) {
    super("rainGlow", context, lookThrough);
    applyRings(this.mesh, 4, RINGS, (lamp, ring, x, y) => {
      const share = ((ring + 0.2) / (RINGS - 0.8)) ** 2;
      return [share * x, share * y, lamp];
    });
    const { places, cones, colors } = context.lights.groups[0];
    const glow = wire(this.glow, {
      position: attribute("position", "Vector3"),
      haze: uniform("haze", this.haze),
      places: uniform("lampPlaces", places),
      cones: uniform("lampCones", cones),
      colors: uniform("lampColors", colors),
      tint: uniform("color", context.rain.color),
      unitsPerMeter: this.scale,
      shelterFrame: uniform("shelterFrame", context.shelter.frame),
    });
    const paint = wire(new RainMistPaintBlock(), { veil: glow.out("veil") });
    this.finishGraph(glow.out("place"), glow.out("place"), glow.out("color"), paint);
  }

  protected aim(): boolean {
    const { rain, view, lights, shelter } = this.context;
    this.haze.set(lights.lead(0, 4), lights.lead(1, 4), lights.lead(2, 4), lights.lead(3, 4));
    this.haze.scaleInPlace(GLOW * hazeOf(rain) * this.blendScale);
    this.scale.value = view.unitsPerMeter;
    this.glow.textures.shelter = shelter.map;
    return lights.lampCount > 0 && !view.orthographic;
  }
}
