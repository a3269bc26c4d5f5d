import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { removeFrom } from "../../core/lists.js";

/** Members that a scene has only once the user has imported their modules. */
interface IVelocityScene {
  prePassRenderer?: { excludedSkinnedMesh: AbstractMesh[] } | null;
  geometryBufferRenderer?: {
    excludedSkinnedMeshesFromVelocity: AbstractMesh[];
    getGBuffer(): { renderPassId: number };
  } | null;
}

/** Keeps a mesh's bones out of its motion vectors. Babylon takes their last pose from uniforms, never from a texture. */
export class BonelessMotion {
  private readonly lists: (AbstractMesh[] | undefined)[] = [];

  public constructor(private readonly mesh: AbstractMesh) {}

  /** Call it before the mesh is drawn: either renderer may come at any time. */
  public update(): void {
    const scene = this.mesh.getScene() as IVelocityScene;
    this.enter(0, scene.prePassRenderer?.excludedSkinnedMesh);
    this.enter(1, scene.geometryBufferRenderer?.excludedSkinnedMeshesFromVelocity);
  }

  public dispose(): void {
    for (const list of this.lists) removeFrom(list ?? [], this.mesh);
  }

  private enter(slot: number, list: AbstractMesh[] | undefined): void {
    if (!list || list === this.lists[slot]) return;
    (this.lists[slot] = list).push(this.mesh);
    this.mesh._markSubMeshesAsAttributesDirty();
  }
}

export function isDrawingGeometryBuffer(scene: Scene): boolean {
  const buffer = (scene as IVelocityScene).geometryBufferRenderer?.getGBuffer();
  return buffer?.renderPassId === scene.getEngine().currentRenderPassId;
}
