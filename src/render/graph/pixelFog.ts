import { FogBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/fogBlock.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { systemValue, uniform, wire, type Source } from "./nodeGraph.js";

/** The share of light that the scene's fog lets through from a point of the world, as a grey. */
export function fogTransmittance(worldPosition: Source): Source {
  return wire(new FogBlock("fog"), {
    worldPosition,
    view: systemValue("View"),
    input: uniform("clear", Color3.White()),
    fogColor: uniform("hidden", Color3.Black()),
  });
}
