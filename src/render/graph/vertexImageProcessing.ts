import { ImageProcessingBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/imageProcessingBlock.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { declareOutput } from "../../engine/materials/blockCode.js";
import { defineBlock, FunctionBlock } from "./functionBlock.js";
import { imageProcessed } from "./imageProcessing.js";
import { wire, type Source } from "./nodeGraph.js";

// Rain and haze cover the screen several times over in colours that hardly change across a triangle. So their image
// processing is done once a vertex, by Babylon's own function, unless it needs the pixel's place or a texture. The
// stock block stays in the graph for those cases, and the compiler drops it in the others. A block that changes the
// colour in some variants of its shader defines CB_COLOR_BY_PIXEL in those.
const IF_BY_VERTEX =
  "#if !defined(VIGNETTE) && !defined(DITHER) && !defined(COLORGRADING) && !defined(CB_COLOR_BY_PIXEL)";

const INCLUDES = `
${IF_BY_VERTEX}
#include<helperFunctions>
#include<imageProcessingDeclaration>
#include<imageProcessingFunctions>
#endif`;

/** Image-processes a gamma-space colour, mixed with `horizon` by the alpha of that. */
export const VertexImageProcessingBlock = /* @__PURE__ */ defineBlock({
  className: "RainDevelopBlock",
  stage: "Vertex",
  inputs: { color: "Color4", horizon: "Color4" },
  outputs: { processed: "Color3" },
  optional: ["horizon"],
  savedAs: { processed: "developed" },
  needs: [{ name: "imageProcessing", glsl: INCLUDES, wgsl: INCLUDES }],
  glsl: /* glsl */ `
  vec3 rgb = mix(color.rgb, horizon.rgb, horizon.a);
${IF_BY_VERTEX}
#ifdef IMAGEPROCESSINGPOSTPROCESS
  rgb = toLinearSpace(rgb);
#elif defined(IMAGEPROCESSING)
  rgb = applyImageProcessing(vec4(toLinearSpace(rgb), 1.0)).rgb;
#endif
#endif
  return rgb;`,
  wgsl: /* wgsl */ `
  var rgb = mix(color.rgb, horizon.rgb, horizon.a);
${IF_BY_VERTEX}
#ifdef IMAGEPROCESSINGPOSTPROCESS
  rgb = toLinearSpaceVec3(rgb);
#elif defined(IMAGEPROCESSING)
  rgb = applyImageProcessing(vec4f(toLinearSpaceVec3(rgb), 1.0)).rgb;
#endif
#endif
  return rgb;`,
});

const CHOICE = {
  className: "RainDevelopedBlock",
  stage: "Fragment",
  inputs: { byPixel: "Color4", byVertex: "Color3" },
  outputs: { rgba: "Color4" },
  glsl: /* glsl */ `
${IF_BY_VERTEX}
  return vec4(byVertex, byPixel.a);
#else
  return byPixel;
#endif`,
  wgsl: /* wgsl */ `
${IF_BY_VERTEX}
  return vec4f(byVertex, byPixel.a);
#else
  return byPixel;
#endif`,
} as const;

function blockBefore(block: NodeMaterialBlock | undefined, input: string): NodeMaterialBlock | undefined {
  return block?.getInputByName(input)?.connectedPoint?.ownerBlock;
}

/** Takes the colour that was processed at the vertices, unless the user has made the pixels' colour differ from it. */
export class ProcessedColorBlock extends FunctionBlock<typeof CHOICE> {
  public static register(): void {
    RegisterClass(`BABYLON.${CHOICE.className}`, ProcessedColorBlock);
  }

  public constructor(name?: string) {
    super(CHOICE, name);
    ProcessedColorBlock.register();
  }

  public override getClassName(): string {
    return CHOICE.className;
  }

  protected override _buildBlock(state: NodeMaterialBuildState): this {
    if (this.pathsAgree()) return super._buildBlock(state);
    state.compilationString += `${declareOutput(state, this.outputs[0])} = ${this.inputs[0].associatedVariableName};\n`;
    return this;
  }

  private pathsAgree(): boolean {
    const stock = blockBefore(this, "byPixel");
    const byVertex = blockBefore(this, "byVertex");
    const paint = blockBefore(stock, "color");
    const isStock = stock instanceof ImageProcessingBlock && stock.convertInputToLinearSpace;
    if (
      !isStock ||
      !(paint instanceof FunctionBlock && paint.spec.keepsColor) ||
      !(byVertex instanceof VertexImageProcessingBlock)
    )
      return false;
    return byVertex.inputs.every(
      ({ name, connectedPoint }) => connectedPoint === (paint.in(name)?.connectedPoint ?? null),
    );
  }
}

/** As `imageProcessed`, for a block that only gives an alpha to the colour of its vertices. */
export function imageProcessedByVertex(paint: FunctionBlock): Source {
  const byVertex = new VertexImageProcessingBlock();
  for (const input of byVertex.inputs) paint.in(input.name)?.connectedPoint?.connectTo(input);
  return wire(new ProcessedColorBlock(), { byPixel: imageProcessed(paint), byVertex });
}
