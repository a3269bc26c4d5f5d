import { NodeMaterialBlockConnectionPointTypes as Types } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { declareOutput, emitFunctions } from "../../engine/materials/blockCode.js";
import { chunkSource } from "../../render/shader/shaderChunk.js";
import { alongNormalChunk } from "./inflateChunks.js";

/**
 * Moves a position along a normal, in a `NodeMaterial`. Put it before the transform to world space.
 * @example
 * const inflate = new InflateBlock("inflate");
 * position.output.connectTo(inflate.position);
 * normal.output.connectTo(inflate.normal);
 * amount.output.connectTo(inflate.amount);
 * inflate.output.connectTo(worldPosition.vector);
 */
export class InflateBlock extends NodeMaterialBlock {
  public constructor(name = "InflateBlock") {
    super(name, NodeMaterialBlockTargets.Neutral);
    registerInflateBlock();
    this.registerInput("position", Types.Vector3);
    this.registerInput("normal", Types.Vector3, true);
    this.registerInput("amount", Types.Float, true);
    this.registerInput("world", Types.Matrix, true);
    this.registerOutput("output", Types.Vector3);
    for (const input of [this.position, this.normal]) input.acceptedConnectionPointTypes.push(Types.Vector4);
  }

  /** The position to move. */
  public get position(): NodeMaterialConnectionPoint {
    return this.inputs[0];
  }

  /** The direction to move it in, in the same space and of any length. Unconnected, nothing moves. */
  public get normal(): NodeMaterialConnectionPoint {
    return this.inputs[1];
  }

  /** How far to move it: in world units if `world` is connected, otherwise in those of `position`. Default 0. */
  public get amount(): NodeMaterialConnectionPoint {
    return this.inputs[2];
  }

  /** Optional: the matrix that will take `output` to world space, so that the mesh's scale does not scale `amount`. */
  public get world(): NodeMaterialConnectionPoint {
    return this.inputs[3];
  }

  /** The moved position. */
  public get output(): NodeMaterialConnectionPoint {
    return this.outputs[0];
  }

  public override getClassName(): string {
    return "InflateBlock";
  }

  protected override _buildBlock(state: NodeMaterialBuildState): this {
    super._buildBlock(state);
    state.compilationString += `${declareOutput(state, this.output)} = ${this.position.associatedVariableName}.xyz;\n`;
    state.compilationString += this.stepCode(state, this.output.associatedVariableName);
    return this;
  }

  /** The statements that move `output`, which starts as a copy of `position`. */
  protected stepCode(state: NodeMaterialBuildState, output: string): string {
    if (!this.normal.isConnected || !this.amount.isConnected) return "";
    emitFunctions(state, "cloudburst_alongNormal", chunkSource(alongNormalChunk, state.shaderLanguage));
    const normal = `${this.normal.associatedVariableName}.xyz`;
    const world = this.world.isConnected && this.world.associatedVariableName;
    const direction = world
      ? `cbLocalOffset(${world}, cbWorldNormal(${world}, ${normal})) * ${world}[3].w`
      : `cbUnit(${normal})`;
    return `${output} += ${direction} * ${this.amount.associatedVariableName};\n`;
  }
}

export function registerInflateBlock(): void {
  RegisterClass("BABYLON.InflateBlock", InflateBlock);
}
