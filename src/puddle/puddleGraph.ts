import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector2, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { attribute, systemValue, uniform, wire, type Source } from "../core/nodeGraph.js";
import type { ShelterReader } from "../weather/shelter.js";
import { PuddleWaterBlock } from "./blendBlocks.js";
import { createPlaceBlock } from "./features.js";
import { finishGraph, type IShading } from "./finish.js";
import { PuddleGlintBlock, PuddleMirrorBlock } from "./reflectionBlocks.js";
import { PuddleRippleBlock } from "./rippleBlock.js";
import { PuddleShoreBlock } from "./shoreBlocks.js";

/** The values that the shader reads, edited in place. The blocks that take them say what they mean. */
export class PuddleUniforms {
  public readonly eye = new Vector4();
  public readonly span = new Vector2(1, 1);
  public readonly frame = new Vector3();
  public readonly toMirror = Matrix.Zero();
  public readonly water = new Vector4();
  public readonly motion = new Vector4();
  public readonly tiling = new Vector4();
  public readonly tint = new Color3();
  public readonly drift = new Vector4();
  public readonly rings = new Vector4();
  public readonly sky = new Vector4();
  public readonly glow = new Color3();
  public readonly toSky = Matrix.Zero();
  public readonly bendU = new Vector4();
  public readonly bendV = new Vector4();
  public readonly area = new Vector4();
  public readonly places = Matrix.Zero();
  public readonly colors = Matrix.Zero();
  public readonly aims = Matrix.Zero();
  public readonly light = new Vector4();
  public readonly ground = new Vector4();
}

/** A puddle's node graph, with the blocks that read textures. */
export class PuddleGraph {
  public readonly uniforms = new PuddleUniforms();
  public readonly shore = new PuddleShoreBlock("shore");
  public readonly ripple = new PuddleRippleBlock("ripple");
  public readonly mirror = new PuddleMirrorBlock("mirror");
  public readonly reflectance = uniform("reflectance", 0);
  public readonly material: NodeMaterial;

  public constructor(scene: Scene, shelter: ShelterReader, onError: (message: string) => void) {
    const { shore, ripple, mirror, reflectance } = this;
    const inputs = (...names: (keyof PuddleUniforms)[]): Record<string, Source> =>
      Object.fromEntries(names.map((name) => [name, uniform(name, this.uniforms[name])]));
    const placed = wire(createPlaceBlock(scene), {
      position: attribute("position", "Vector3"),
      world: systemValue("World"),
      ...inputs("eye", "span", "frame", "toMirror"),
    });
    const [place, offset, away, image] = (["place", "offset", "away", "image"] as const).map((name) =>
      placed.out(name),
    );
    const state = wire(shore, { place, ...inputs("water") });
    wire(ripple, {
      place,
      offset,
      state,
      shelterFrame: uniform("shelterFrame", shelter.frame),
      dryX: uniform("dryX", shelter.dryX),
      dryY: uniform("dryY", shelter.dryY),
      dryZ: uniform("dryZ", shelter.dryZ),
      ...inputs("motion", "tiling", "tint", "drift", "rings"),
    });
    wire(mirror, { away, image, ripple, ...inputs("sky", "glow", "toSky", "bendU", "bendV", "area") });
    const shade = (clearness: Source): IShading => {
      const water = wire(new PuddleWaterBlock("water"), {
        state,
        ripple,
        body: ripple.out("body"),
        reflection: mirror,
        glint: wire(new PuddleGlintBlock("glint"), {
          offset,
          away,
          state,
          ripple,
          ...inputs("places", "colors", "aims"),
        }),
        reflectance,
        clearness,
        fogColor: systemValue("FogColor"),
        ...inputs("light", "ground"),
      });
      return { color: water.out("color"), alpha: water.out("alpha"), state };
    };
    this.material = finishGraph("puddle", scene, placed.out("worldPosition"), shade, onError);
    this.material.zOffset = -0.25;
    this.material.zOffsetUnits = -4;
  }
}
