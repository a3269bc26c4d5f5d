import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";

// A custom block cannot write code without these, which Babylon marks as internal.

export function emitFunctions(state: NodeMaterialBuildState, name: string, code: string): void {
  state._emitFunction(name, code, "");
}

export function freeVariableName(state: NodeMaterialBuildState, prefix: string): string {
  return state._getFreeVariableName(prefix);
}

export function declareOutput(state: NodeMaterialBuildState, output: NodeMaterialConnectionPoint): string {
  return state._declareOutput(output);
}

/** `"data"` is a 2D texture of numbers, such as depths, which is read texel by texel and in full precision. */
export type SamplerKind = "2d" | "cube" | "data";

/** A pass of our own can also read the depth buffer of a target. */
export type PassSamplerKind = SamplerKind | "depth";

export function emitSampler(state: NodeMaterialBuildState, name: string, kind: SamplerKind): void {
  // The default is `lowp`, which on a phone holds neither a depth nor a colour above 2.
  if (kind !== "cube") return state._emit2DSampler(name, "", false, undefined, false, "highp");
  state._emitCubeSampler(name);
  state._samplerDeclaration = state._samplerDeclaration.replace(
    `uniform samplerCube ${name};`,
    `uniform highp samplerCube ${name};`,
  );
}
