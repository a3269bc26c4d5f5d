import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Picture, Region } from "../harness/picture.js";
import type { Stage } from "../harness/stage.js";

/** A black scene seen along +Z without perspective, at 10 pixels a unit: 16 units wide and 12 high. */
export async function flatScene(stage: Stage): Promise<Scene> {
  const scene = await stage.scene();
  const bounds = { orthoLeft: -8, orthoRight: 8, orthoTop: 6, orthoBottom: -6 };
  Object.assign(scene.activeCamera, { mode: BABYLON.Camera.ORTHOGRAPHIC_CAMERA, ...bounds });
  scene.activeCamera.position.z = -20;
  return scene;
}

export function unlit() {
  return Object.assign(new BABYLON.StandardMaterial("unlit"), {
    disableLighting: true,
    emissiveColor: BABYLON.Color3.White(),
  });
}

export function inflate(node, options) {
  const behavior = new CLOUDBURST.InflateBehavior(typeof options === "number" ? { amount: options } : options);
  behavior.attach(node);
  return behavior;
}

export const isDrawn = (rgb) => Math.max(...rgb) > 12;

/** The sides, in units, of the squares with as much area as is drawn in the left, middle and right of a flat scene. */
export function sidesOfThirds(picture: Picture): number[] {
  const thirds: Region[] = [0, 1, 2].map((third) => [third / 3, 0, (third + 1) / 3, 1]);
  return thirds.map((third) => Math.round(Math.sqrt(picture.count(isDrawn, third))) / 10);
}

/** How many pixels are drawn in one picture and not in the other. */
export function outlineDifference(a: Picture, b: Picture): number {
  return a.count((rgb, x, y) => isDrawn(rgb) !== isDrawn(b.at(x, y)));
}

/** Draws what `bake()` gives in the model's place. */
export async function captureBaked(stage: Stage, behavior): Promise<Picture> {
  const baked = behavior.bake();
  behavior.attachedNode.setEnabled(false);
  const picture = await stage.capture(behavior.getScene());
  behavior.attachedNode.setEnabled(true);
  for (const mesh of baked) mesh.dispose();
  return picture;
}

/** A node material that shows world normals. With `amount`, it has an `InflateBlock` of the user's own. */
export async function normalsGraph(scene: Scene, amount?: number) {
  const { attribute, createGraphMaterial, systemValue, transform, uniform, wire } = helpers.graphs;
  const [normal, world] = [attribute("normal", "Vector3"), systemValue("World")];
  let position = attribute("position", "Vector3");
  if (amount !== undefined) {
    position = wire(new CLOUDBURST.InflateBlock(), { position, normal, world, amount: uniform("amount", amount) });
  }
  const clipPosition = transform(transform(position, world), systemValue("ViewProjection"));
  const unit = wire(new BABYLON.NormalizeBlock("unit"), { input: transform(normal, world, 0).xyz });
  const rgb = wire(new BABYLON.RemapBlock("remap"), { input: unit });
  const material = createGraphMaterial("normals", scene, { clipPosition, fragment: { rgb } }, console.error);
  while (material.buildIsInProgress) await new Promise((resolve) => setTimeout(resolve));
  return material;
}

/** A white `ShaderMaterial`, which places its vertices either by Babylon's `finalWorld` or by a matrix of its own. */
export function shaderMaterial(scene: Scene, byFinalWorld: boolean) {
  const wgsl = scene.getEngine().isWebGPU;
  const [include, world] = byFinalWorld
    ? ["#include<instancesVertex>", "finalWorld"]
    : ["", wgsl ? "uniforms.world" : "world"];
  const source = wgsl
    ? {
        vertexSource: `attribute position: vec3f;\nuniform viewProjection: mat4x4f;\nuniform world: mat4x4f;
          @vertex fn main(input: VertexInputs) -> FragmentInputs {\n${include}
          vertexOutputs.position = uniforms.viewProjection * ${world} * vec4f(vertexInputs.position, 1.0);\n}`,
        fragmentSource: `@fragment fn main(input: FragmentInputs) -> FragmentOutputs { fragmentOutputs.color = vec4f(1.0); }`,
      }
    : {
        vertexSource: `attribute vec3 position;\nuniform mat4 viewProjection;\nuniform mat4 world;
          void main() {\n${include}\ngl_Position = viewProjection * ${world} * vec4(position, 1.0);\n}`,
        fragmentSource: `void main() { gl_FragColor = vec4(1.0); }`,
      };
  return new BABYLON.ShaderMaterial("custom", scene, source, {
    attributes: ["position"],
    uniforms: ["world", "viewProjection"],
    shaderLanguage: wgsl ? 1 : 0,
  });
}

/** A cylinder of radius 0.5 and height 4 whose top half is bent by a bone and whose sides are pinched by a morph. Its bone weights add up to a half, as in some files. */
export function bentCylinder(scene: Scene): Mesh {
  const mesh = BABYLON.CreateCylinder("limb", { height: 4, diameter: 1, subdivisions: 8, tessellation: 16 }, scene);
  const positions = mesh.getVerticesData("position");
  const heights = Array.from(positions).filter((_, at) => at % 3 === 1);
  const upper = heights.map((y) => Math.min(1, Math.max(0, y / 2 + 0.5)));
  mesh.setVerticesData(
    "matricesIndices",
    upper.flatMap(() => [0, 1, 0, 0]),
  );
  mesh.setVerticesData(
    "matricesWeights",
    upper.flatMap((share) => [(1 - share) / 2, share / 2, 0, 0]),
  );
  mesh.skeleton = new BABYLON.Skeleton("bones", "bones", scene);
  const lowerBone = new BABYLON.Bone("lower", mesh.skeleton);
  new BABYLON.Bone("upper", mesh.skeleton, lowerBone).rotation = new BABYLON.Vector3(0, 0, 0.7);
  const target = new BABYLON.MorphTarget("pinch", 1, scene);
  target.setPositions(
    positions.map((value, at) => (at % 3 === 1 ? value : value * (1 - 0.2 * positions[at - (at % 3) + 1]))),
  );
  mesh.morphTargetManager = new BABYLON.MorphTargetManager(scene);
  mesh.morphTargetManager.addTarget(target);
  return mesh;
}

/** The least distance in pixels from the outline in `outer` to that in `inner`, and the one that 70% of it is within. */
export function gapBetween(inner: Picture, outer: Picture): [number, number] {
  const outlineOf = (picture: Picture) => {
    const outline = [];
    picture.count((rgb, x, y) => {
      const neighbours = [picture.at(x - 1, y), picture.at(x + 1, y), picture.at(x, y - 1), picture.at(x, y + 1)];
      return isDrawn(rgb) && !neighbours.every(isDrawn) && outline.push([x, y]) > 0;
    });
    return outline;
  };
  const innerOutline = outlineOf(inner);
  const gaps = outlineOf(outer).map(([x, y]) => Math.min(...innerOutline.map(([u, v]) => Math.hypot(x - u, y - v))));
  gaps.sort((a, b) => a - b);
  return [gaps[0], gaps[Math.floor(gaps.length * 0.7)]];
}
