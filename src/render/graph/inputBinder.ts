import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { NodeMaterialBlockConnectionPointTypes } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";

/** Binds some uniforms of a graph, where Babylon would bind all of them or none. */
export function bindInputs(effect: Effect, inputs: readonly InputBlock[]): void {
  const types = NodeMaterialBlockConnectionPointTypes;
  for (const { associatedVariableName: variable, type, value } of inputs) {
    // In WGSL it is a member of `uniforms`.
    const name = variable.slice(variable.indexOf(".") + 1);
    if (type === types.Vector4) effect.setVector4(name, value);
    else if (type === types.Matrix) effect.setMatrix(name, value);
    else if (type === types.Vector3) effect.setVector3(name, value);
    else if (type === types.Vector2) effect.setVector2(name, value);
    else if (type === types.Color3) effect.setColor3(name, value);
    else if (type === types.Color4) effect.setDirectColor4(name, value);
    else effect.setFloat(name, value);
  }
}
