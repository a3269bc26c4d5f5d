import type { Scene } from "@babylonjs/core/scene.js";
import { viewpointOf } from "../../engine/cameras.js";
import { perMeshRecord } from "../../engine/meshes/changes/meshRecord.js";
import { MeshTable, selectMeshes } from "../../engine/meshes/changes/meshTable.js";
import { isEffectMesh } from "../../render/effectMesh.js";
import { skyCandidatesOf } from "../../render/sky/skyBoxes.js";
import { shelters } from "./shelterCasters.js";

const GROUPS = 4;

/** The ground that each mesh in some layers covers, and the group that covers most. */
class Coverage {
  private readonly table: MeshTable<{ readonly group: number; readonly area: number }>;
  private known = { version: NaN, group: 0 };

  public constructor(
    private readonly scene: Scene,
    layers: number,
  ) {
    this.table = new MeshTable(scene, (mesh, before) => {
      const group = mesh.renderingGroupId;
      if (!(group < GROUPS) || !shelters(mesh, null, viewpointOf(scene), layers)) return undefined;
      const { x, z } = mesh.getBoundingInfo().boundingBox.extendSizeWorld;
      const area = x * z || 0;
      return before?.group === group && before.area === area ? before : { group, area };
    });
  }

  public get largestGroup(): number {
    const { rows, version } = this.table.update().revisit(skyCandidatesOf(this.scene).keys());
    if (version === this.known.version) return this.known.group;
    const areas = new Array<number>(GROUPS).fill(0);
    for (const { group, area } of rows.values()) areas[group] += area;
    return (this.known = { version, group: areas.indexOf(Math.max(...areas)) }).group;
  }
}

const groupsOf = /* @__PURE__ */ perMeshRecord((scene) => ({
  later: selectMeshes(scene, (mesh) => mesh.renderingGroupId > 0 && !isEffectMesh(mesh)),
  byLayers: new Map<number, Coverage>(),
}));

/** The rendering group whose meshes cover the most ground: the level's, and not the sky's, a weapon's or a marker's. */
export function levelGroupOf(scene: Scene, layers: number): number {
  const { later, byLayers } = groupsOf(scene);
  if (later.update().rows.size === 0) return 0;
  if (!byLayers.has(layers)) byLayers.set(layers, new Coverage(scene, layers));
  return byLayers.get(layers)!.largestGroup;
}
