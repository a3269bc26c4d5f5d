import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { RenderingManager } from "@babylonjs/core/Rendering/renderingManager.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../core/cleanup.js";
import type { MeshFilter } from "../../core/meshFilter.js";
import type { Quality } from "../../core/quality.js";
import { unitsPerMeter } from "../../core/units.js";
import { canDrawFloats } from "../../engine/capabilities.js";
import { watchUploads } from "../../engine/meshes/bufferVersions.js";
import { overridesOf } from "../../engine/overrides.js";
import {
  createUnlisted,
  guardRenderTarget,
  overrideCulling,
  overrideScissor,
  renderSidePass,
} from "../../engine/sidePasses.js";
import { isFetchingCutouts } from "./cutouts.js";
import { shelters } from "./shelterCasters.js";
import { Footprint, signatureOf } from "./shelterChanges.js";
import { ShelterRenderer } from "./shelterRenderer.js";
import { ShelterGrid } from "./shelterGrid.js";
import { ON_FOOT, type IFocus } from "./viewFocus.js";
import "@babylonjs/core/Rendering/depthRendererSceneComponent.js";

/**
 * The map for surfaces is half as fine as that for drops, and leaves out small movers, which would drag a dry spot along. That
 * for a flash is its shadow map.
 */
export type ShelterMapKind = "drops" | "surfaces" | "flash";

const GRIDS: Readonly<Record<Quality, readonly [cells: number, cellMeters: number]>> = {
  low: [512, 1 / 8],
  medium: [1024, 3 / 32],
  high: [2048, 1 / 16],
};

/** A map's radius for each metre to what the camera looks at, and as a share of its side. */
const REACH_PER_FOCUS = { near: 8, far: 1.3 };
const USABLE_SHARE = 0.42;

/** A mesh that has changed in this many frames is on the move. Fewer may be its being put in place. */
const MOVING_FRAMES = 8;

/** What the map shows of one mesh. */
interface ICaster {
  readonly mesh: AbstractMesh;
  readonly footprint: Footprint;
  signature: number;
  changes: number;
  present: boolean;
}

/** A figure or a small thing on the move. */
function isSmallMover({ mesh, changes }: ICaster): boolean {
  const { x, y, z } = mesh.getBoundingInfo().boundingBox.extendSizeWorld;
  const width = (2 * Math.max(x, z)) / unitsPerMeter(mesh.getScene());
  if (mesh.skeleton) return width < 2.5;
  // A figure may stand still, but a roof may be built of instanced blocks.
  const upright = y > 0.6 * Math.max(x, z) && !mesh.isAnInstance && !mesh.hasInstances;
  return !mesh.hasThinInstances && width < (changes > MOVING_FRAMES ? 1.8 : upright ? 1.2 : 0);
}

/** The height of the first surface that rain meets, around one camera. Only the cells that changed are drawn again. */
export class ShelterMap {
  public readonly grid: ShelterGrid;
  public readonly texture: RenderTargetTexture;
  /** Changes whenever any of it has been drawn. */
  public version = 0;

  private readonly scene: Scene;
  private readonly cleanup = new Cleanup();
  private readonly renderer: ShelterRenderer;
  private readonly casters = new Map<AbstractMesh, ICaster>();
  private drawList: AbstractMesh[] = [];
  private readonly whole = new Footprint();
  private readonly stale = new Footprint();

