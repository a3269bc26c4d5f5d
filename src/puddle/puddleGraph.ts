import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import type { IGraphOutputs } from "../render/graph/graphMaterial.js";
import { attribute, systemValue, uniform, uniforms, wire } from "../render/graph/nodeGraph.js";
import type { ShelterReader } from "../weather/shelter/shelterReader.js";
import { WaterGlintBlock } from "../weather/water/glintBlock.js";
import type { MirrorLookup } from "../weather/water/mirror/mirrorLookup.js";
import { WaterReflectionBlock } from "../weather/water/reflectionBlock.js";
import { Rings } from "../weather/water/rings.js";
import type { WaterLighting } from "../weather/water/waterLighting.js";
import { Ground, Murk, PuddleWaterBlock, waterOutputs } from "./blocks/blendBlocks.js";
import { ChopDrift, PuddleMotion, PuddleRippleBlock, Tiling } from "./blocks/rippleBlock.js";
import { PuddleEye, PuddleFrame, PuddleShoreBlock, PuddleVertexBlock, Shore } from "./blocks/shoreBlocks.js";
import { Paving } from "./ground/paving.js";

/** A puddle's node graph: the values that it reads, which are edited in place, and the blocks that read textures. */
export class PuddleGraph {
  public readonly eye = PuddleEye.create();
  public readonly span = new Vector2(1, 1);
  public readonly frame = PuddleFrame.create();
  public readonly shore = Shore.create();
  public readonly paving = Paving.create();
  public readonly motion = PuddleMotion.create();
  public readonly tiling = Tiling.create();
  public readonly tint = new Color3();
  public readonly drift = ChopDrift.create();
  public readonly rings = Rings.create();
  public readonly murk = Murk.create();
  public readonly ground = Ground.create();
  public readonly reflectance = uniform("reflectance", 0);
  public readonly soaked = uniform("soaked", 0);
  public readonly overcast = new Color3();
  public readonly overhead = new Color3();
  public readonly sunHidden = uniform("sunHidden", 0);

  public readonly shoreBlock = new PuddleShoreBlock("shore");
  public readonly rippleBlock = new PuddleRippleBlock("ripple");
  public readonly reflectionBlock = new WaterReflectionBlock("mirror");
  public readonly outputs: IGraphOutputs;

  public constructor(shelter: ShelterReader, lighting: WaterLighting, mirror: MirrorLookup) {
    const { eye, span, frame, shore, motion, tiling, tint, drift, rings, murk, ground, reflectance } = this;
    const vertex = wire(new PuddleVertexBlock("place"), {
      position: attribute("position", "Vector3"),
      world: systemValue("World"),
      ...uniforms({ eye, span, frame, toMirror: mirror.toMirror }),
    });
    const [point, offset, away, image] = (["point", "offset", "away", "image"] as const).map((name) =>
      vertex.out(name),
    );
    const state = wire(this.shoreBlock, {
      point,
      shore: uniform("water", shore),
      groundUv: attribute("uv", "Vector2"),
      paving: uniform("paving", this.paving),
    });
    const ripple = wire(this.rippleBlock, {
      point,
      offset,
      state,
      ...uniforms({ motion, tiling, tint, drift, rings, shelterFrame: shelter.frame }),
      ...shelter.dryVolumeInputs(),
      soaked: this.soaked,
    });
    this.outputs = waterOutputs(vertex.out("worldPosition"), (transmittance) => {
      const water = wire(new PuddleWaterBlock("water"), {
        state,
        ripple,
        body: ripple.out("body"),
        reflection: wire(this.reflectionBlock, { away, image, ripple, ...lighting.skyInputs(), ...mirror.inputs() }),
        glint: wire(new WaterGlintBlock("glint"), {
          offset,
          away,
          state,
          ripple,
          ...lighting.glintInputs(),
          soaked: this.soaked,
        }),
        reflectance,
        soaked: this.soaked,
        away,
        overcast: uniform("overcast", this.overcast),
        sunHidden: this.sunHidden,
        overhead: uniform("overhead", this.overhead),
        transmittance,
        fogColor: systemValue("FogColor"),
        murk: uniform("light", murk),
        ground: uniform("ground", ground),
      });
      return { color: water.out("color"), alpha: water.out("alpha"), state };
    });
  }
}
