// Every use of Babylon's private or internal members is in this file.
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { _InstancesBatch, Mesh } from "@babylonjs/core/Meshes/mesh.js";

const NOTHING_TO_DRAW = { mustReturn: true } as _InstancesBatch;

/**
 * Hides a mesh from the shadow, depth, geometry-buffer, glow, highlight and outline passes. They share no switch, but
 * each asks for the mesh's batch without going through `Mesh.render`, and gives up when it is empty.
 */
export function drawOnlyWithOwnMaterial(mesh: Mesh): void {
  const { render, _getInstancesRenderList: getBatch } = mesh;
  let rendering = false;
  mesh.render = (subMesh, enableAlphaMode, replacement): Mesh => {
    rendering = true;
    render.call(mesh, subMesh, enableAlphaMode, replacement);
    rendering = false;
    return mesh;
  };
  mesh._getInstancesRenderList = (subMeshId, isReplacement): _InstancesBatch =>
    rendering ? getBatch.call(mesh, subMeshId, isReplacement) : NOTHING_TO_DRAW;
}

// A custom block cannot write code without these four, which Babylon marks as internal.

export function emitFunctions(state: NodeMaterialBuildState, name: string, code: string): void {
  state._emitFunction(name, code, "");
}

export function freeVariableName(state: NodeMaterialBuildState, prefix: string): string {
  return state._getFreeVariableName(prefix);
}

export function declareOutput(state: NodeMaterialBuildState, output: NodeMaterialConnectionPoint): string {
  return state._declareOutput(output);
}

export function emitSampler(state: NodeMaterialBuildState, name: string, kind: "2d" | "cube"): void {
  if (kind === "cube") state._emitCubeSampler(name);
  else state._emit2DSampler(name);
}
