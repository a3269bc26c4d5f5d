import type { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { DataBuffer } from "@babylonjs/core/Buffers/dataBuffer.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { MorphTargetManager } from "@babylonjs/core/Morph/morphTargetManager.js";
import type { Cleanup } from "../core/cleanup.js";
import { readGeometry } from "../deform/meshGeometry.js";
import { isStripOrFan } from "../deform/modelMeshes.js";
import { bindInPlaceOfGeometry, bindMorphTexture, releaseBuffer } from "../engine/meshes/meshBuffers.js";
import { extend, refineGeometry, type IRefinement } from "./field/refinement.js";
import { interleave, unlessLost } from "./vertexLimits.js";

/** A copy of the mesh's morph targets with the new vertices too, which the scene does not list. */
function refineMorphs(mesh: Mesh, refinement: IRefinement): MorphTargetManager {
  const morphs = mesh.morphTargetManager!.clone();
  mesh.getScene().removeMorphTargetManager(morphs);
  morphs.optimizeInfluencers = mesh.morphTargetManager!.optimizeInfluencers;
  for (let index = 0; index < morphs.numTargets; index++) {
    const target = morphs.getTarget(index);
    for (const kind of ["Positions", "Normals", "Tangents", "UVs", "UV2s", "Colors"] as const) {
      const data = target[`get${kind}`]();
      if (data) target[`set${kind}`](extend(new Float32Array(data), data.length / mesh.getTotalVertices(), refinement));
    }
  }
  morphs.synchronize();
  return morphs;
}

/** A mesh's finer triangles, drawn in the place of its own. Its geometry, which others may share, stays as it is. */
export class RefinedBuffers {
  private readonly vertices: Record<string, VertexBuffer>;
  private readonly indices: DataBuffer;
  private readonly morphs: MorphTargetManager | null;

  public constructor(
    private readonly mesh: Mesh,
    private readonly refinement: IRefinement,
    cleanup: Cleanup,
  ) {
    const engine = mesh.getEngine();
    const refined = refineGeometry(readGeometry(mesh), refinement);
    this.vertices = interleave(mesh, refined, cleanup);
    this.morphs = mesh.morphTargetManager?.numTargets ? cleanup.own(refineMorphs(mesh, refinement)) : null;
    this.indices = engine.createIndexBuffer(refined.indices);
    unlessLost(engine, cleanup, () => releaseBuffer(engine, this.indices));
  }

  /** False for wireframes and points, which the mesh draws itself. */
  public draw(effect: Effect, subMesh: SubMesh, fillMode: number, instanceCount?: number): boolean {
    const { mesh, morphs } = this;
    const triangles = Constants.MATERIAL_TriangleFillMode;
    const range = this.refinement.ranges[subMesh.getMesh().subMeshes.indexOf(subMesh)];
    if (!range || (fillMode !== triangles && !isStripOrFan(fillMode))) return false;
    mesh.onBeforeDrawObservable.notifyObservers(mesh);
    for (let index = 0; morphs && index < morphs.numTargets; index++) {
      morphs.getTarget(index).influence = mesh.morphTargetManager?.getTarget(index)?.influence ?? 0;
    }
    if (morphs) bindMorphTexture(morphs, effect);
    bindInPlaceOfGeometry(mesh, effect, this.vertices, this.indices);
    mesh.getEngine().drawElementsType(triangles, range.start, range.count, mesh.forcedInstanceCount || instanceCount);
    return true;
  }
}
