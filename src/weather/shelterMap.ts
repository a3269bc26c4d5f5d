import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Engine } from "@babylonjs/core/Engines/engine.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { DepthRenderer } from "@babylonjs/core/Rendering/depthRenderer.js";
import "@babylonjs/core/Rendering/depthRendererSceneComponent.js";
import { RenderingManager } from "@babylonjs/core/Rendering/renderingManager.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../core/cleanup.js";
import { createUnlisted, renderSidePass, setBackFaceCullingQuietly } from "../core/engineInternals.js";
import type { MeshFilter } from "../core/meshFilter.js";
import type { Quality } from "../core/quality.js";
import { unitsPerMeter } from "../core/units.js";
import { shelters } from "./shelterCasters.js";
import { Footprint, signatureOf } from "./shelterChanges.js";
import { ShelterGrid } from "./shelterGrid.js";

const GRIDS: Readonly<Record<Quality, readonly [cells: number, cellMeters: number]>> = {
  low: [512, 1 / 8],
  medium: [1024, 3 / 32],
  high: [2048, 1 / 16],
};

/** A mesh that has changed in this many frames is on the move. Fewer may be its being put in place. */
const RESTLESS_FRAMES = 8;

/** What the map shows of one mesh. */
interface ICaster {
  readonly mesh: AbstractMesh;
  readonly footprint: Footprint;
  signature: number;
  changes: number;
  present: boolean;
}

function isPasserBy({ mesh, changes }: ICaster): boolean {
  const { x, y, z } = mesh.getBoundingInfo().boundingBox.extendSizeWorld;
  const width = (2 * Math.max(x, z)) / unitsPerMeter(mesh.getScene());
  if (mesh.skeleton) return width < 2.5;
  // A figure may stand still, but a roof may be built of instanced blocks.
  const upright = y > 0.6 * Math.max(x, z) && !mesh.isAnInstance && !mesh.hasInstances;
  return !mesh.hasThinInstances && width < (changes > RESTLESS_FRAMES ? 1.8 : upright ? 1.2 : 0);
}

class ReportingDepthRenderer extends DepthRenderer {
  /** A mesh was left out because its shader is not compiled yet. */
  public missed = false;

  public override isReady(subMesh: SubMesh, useInstances: boolean): boolean {
    const ready = super.isReady(subMesh, useInstances);
    this.missed ||= !ready;
    return ready;
  }
}

/** The height of the first surface that rain meets, around one camera. Only the cells that changed are drawn again. */
export class ShelterMap {
  public readonly grid: ShelterGrid;
  public readonly texture: RenderTargetTexture;

  private readonly scene: Scene;
  private readonly cleanup = new Cleanup();
  private readonly renderer: ReportingDepthRenderer;
  private readonly casters: ICaster[] = [];
  private readonly casterOf = new Map<AbstractMesh, ICaster>();
  private readonly drawList: AbstractMesh[] = [];
  private readonly oneSided: (Material | null)[] = [];
  private readonly whole = new Footprint();
  private readonly stale = new Footprint();

  public constructor(
    public readonly camera: Camera,
    public readonly quality: Quality,
    /** For the ground's wetness: half as fine, and without passers-by, who would drag a dry spot along. */
    public readonly lasting: boolean,
  ) {
    const { cleanup } = this;
    const scene = (this.scene = camera.getScene());
    const coarseness = lasting ? 2 : 1;
    const size = GRIDS[quality][0] / coarseness;
    const cellMeters = GRIDS[quality][1] * coarseness;
    this.whole.set(0, size);
    this.grid = cleanup.own(createUnlisted(scene, () => new ShelterGrid(scene, size, cellMeters)));
    const { TEXTURETYPE_FLOAT: type, TEXTURE_NEAREST_SAMPLINGMODE: sampling } = Constants;
    const renderer = new ReportingDepthRenderer(scene, type, this.grid, false, sampling, false, "cloudburstShelter");
    this.renderer = renderer;
    renderer.forceDepthWriteTransparentMeshes = true;
    const texture = (this.texture = cleanup.own(renderer.getDepthMap()));
    texture.resize(size);
    texture.cameraForLOD = camera;
    texture.getCustomRenderList = (): AbstractMesh[] => this.drawList;
    for (let group = 0; group < RenderingManager.MAX_RENDERINGGROUPS; group++) {
      texture.setRenderingAutoClearDepthStencil(group, false);
    }
    cleanup.observe(scene.getEngine().onContextRestoredObservable, () => this.stale.add(this.whole));
  }

