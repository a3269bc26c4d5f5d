import { FragCoordBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragCoordBlock.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector2, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { attribute, systemValue, uniform, wire, type Source } from "../core/nodeGraph.js";
import type { ShelterReader } from "../weather/shelter.js";
import { PuddleWaterBlock } from "./blendBlocks.js";
import { finishGraph, type IShading } from "./finish.js";
import { PuddleGlintBlock, PuddleMirrorBlock } from "./reflectionBlocks.js";
import { PuddleRippleBlock } from "./rippleBlock.js";
import { PuddlePlaceBlock, PuddleShoreBlock } from "./shoreBlocks.js";

/** The values that the shader reads, edited in place. The blocks that take them say what they mean. */
export class PuddleUniforms {
  public readonly eye = new Vector4();
  public readonly span = new Vector2(1, 1);
  public readonly water = new Vector4();
  public readonly frame = new Vector4();
  public readonly othersU = new Matrix();
  public readonly othersV = new Matrix();
  public readonly motion = new Vector4();
  public readonly drift = new Vector4();
  public readonly rings = new Vector4();
  public readonly sky = new Vector4();
  public readonly glow = new Color3();
  public readonly toSky = new Matrix();
  public readonly toMirror = new Matrix();
  public readonly area = new Vector4();
  public readonly sampling = new Vector3();
  public readonly places = new Matrix();
  public readonly colors = new Matrix();
  public readonly aims = new Matrix();
  public readonly tint = new Vector4();
  public readonly tiling = new Vector4();
  public readonly light = new Vector4();
  public readonly ground = new Color3();
  public readonly look = new Vector2();
}

/** A puddle's node graph, with the blocks that read textures. */
export class PuddleGraph {
  public readonly uniforms = new PuddleUniforms();
  public readonly shore = new PuddleShoreBlock("shore");
  public readonly ripple = new PuddleRippleBlock("ripple");
  public readonly mirror = new PuddleMirrorBlock("mirror");
  public readonly water = new PuddleWaterBlock("water");
  public readonly material: NodeMaterial;

  public constructor(scene: Scene, shelter: ShelterReader, onError: (message: string) => void) {
    const { shore, ripple, mirror, water } = this;
    const inputs = (...names: (keyof PuddleUniforms)[]): Record<string, Source> =>
      Object.fromEntries(names.map((name) => [name, uniform(name, this.uniforms[name])]));
    const { eye } = inputs("eye");
    const place = wire(new PuddlePlaceBlock("place"), {
      position: attribute("position", "Vector3"),
      world: systemValue("World"),
      eye,
      ...inputs("span"),
    });
    const [uv, offset, state] = [place.out("uv"), place.out("offset"), shore.out("state")];
    wire(shore, { uv, offset, ...inputs("water", "frame", "othersU", "othersV") });
    wire(ripple, {
      uv,
      offset,
      state,
      point: shore.out("point"),
      shelterFrame: uniform("shelterFrame", shelter.frame),
      dryX: uniform("dryX", shelter.dryX),
      dryY: uniform("dryY", shelter.dryY),
      dryZ: uniform("dryZ", shelter.dryZ),
      ...inputs("motion", "drift", "rings"),
    });
    const surface = { offset, eye, state, ripple: ripple.out("ripple") };
    const pixel = new FragCoordBlock("pixel").xy;
    wire(mirror, { ...surface, pixel, ...inputs("sky", "glow", "toSky", "toMirror", "area", "sampling") });
    const shade = (clearness: Source): IShading => {
      wire(water, {
        state,
        ripple: surface.ripple,
        swirled: ripple.out("swirled"),
        reflection: mirror,
        glint: wire(new PuddleGlintBlock("glint"), { ...surface, ...inputs("places", "colors", "aims") }),
        clearness,
        fogColor: systemValue("FogColor"),
        ...inputs("tint", "tiling", "light", "ground", "look"),
      });
      return { color: water.out("color"), alpha: water.out("alpha"), state };
    };
    this.material = finishGraph("puddle", scene, place.out("worldPosition"), shade, onError);
    this.material.zOffset = -0.25;
    this.material.zOffsetUnits = -4;
  }
}
