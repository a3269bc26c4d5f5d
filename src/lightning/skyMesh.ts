import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { createUnboundedEffectMesh } from "../core/effectMesh.js";
import { showInMirrors } from "../core/mirroredMeshes.js";
import { createGraphMaterial, type IGraphOutputs } from "../core/nodeGraph.js";

/** A mesh that is part of the sky, with its material. Its geometry is the owner's to give. */
export class SkyMesh {
  public readonly mesh: Mesh;
  public readonly material: NodeMaterial;

  public constructor(
    name: string,
    scene: Scene,
    graph: IGraphOutputs,
    cleanup: Cleanup,
    onError: (message: string) => void,
  ) {
    this.mesh = cleanup.own(createUnboundedEffectMesh(name, scene));
    this.material = this.mesh.material = cleanup.own(createGraphMaterial(name, scene, graph, onError));
    this.material.backFaceCulling = false;
    this.material.disableDepthWrite = true;
    // Otherwise the scene's default material would draw the raw geometry.
    this.material.onDisposeObservable.add(() => this.mesh.dispose());
    showInMirrors(this.mesh);
  }

  public isReady(): boolean {
    const { mesh } = this;
    return mesh.isDisposed() || this.material.isReadyForSubMesh(mesh, mesh.subMeshes[0]);
  }
}

/** The clip depth, over w, just inside the far plane. */
export function farDepthOf(scene: Scene): number {
  const engine = scene.getEngine();
  if (!engine.useReverseDepthBuffer) return 1 - 1e-7;
  return engine.isNDCHalfZRange ? 1e-9 : 1e-7 - 1;
}

/** Whether a camera draws over another's picture, as one for a weapon or a HUD does. It must not add a second sky. */
export function isOverlay(camera: Camera | null): boolean {
  const cameras = camera?.getScene().activeCameras;
  if (!camera || !cameras || camera.outputRenderTarget) return false;
  const { x, y, width, height } = camera.viewport;
  for (let index = cameras.indexOf(camera) - 1; index >= 0; index--) {
    const under = cameras[index].viewport;
    const same = under.x === x && under.y === y && under.width === width && under.height === height;
    if (same && !cameras[index].outputRenderTarget) return true;
  }
  return false;
}

/** The camera that stands for the viewer. */
export function mainCameraOf(scene: Scene): Camera | null {
  return scene.activeCameras?.[0] ?? scene.activeCamera ?? scene.frameGraph?.findMainCamera() ?? null;
}