  public constructor(
    public readonly camera: Camera,
    public readonly quality: Quality,
    public readonly kind: ShelterMapKind,
  ) {
    const { cleanup } = this;
    const scene = (this.scene = camera.getScene());
    const coarseness = kind === "drops" ? 1 : 2;
    const size = GRIDS[quality][0] / coarseness;
    const cellMeters = GRIDS[quality][1] * coarseness;
    this.whole.set(0, size);
    this.grid = cleanup.own(createUnlisted(scene, () => new ShelterGrid(scene, size, cellMeters)));
    const type = canDrawFloats(scene.getEngine()) ? Constants.TEXTURETYPE_FLOAT : Constants.TEXTURETYPE_UNSIGNED_BYTE;
    const sampling = Constants.TEXTURE_NEAREST_SAMPLINGMODE;
    const renderer = new ShelterRenderer(scene, type, this.grid, false, sampling, false, "cloudburstShelter");
    this.renderer = renderer;
    renderer.forceDepthWriteTransparentMeshes = true;
    const texture = (this.texture = cleanup.own(renderer.getDepthMap()));
    guardRenderTarget(scene, texture);
    cleanup.add(watchUploads(scene.getEngine()));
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
   * Brings the map up to date, and says whether it is complete. A warm-up, outside a frame, draws every mesh so as to
   * compile all shaders, and leaves the next frame to draw the map again.
   */
  public refresh(fall: Vector3, exclude: MeshFilter | null, focus: IFocus, warmUp: boolean): boolean {
    const { stale, whole, renderer } = this;
    const moved = this.grid.follow(this.camera, fall, focus, this.reachFor(focus));
    // A recorded snapshot needs the same passes in every frame.
    if (moved || this.scene.getEngine().snapshotRendering) stale.add(whole);
    this.findChanges(exclude, moved);
    if (!stale.overlaps(whole)) return true;
    renderer.missed = false;
    this.version++;
    overridesOf(this.scene).during(() => this.draw(warmUp));
    if (!renderer.missed && !warmUp) stale.clear();
    return !renderer.missed;
  }

  /** Null for the map's usual size. Only that for drops ever shrinks, since far surfaces stay in view. */
  private reachFor({ distance }: IFocus): number | null {
    const [cells, cellMeters] = GRIDS[this.quality];
    const usual = USABLE_SHARE * cells * cellMeters;
    if (REACH_PER_FOCUS.far * distance > usual) return REACH_PER_FOCUS.far * distance;
    return this.kind === "drops" && distance < ON_FOOT.nearest / 2
      ? Math.max(REACH_PER_FOCUS.near * distance, usual / 8)
      : null;
  }

  private findChanges(exclude: MeshFilter | null, gridMoved: boolean): void {
    const { casters, camera, scene } = this;
    // Bytes cannot hold a height, so such a map stays empty.
    if (this.renderer.isPacked) return;
    // A skeleton is posed only once for each render id.
    scene.incrementRenderId();
    for (const mesh of scene.meshes) {
      if (!shelters(mesh, exclude, camera.globalPosition, camera.layerMask)) continue;
      let caster = casters.get(mesh);
      const signature = signatureOf(mesh);
      if (!caster) {
        caster = { mesh, footprint: new Footprint(), signature: signature ^ 1, changes: 0, present: true };
        casters.set(mesh, caster);
      }
      caster.present = true;
      if (signature === caster.signature && !gridMoved) continue;
      if (signature !== caster.signature && caster.changes <= MOVING_FRAMES) caster.changes++;
      caster.signature = signature;
      this.invalidate(caster.footprint);
      if (this.kind === "surfaces" && isSmallMover(caster)) caster.footprint.clear();
      else caster.footprint.enclose(mesh, this.grid);
      this.invalidate(caster.footprint);
    }
    for (const caster of casters.values()) {
      if (!caster.present) {
        this.invalidate(caster.footprint);
        casters.delete(caster.mesh);
      }
      caster.present = false;
    }
  }

  private invalidate(footprint: Footprint): void {
    if (footprint.overlaps(this.whole)) this.stale.add(footprint);
  }

  private draw(everything: boolean): void {
    const { stale, whole, scene } = this;
    this.drawList = [];
    for (const { mesh, footprint } of this.casters.values()) {
      // Frozen active meshes keep the last batch of instances, so that must be a whole one.
      if (!everything && !footprint.overlaps(mesh.isAnInstance || mesh.hasInstances ? whole : stale)) continue;
      this.drawList.push(mesh);
      for (const subMesh of mesh.subMeshes) {
        // A ceiling that can be seen only from below keeps rain off too.
        const material = subMesh.getMaterial();
        if (material?.backFaceCulling) overrideCulling(material);
      }
    }
    const left = Math.max(stale.left, 0);
    const bottom = Math.max(stale.bottom, 0);
    const width = Math.min(stale.right, whole.right) - left;
    const height = Math.min(stale.top, whole.top) - bottom;
    if (width * height < whole.right * whole.top) overrideScissor(scene, left, bottom, width, height);
    renderSidePass(scene, this.texture);
    this.renderer.missed ||= everything && isFetchingCutouts(scene);
  }
}
