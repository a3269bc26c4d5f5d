export * from "../../src/render/effectMesh.js";
export * from "../../src/render/graph/functionBlock.js";
export * from "../../src/render/graph/graphMaterial.js";
export * from "../../src/render/graph/nodeGraph.js";
export * from "../../src/render/noise/hashChunk.js";
export * from "../../src/render/shader/packed.js";
