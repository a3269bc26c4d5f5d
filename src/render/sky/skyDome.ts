import { Constants } from "@babylonjs/core/Engines/constants.js";
import { CreateSphereVertexData } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { overridesOf } from "../../engine/overrides.js";
import { wrapMethod } from "../../engine/wrapMethod.js";
import { defineBlock } from "../graph/functionBlock.js";
import { imageProcessed } from "../graph/imageProcessing.js";
import { attribute, systemValue, uniform, type Source } from "../graph/nodeGraph.js";
import type { GraphMesh } from "../graphMesh.js";
import type { ShaderDefines } from "../shader/shaderVariant.js";
import type { View } from "../view.js";
import { atmosphereOf, skyDepthOf } from "./atmosphere.js";
import { createSkyMesh, SkyDepth } from "./skyMesh.js";

/** Puts a vertex of a sphere of directions on the far plane. */
export const SkyDomeBlock = /* @__PURE__ */ defineBlock({
  className: "CloudburstSkyDomeBlock",
  stage: "Vertex",
  inputs: { direction: "Vector3", depth: SkyDepth, view: "Matrix", projection: "Matrix" },
  outputs: { clip: "Vector4", ray: "Vector3" },
  glsl: /* glsl */ `
  vec4 clip = projection * vec4((view * vec4(direction, 0.0)).xyz * depth.radius, 1.0);
  clip.z = depth.farClip * clip.w;
  return Result(clip, direction);`,
  wgsl: /* wgsl */ `
  var clip = projection * vec4f((view * vec4f(direction, 0.0)).xyz * depth.radius, 1.0);
  clip.z = depth.farClip * clip.w;
  return Result(clip, direction);`,
});

export interface ISkyDomeOptions {
  /** See `skyDepthOf`. */
  readonly layer: number;
  /** Wires a block like `SkyDomeBlock` to these inputs, and gives its clip position and a gamma-space colour. */
  graph(inputs: Record<"direction" | "depth" | "view" | "projection", Source>): { clip: Source; color: Source };
  /** Sets the graph's inputs, and says how much of the sky the dome hides. False skips the draw. */
  prepare(view: View): "none" | "some" | "all" | false;
  readonly defines: ShaderDefines;
  onError(message: string): void;
}

/** A layer of the sky, drawn in one call on the far plane, after what is opaque and so only where the sky shows. */
export function createSkyDome(name: string, scene: Scene, options: ISkyDomeOptions): GraphMesh {
  const depth = SkyDepth.create();
  const { clip, color } = options.graph({
    direction: attribute("position", "Vector3"),
    depth: uniform("depth", depth),
    view: systemValue("View"),
    projection: systemValue("Projection"),
  });
  const overrides = overridesOf(scene);
  let blends = false;
  const prepare = (view: View): boolean => {
    const hides = options.prepare(view);
    blends = hides !== "all";
    // Wider than an orthographic view, and beyond the far plane for logarithmic depth.
    const radius = view.orthographic ? 4 * view.halfX * view.unitsPerMeter : 10 * (view.camera.maxZ || 1e5);
    // One that hides nothing is drawn at a radius of 0, so that no driver has anything left to compile later.
    depth.set({ radius: hides === "none" ? 0 : radius, farClip: skyDepthOf(scene, options.layer) });
    const atmosphere = hides && hides !== "none" && atmosphereOf(scene);
    if (atmosphere) {
      if (blends) atmosphere.drawSkyCompositor();
      overrides.set(dome.material, "disableDepthWrite", false);
      overrides.set(dome.material, "forceDepthWrite", true);
    }
    return hides !== false;
  };
  const graph = { clipPosition: clip, fragment: { rgba: imageProcessed(color) } };
  const dome = createSkyMesh(name, scene, { graph, prepare, defines: () => options.defines, onError: options.onError });

  const { mesh, ownMaterial } = dome;
  const { positions, indices } = CreateSphereVertexData({ diameter: 2, segments: 22 });
  mesh.setVerticesData("position", positions!);
  mesh.setIndices(indices!);
  // Among the transparent meshes it would come after particles and sprites, and cover them. So it blends by itself.
  wrapMethod(ownMaterial, "needAlphaBlendingForMesh", () => () => false);
  wrapMethod(ownMaterial, "needAlphaTestingForMesh", () => () => true);
  const engine = scene.getEngine();
  mesh.onBeforeDrawObservable.add(() => {
    if (!blends) return;
    engine.setAlphaMode(Constants.ALPHA_LAYER_ACCUMULATE, true);
    overrides.onRestore(() => engine.setAlphaMode(Constants.ALPHA_DISABLE, true));
  });
  return dome;
}
