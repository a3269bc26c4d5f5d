import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { meshRecordOf } from "../../engine/meshes/changes/meshRecord.js";
import { mix, mixTexture } from "../../engine/meshes/changes/signatures.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { cutoutOf, fetchCutout } from "./cutouts.js";
import { stopsRain } from "./shelterCasters.js";

/** Whether the mesh may have left the bounds that it was made with. */
export function isReshaped(mesh: AbstractMesh): boolean {
  const source = sourceOf(mesh);
  return Boolean(source.morphTargetManager || source.getVertexBuffer(VertexBuffer.PositionKind)?.isUpdatable());
}

/** A small whole number that changes with anything that changes what a shelter map shows of the mesh. */
export function signatureOf(mesh: AbstractMesh): number {
  const source = sourceOf(mesh);
  let hash = meshRecordOf(mesh.getScene()).signatureOf(mesh);
  for (const subMesh of source.subMeshes) {
    hash = mix(hash, stopsRain(subMesh) ? subMesh.indexCount : -1);
    const cutout = cutoutOf(subMesh.getMaterial(), source);
    if (!cutout) continue;
    // So that `exposureAt` has its holes by the time that it is asked.
    fetchCutout(cutout, mesh.getScene());
    hash = mixTexture(mix(hash, cutout.cutoff), cutout.texture);
  }
  return hash;
}
