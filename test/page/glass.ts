import type { Scene } from "@babylonjs/core/scene.js";
import type { Picture, Region } from "../harness/picture.js";
import { box, look, matte } from "./level.js";

export function glowing(scene: Scene, rgb: number[]) {
  const emissiveColor = BABYLON.Color3.FromArray(rgb);
  return Object.assign(new BABYLON.StandardMaterial("glow", scene), { disableLighting: true, emissiveColor });
}

/** Quick to compile. */
export function plainGlass(scene: Scene) {
  const [diffuseColor, specularColor] = [BABYLON.Color3.Black(), BABYLON.Color3.Black()];
  return Object.assign(new BABYLON.StandardMaterial("glass", scene), { alpha: 0.1, diffuseColor, specularColor });
}

export function clearGlass(scene: Scene, settings = {}) {
  return matte(scene, 0, { roughness: 0.05, alpha: 0.1, backFaceCulling: false, ...settings });
}

/** A square pane at the origin, `away` metres before the eye. Far behind it the world is red above and green below. */
export async function windowScene(stage, { away = 0.1, size = 2, ...options } = {}) {
  const scene = await stage.scene({ width: 160, height: 160, ...options });
  const camera = scene.activeCamera;
  camera.minZ = 0.01;
  look(scene, [0, 0, -away], [0, 0, 1]);
  new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene);
  const world = [1, -1].map((side) =>
    box(scene, [200, 60, 1], [0, 30 * side, 40], glowing(scene, side > 0 ? [0.8, 0, 0] : [0, 0.8, 0])),
  );
  const pane = Object.assign(BABYLON.CreatePlane("pane", { size }, scene), { material: plainGlass(scene) });
  /** The size of a pixel on the pane, in mm. */
  const pixel = (2000 * away * Math.tan(camera.fov / 2)) / scene.getEngine().getRenderHeight();
  return { scene, camera, pane, world, pixel };
}

export function wet(pane, options = {}) {
  const glass = new CLOUDBURST.WetGlass({ amount: 0.6, time: 20, timeScale: 0, ...options });
  pane.addBehavior(glass);
  return glass;
}

/** Rain that wets, but draws nothing. */
export function unseenRain(scene: Scene, options = {}) {
  const rain = new CLOUDBURST.RainSystem({
    rate: 40,
    opacity: 0,
    mist: 0,
    splashes: false,
    maxDrops: 1,
    quality: "low",
    ...options,
  });
  rain.attach(scene);
  return rain;
}

/** 1 for each pixel that differs. */
export function maskOf(picture: Picture, dry: Picture, tolerance = 12): number[] {
  return Array.from({ length: picture.width * picture.height }, (_, pixel) =>
    Number(
      [0, 1, 2].some(
        (channel) => Math.abs(picture.data[4 * pixel + channel] - dry.data[4 * pixel + channel]) > tolerance,
      ),
    ),
  );
}

/** The share of a region that differs. */
export function shareOf(picture: Picture, dry: Picture, region?: Region): number {
  return picture.countDifferent(dry, 12, region) / picture.count(() => true, region);
}

/** The connected patches of a square mask, each with its pixels and its box. */
export function patchesOf(mask: number[]) {
  const side = Math.sqrt(mask.length);
  const left = [...mask];
  return mask.flatMap((_, start) => {
    if (!left[start]) return [];
    left[start] = 0;
    const pixels = [start];
    for (const pixel of pixels) {
      const next = [pixel - side, pixel + side, pixel % side ? pixel - 1 : -1, (pixel + 1) % side ? pixel + 1 : -1];
      for (const each of next.filter((at) => left[at])) {
        left[each] = 0;
        pixels.push(each);
      }
    }
    const [xs, ys] = [pixels.map((at) => at % side), pixels.map((at) => Math.floor(at / side))];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return [{ pixels, x, y, width: Math.max(...xs) - x + 1, height: Math.max(...ys) - y + 1 }];
  });
}

/** The share of one square mask's pixels that the other has too, after a shift to the right and down. */
export function overlapOf(before: number[], after: number[], right = 0, down = 0, [from, to] = [0, 1]): number {
  const side = Math.sqrt(before.length);
  let [both, all] = [0, 0];
  for (let y = Math.max(0, -down); y < side - Math.max(0, down); y++) {
    for (let x = Math.max(from * side, -right); x < to * side - Math.max(0, right); x++) {
      all += before[y * side + x];
      both += before[y * side + x] * after[(y + down) * side + x + right];
    }
  }
  return both / all;
}

/** The shift, to the right and down, that best takes one mask to the other, within a span of columns. */
export function shiftOf(before: number[], after: number[], reach: number, span?: [number, number]): number[] {
  const steps = Array.from({ length: 2 * reach + 1 }, (_, step) => step - reach);
  const tries = steps.flatMap((right) =>
    steps.map((down) => [right, down, overlapOf(before, after, right, down, span)]),
  );
  return tries.reduce((best, each) => (each[2] > best[2] ? each : best)).slice(0, 2);
}

/** Makes each frame last this long. */
export function setStep(scene: Scene, milliseconds: number): void {
  scene.useConstantAnimationDeltaTime = false;
  scene.getEngine().getDeltaTime = () => milliseconds;
}

export function drawsOf(stage, scene: Scene): number {
  const counters = new BABYLON.SceneInstrumentation(scene);
  stage.render(scene);
  const draws = counters.drawCallsCounter.current;
  counters.dispose();
  return draws;
}

/** Ways to draw a camera's picture, which should all show the same drops. Each returns something to dispose of. */
export const PIPELINES = {
  "HDR and MSAA": (scene, camera) => {
    const pipeline = new BABYLON.DefaultRenderingPipeline("default", true, scene, [camera]);
    return Object.assign(pipeline, { samples: 4, imageProcessingEnabled: true });
  },
  prepass: (scene, camera) => new BABYLON.SSAO2RenderingPipeline("ssao", scene, 1, [camera]),
  "frame graph": async (scene, camera) => {
    const graph = new BABYLON.FrameGraph(scene);
    const target = (name, format) =>
      graph.textureManager.createRenderTargetTexture(name, {
        size: { width: 100, height: 100 },
        sizeIsPercentage: true,
        options: { samples: 4, formats: [format], types: [BABYLON.Constants.TEXTURETYPE_UNSIGNED_BYTE] },
      });
    const clear = Object.assign(new BABYLON.FrameGraphClearTextureTask("clear", graph), {
      color: scene.clearColor,
      clearDepth: true,
      targetTexture: target("color", BABYLON.Constants.TEXTUREFORMAT_RGBA),
      depthTexture: target("depth", BABYLON.Constants.TEXTUREFORMAT_DEPTH32_FLOAT),
    });
    const objects = Object.assign(new BABYLON.FrameGraphObjectRendererTask("objects", graph, scene), {
      camera,
      targetTexture: clear.outputTexture,
      depthTexture: clear.outputDepthTexture,
      objectList: { meshes: scene.meshes, particleSystems: [] },
      isMainObjectRenderer: true,
    });
    const show = new BABYLON.FrameGraphCopyToBackbufferColorTask("show", graph);
    show.sourceTexture = objects.outputTexture;
    for (const task of [clear, objects, show]) graph.addTask(task);
    scene.frameGraph = graph;
    await graph.buildAsync();
    return { dispose: () => Object.assign(scene, { frameGraph: null, activeCamera: camera }) };
  },
};
