import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { unitsPerMeter } from "../../core/units.js";
import { definePacked } from "../shader/packed.js";
import { defineBlock } from "./functionBlock.js";
import { uniform, wire, type Source } from "./nodeGraph.js";

/** The three kinds of fog at once, by the metre. Those that are off let everything through. */
const Fog = /* @__PURE__ */ definePacked("Fog", "Vector4", {
  linearAtEye: "x",
  linearFall: "y",
  density: "z",
  squaredDensity: "w",
});

export const VertexFogBlock = /* @__PURE__ */ defineBlock({
  className: "RainFogBlock",
  stage: "Vertex",
  inputs: { position: "Vector3", fog: Fog },
  outputs: { transmittance: "Color3" },
  savedAs: { position: "place", transmittance: "clearness" },
  glsl: /* glsl */ `
  float range = length(position);
  float linearShare = fog.linearAtEye - fog.linearFall * range;
  return vec3(clamp(linearShare * exp(-range * (fog.density + fog.squaredDensity * range)), 0.0, 1.0));`,
  wgsl: /* wgsl */ `
  let range = length(position);
  let linearShare = fog.linearAtEye - fog.linearFall * range;
  return vec3f(saturate(linearShare * exp(-range * (fog.density + fog.squaredDensity * range))));`,
});

/** The scene's fog for things that lie at one distance, such as a streak. Babylon's block works it out for each pixel. */
export class VertexFog {
  private readonly fog = Fog.create();

  /** As `fogTransmittance`, for a position in metres from the eye. */
  public transmittance(position: Source): Source {
    return wire(new VertexFogBlock(), { position, fog: uniform("fog", this.fog) });
  }

  /** Before each draw of `mesh`. */
  public update(mesh: AbstractMesh): void {
    const scene = mesh.getScene();
    const mode = scene.fogEnabled && mesh.applyFog && mesh.material?.fogEnabled ? scene.fogMode : Scene.FOGMODE_NONE;
    const meter = unitsPerMeter(scene);
    const density = scene.fogDensity * meter;
    const span = scene.fogEnd - scene.fogStart || 1e-6;
    this.fog.set({
      linearAtEye: mode === Scene.FOGMODE_LINEAR ? scene.fogEnd / span : 1,
      linearFall: mode === Scene.FOGMODE_LINEAR ? meter / span : 0,
      density: mode === Scene.FOGMODE_EXP ? density : 0,
      squaredDensity: mode === Scene.FOGMODE_EXP2 ? density ** 2 : 0,
    });
  }
}
