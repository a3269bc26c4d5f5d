import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { sum } from "../../src/core/math.js";
import { ShatterBehavior, type IShatterBehaviorOptions } from "../../src/shatter/shatterBehavior.js";
import { countOpenEdges, volumeOf, worldTriangles } from "./solids.js";

/** Bakes a model's solid chunks, and measures them. */
export function breakUp(root: TransformNode, options: IShatterBehaviorOptions) {
  const behavior = new ShatterBehavior({ solid: true, ...options });
  behavior.attach(root);
  const chunks = behavior.bake();
  const volumes = chunks.map((chunk) => volumeOf(worldTriangles(chunk)));
  return { behavior, chunks, volumes, volume: sum(volumes), open: sum(chunks.map(countOpenEdges)) };
}