  public dispose(): void {
    this.cleanup.run();
  }

  /**
   * Brings the map up to date, and says whether it is complete. A rehearsal, outside a frame, draws every mesh so as to
   * compile all shaders, and leaves the next frame to draw the map again.
   */
  public refresh(fall: Vector3, exclude: MeshFilter | null, rehearsal: boolean): boolean {
    const { stale, whole, renderer } = this;
    const moved = this.grid.follow(this.camera, fall);
    // A recorded snapshot needs the same passes in every frame.
    if (moved || this.scene.getEngine().snapshotRendering) stale.add(whole);
    this.findChanges(exclude, moved);
    if (!stale.overlaps(whole)) return true;
    renderer.missed = false;
    this.draw(rehearsal);
    if (!renderer.missed && !rehearsal) stale.clear();
    return !renderer.missed;
  }

  private findChanges(exclude: MeshFilter | null, gridMoved: boolean): void {
    const { casters, camera, scene } = this;
    // A skeleton is posed only once for each render id.
    scene.incrementRenderId();
    for (let index = 0; index < scene.meshes.length; index++) {
      const mesh = scene.meshes[index];
      if (!shelters(mesh, exclude, camera.globalPosition, camera.layerMask)) continue;
      let caster = this.casterOf.get(mesh);
      const signature = signatureOf(mesh);
      if (!caster) {
        caster = { mesh, footprint: new Footprint(), signature: signature ^ 1, changes: 0, present: true };
        this.casterOf.set(mesh, caster);
        casters.push(caster);
      }
      caster.present = true;
      if (signature === caster.signature && !gridMoved) continue;
      if (signature !== caster.signature && caster.changes <= RESTLESS_FRAMES) caster.changes++;
      caster.signature = signature;
      this.invalidate(caster.footprint);
      if (this.lasting && isPasserBy(caster)) caster.footprint.clear();
      else caster.footprint.enclose(mesh, this.grid);
      this.invalidate(caster.footprint);
    }
    for (let index = casters.length - 1; index >= 0; index--) {
      const caster = casters[index];
      if (!caster.present) {
        this.invalidate(caster.footprint);
        this.casterOf.delete(caster.mesh);
        casters[index] = casters[casters.length - 1];
        casters.pop();
      }
      caster.present = false;
    }
  }

  private invalidate(footprint: Footprint): void {
    if (footprint.overlaps(this.whole)) this.stale.add(footprint);
  }

  private draw(everything: boolean): void {
    const { casters, drawList, oneSided, stale, whole, scene } = this;
    let meshes = 0;
    let materials = 0;
    for (let index = 0; index < casters.length; index++) {
      const { mesh, footprint } = casters[index];
      // Frozen active meshes keep the last batch of instances, so that must be a whole one.
      if (!everything && !footprint.overlaps(mesh.isAnInstance || mesh.hasInstances ? whole : stale)) continue;
      drawList[meshes++] = mesh;
      for (let part = 0; part < mesh.subMeshes.length; part++) {
        // A ceiling that can be seen only from below keeps rain off too.
        const material = mesh.subMeshes[part].getMaterial();
        if (!material?.backFaceCulling) continue;
        setBackFaceCullingQuietly(material, false);
        oneSided[materials++] = material;
      }
    }
    drawList.length = meshes;

    const engine = scene.getEngine() as Engine;
    const left = Math.max(stale.left, 0);
    const bottom = Math.max(stale.bottom, 0);
    const width = Math.min(stale.right, whole.right) - left;
    const height = Math.min(stale.top, whole.top) - bottom;
    // NullEngine has neither a canvas nor a scissor.
    const partly = width * height < whole.right * whole.top && engine.getRenderingCanvas();
    if (partly) engine.enableScissor(left, bottom, width, height);
    renderSidePass(scene, this.texture);
    if (partly) engine.disableScissor();
    while (materials-- > 0) {
      setBackFaceCullingQuietly(oneSided[materials]!, true);
      oneSided[materials] = null;
    }
  }
}
