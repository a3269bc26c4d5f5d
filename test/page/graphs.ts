export * from "../../src/core/effectMesh.js";
export * from "../../src/core/functionBlock.js";
export * from "../../src/core/hashChunk.js";
export * from "../../src/core/nodeGraph.js";
