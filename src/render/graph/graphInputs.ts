import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import { wrapMethod } from "../../engine/wrapMethod.js";
import { FunctionBlock } from "./functionBlock.js";

/** The value that each input was last given. Once it holds another, the user has taken it over. */
const given = /* @__PURE__ */ new WeakMap<InputBlock, unknown>();

/**
 * The uniforms and textures that an effect sets on the blocks of its own graph. In a copy of that graph, such as a clone
 * or one that was saved and edited, the blocks of the same names follow them.
 */
export class GraphInputs {
  private readonly sources = new Map<string, NodeMaterialBlock>();

  public constructor(material: NodeMaterial) {
    for (const block of material.attachedBlocks) {
      if (block instanceof FunctionBlock || (block instanceof InputBlock && block.isUniform && !block.isConstant)) {
        this.sources.set(keyOf(block), block);
        // The effect edits such a value in place. This graph may come to stand in for a later one.
        if (block instanceof InputBlock && typeof block.value === "object") given.set(block, block.value);
      }
    }
    this.followClonesOf(material);
  }

  public copyTo(copy: NodeMaterial): void {
    for (const block of copy.attachedBlocks) {
      const source = this.sources.get(keyOf(block));
      if (block instanceof FunctionBlock && source instanceof FunctionBlock)
        Object.assign(block.textures, source.textures);
      if (!(block instanceof InputBlock && source instanceof InputBlock) || block.type !== source.type) continue;
      if (given.has(block) && given.get(block) !== block.value) continue;
      block.value = source.value;
      given.set(block, block.value);
    }
  }

  /** From its first moment, so that a value that is set on a clone can be told from one that it was cloned with. */
  private followClonesOf(material: NodeMaterial): void {
    wrapMethod(material, "clone", (clone) => (name, shareEffect) => {
      const copy = clone(name, shareEffect);
      this.copyTo(copy);
      this.followClonesOf(copy);
      return copy;
    });
  }
}

function keyOf(block: NodeMaterialBlock): string {
  return `${block.getClassName()} ${block.name}`;
}
