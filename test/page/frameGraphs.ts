import type { Scene } from "@babylonjs/core/scene.js";

/** A geometry renderer task, without a depth texture, that gives each pixel's distance. */
export function geometryTask(graph, camera) {
  const { PREPASS_DEPTH_TEXTURE_TYPE: type, TEXTURETYPE_HALF_FLOAT, TEXTUREFORMAT_RGBA } = BABYLON.Constants;
  return Object.assign(new BABYLON.FrameGraphGeometryRendererTask("geometry", graph, graph.scene), {
    camera,
    objectList: { meshes: graph.scene.meshes, particleSystems: [] },
    textureDescriptions: [{ type, textureType: TEXTURETYPE_HALF_FLOAT, textureFormat: TEXTUREFORMAT_RGBA }],
  });
}

/** Has a frame graph draw the scene into a texture, and take that through the named steps to the canvas. */
export async function useSteps(scene: Scene, camera, steps: string[], samples = 1) {
  const graph = new BABYLON.FrameGraph(scene);
  const add = (task, settings = {}) => (graph.addTask(Object.assign(task, settings)), task);
  const texture = (format) =>
    graph.textureManager.createRenderTargetTexture("texture", {
      size: { width: 100, height: 100 },
      sizeIsPercentage: true,
      options: { types: [0], formats: [format], samples },
    });
  const geometry = add(geometryTask(graph, camera));
  const clear = add(new BABYLON.FrameGraphClearTextureTask("clear", graph), {
    targetTexture: texture(BABYLON.Constants.TEXTUREFORMAT_RGBA),
    depthTexture: texture(BABYLON.Constants.TEXTUREFORMAT_DEPTH32_FLOAT),
    color: new BABYLON.Color4(0, 0, 0, 1),
    clearDepth: true,
  });
  const draw = add(new BABYLON.FrameGraphObjectRendererTask("draw", graph, scene), {
    targetTexture: clear.outputTexture,
    depthTexture: clear.outputDepthTexture,
    camera,
    objectList: geometry.objectList,
    isMainObjectRenderer: true,
  });
  const makers = {
    taa: () => add(new BABYLON.FrameGraphTAATask("taa", graph), { objectRendererTask: draw }),
    pass: () => add(new BABYLON.FrameGraphPassTask("pass", graph)),
    copy: () => add(new BABYLON.FrameGraphCopyToBackbufferColorTask("copy", graph)),
    depthOfField: () => {
      const task = new BABYLON.FrameGraphDepthOfFieldTask("depthOfField", graph);
      Object.assign(task.depthOfField, { focusDistance: 500, fStop: 0.2, focalLength: 150 });
      return add(task, { camera, depthTexture: geometry.geometryViewDepthTexture });
    },
  };
  let last = draw;
  for (const step of steps) last = Object.assign(makers[step](), { sourceTexture: last.outputTexture });
  if (steps.at(-1) !== "copy") last.targetTexture = BABYLON.backbufferColorTextureHandle;
  await graph.buildAsync();
  return (scene.frameGraph = graph);
}
