import type { Scene } from "@babylonjs/core/scene.js";
import { createEffectMesh } from "../../src/render/effectMesh.js";
import { defineBlock } from "../../src/render/graph/functionBlock.js";
import { attribute, systemValue, transform, uniform, wire } from "../../src/render/graph/nodeGraph.js";
import { createGraphMaterial } from "../../src/render/graph/graphMaterial.js";
import { exposureAt } from "../../src/weather/shelter/exposure.js";
import { ShelterReader } from "../../src/weather/shelter/shelterReader.js";
import { shelterChunk, ShelterFrame } from "../../src/weather/shelter/shelterChunk.js";
import { weatherOf } from "../../src/weather/weather.js";

export { exposureAt };

const ProbeBlock = defineBlock({
  className: "ShelterProbeBlock",
  stage: "Fragment",
  inputs: { offset: "Vector3", frame: ShelterFrame, dryX: "Matrix", dryY: "Matrix", dryZ: "Matrix", normals: "Float" },
  samplers: { map: "data" },
  outputs: { rgb: "Color3" },
  needs: [shelterChunk],
  glsl: /* glsl */ `
  CbShelterHit hit = cbShelterHit(offset, frame, map);
  float open = cbShelterExposure(offset, vec3(0.0), frame, map) * cbOutsideDryVolumes(offset, dryX, dryY, dryZ);
  vec3 reading = vec3(open, step(0.0, cbShelterDistance(offset, frame, map)), hit.clearance / 2.55);
  return mix(reading, hit.normal * 0.5 + 0.5, normals);`,
  wgsl: /* wgsl */ `
  let hit = cbShelterHit(offset, frame, map);
  let open = cbShelterExposure(offset, vec3f(0.0), frame, map) * cbOutsideDryVolumes(offset, dryX, dryY, dryZ);
  let reading = vec3f(open, step(0.0, cbShelterDistance(offset, frame, map)), hit.clearance / 2.55);
  return mix(reading, hit.normal * 0.5 + 0.5, normals);`,
});

/**
 * Turns the scene's camera to look down on a level sheet at `center`, 16 m by 12 m, that shows the shelter: red is the
 * exposure, green whether drops get there, and blue the centimetres that they have yet to fall.
 */
export function showShelter(scene: Scene, center = new BABYLON.Vector3(), meter = 1) {
  const rain = {
    ...{ enabled: true, rate: 25, wind: new BABYLON.Vector3(), time: 0, seed: 1, quality: "low" },
    ...{ shelter: true, shelterExclude: null, dryVolumes: [] },
  };
  weatherOf(scene).addRain(rain);
  const reader = new ShelterReader(scene, "low", rain);
  reader.active = true;
  scene.addIsReadyCheck(reader);
  const camera = scene.activeCamera;
  camera.position.copyFrom(center).y += 0.5 * meter;
  camera.rotation.x = scene.useRightHandedSystem ? -Math.PI / 2 : Math.PI / 2;
  camera.mode = BABYLON.Camera.ORTHOGRAPHIC_CAMERA;
  Object.assign(camera, { orthoLeft: -8 * meter, orthoRight: 8 * meter, orthoTop: 6 * meter, orthoBottom: -6 * meter });
  camera.maxZ = 0.6 * meter;

  const sheet = createEffectMesh("sheet", scene);
  BABYLON.CreateGroundVertexData({ size: 200 * meter, subdivisions: 20 }).applyToMesh(sheet);
  sheet.position.copyFrom(center);
  sheet.renderingGroupId = 3;
  const normals = uniform("normals", 0);
  const position = attribute("position", "Vector3");
  const matrices = ["frame", "dryX", "dryY", "dryZ"].map((name) => [name, uniform(name, reader[name])]);
  const probe = wire(new ProbeBlock(), { offset: position, normals, ...Object.fromEntries(matrices) });
  const clipPosition = transform(transform(position, systemValue("World")), systemValue("ViewProjection"));
  sheet.material = createGraphMaterial("probe", scene, { clipPosition, fragment: { rgb: probe } }, console.error);
  sheet.material.backFaceCulling = false;
  sheet.onBeforeRenderObservable.add(() => {
    reader.prepare(scene.activeCamera, center);
    probe.textures.map = reader.map;
  });
  return { rain, reader, normals };
}

/** The number of cells of a picture of the sheet (a square metre is 100) that drops do not reach, and their middle. */
export function dryPatch(picture) {
  const area = picture.count((rgb) => rgb[1] < 128);
  const along = (pick) => (picture.mean(undefined, (rgb, x, y) => (rgb[1] < 128 ? pick(x, y) : 0)) * 19200) / area;
  return { area: area / 100, x: along((x) => (x - 79.5) / 10), z: along((_x, y) => (59.5 - y) / 10) };
}

/** Where the CPU's answer and the picture's differ, on a grid of points. */
export function disagreements(scene: Scene, picture, center = new BABYLON.Vector3()) {
  let count = 0;
  for (let y = 2; y < 120; y += 5) {
    for (let x = 2; x < 160; x += 5) {
      const around = [-2, 2].flatMap((dx) => [-2, 2].map((dy) => picture.at(x + dx, y + dy)[1] / 255));
      const point = center.add(new BABYLON.Vector3((x - 79.5) / 10, 0, (59.5 - y) / 10));
      if (![...around, picture.at(x, y)[1] / 255].includes(exposureAt(scene, point, null))) count++;
    }
  }
  return count;
}

/** Draws the scene with a frame graph of a clear task and an object-renderer task. */
export async function useFrameGraph(scene: Scene) {
  const graph = new BABYLON.FrameGraph(scene);
  const clear = new BABYLON.FrameGraphClearTextureTask("clear", graph);
  clear.targetTexture = BABYLON.backbufferColorTextureHandle;
  clear.depthTexture = BABYLON.backbufferDepthStencilTextureHandle;
  clear.clearDepth = true;
  const draw = new BABYLON.FrameGraphObjectRendererTask("draw", graph, scene);
  draw.targetTexture = clear.outputTexture;
  draw.depthTexture = clear.outputDepthTexture;
  draw.camera = scene.activeCamera;
  draw.objectList = { meshes: scene.meshes, particleSystems: [] };
  graph.addTask(clear);
  graph.addTask(draw);
  await graph.buildAsync();
  scene.frameGraph = graph;
}
