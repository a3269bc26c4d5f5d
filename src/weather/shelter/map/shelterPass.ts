import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { RenderingManager } from "@babylonjs/core/Rendering/renderingManager.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../../core/cleanup.js";
import { canDrawFloats } from "../../../engine/capabilities.js";
import { overrideFrozenBatch } from "../../../engine/meshes/drawLists.js";
import { overridesOf } from "../../../engine/overrides.js";
import {
  createUnlisted,
  guardRenderTarget,
  overrideCulling,
  overrideOutput,
  overrideScissor,
  renderSidePass,
} from "../../../engine/sidePasses.js";
import type { ShelterGrid } from "../shelterGrid.js";
import type { Footprint } from "./footprint.js";
import { ShelterCamera } from "./shelterCamera.js";
import { ShelterRenderer } from "./shelterRenderer.js";
import "@babylonjs/core/Rendering/depthRendererSceneComponent.js";

const NAME = "cloudburstShelter";
const NEAREST = Constants.TEXTURE_NEAREST_SAMPLINGMODE;

/** Some meshes, and the cells to draw them into. These lie within one lap of the grid. */
export interface IShelterDraw {
  readonly lap: Footprint;
  readonly cells: Footprint;
  readonly meshes: AbstractMesh[];
  /** Otherwise they are added to what is there. */
  readonly clears: boolean;
}

/** Draws the heights of meshes into the textures of one map. */
export class ShelterPass {
  public readonly texture: RenderTargetTexture;

  private readonly scene: Scene;
  private readonly eye: ShelterCamera;
  private readonly renderer: ShelterRenderer;
  private current: IShelterDraw | null = null;
  private drawnFrame = NaN;

  public constructor(
    camera: Camera,
    private readonly size: number,
    private readonly cleanup: Cleanup,
  ) {
    const scene = (this.scene = camera.getScene());
    this.eye = cleanup.own(createUnlisted(scene, () => new ShelterCamera(scene)));
    const type = canDrawFloats(scene.getEngine()) ? Constants.TEXTURETYPE_FLOAT : Constants.TEXTURETYPE_UNSIGNED_BYTE;
    const renderer = (this.renderer = new ShelterRenderer(scene, type, this.eye, false, NEAREST, false, NAME));
    renderer.forceDepthWriteTransparentMeshes = true;
    const texture = (this.texture = this.adopt(renderer.getDepthMap()));
    guardRenderTarget(scene, texture);
    texture.resize(size);
    texture.cameraForLOD = camera;
    // Bytes cannot hold a height, so such a map stays empty.
    texture.getCustomRenderList = (): AbstractMesh[] => (this.current && !renderer.isPacked ? this.current.meshes : []);
    texture.onClearObservable.clear();
    texture.onClearObservable.add(
      (engine) => this.current?.clears && engine.clear(renderer.clearColor, true, true, true),
    );
    for (let group = 0; group < RenderingManager.MAX_RENDERINGGROUPS; group++) {
      texture.setRenderingAutoClearDepthStencil(group, false);
    }
  }

  /** One more like `texture`. */
  public createTexture(): RenderTargetTexture {
    const options = { type: this.texture.textureType, format: this.texture.textureFormat, samplingMode: NEAREST };
    return this.adopt(new RenderTargetTexture(NAME, this.size, this.scene, options));
  }

  /** Says whether all were drawn. A mesh is left out while its shader compiles. */
  public draw(into: RenderTargetTexture, grid: ShelterGrid, draw: IShelterDraw): boolean {
    const { scene, renderer, texture } = this;
    const { lap, cells, meshes } = draw;
    const engine = scene.getEngine();
    // WebGPU uploads before it draws, so an earlier pass that is still waiting would get this one's instances.
    if (engine.isWebGPU && this.drawnFrame === engine.frameId) engine.flushFramebuffer();
    this.drawnFrame = engine.frameId;
    this.eye.aim(grid, lap);
    renderer.missed = false;
    const overrides = overridesOf(scene);
    overrides.during(() => {
      this.current = draw;
      overrides.onRestore(() => (this.current = null));
      for (const mesh of meshes) {
        overrideFrozenBatch(mesh);
        for (const subMesh of mesh.subMeshes ?? []) {
          // A ceiling that can be seen only from below keeps rain off too.
          const material = subMesh.getMaterial();
          if (material?.backFaceCulling) overrideCulling(material);
        }
      }
      const { left, bottom, right, top } = cells;
      if (cells.area < lap.area)
        overrideScissor(scene, left - lap.left, bottom - lap.bottom, right - left, top - bottom);
      overrideOutput(scene, texture, into);
      renderSidePass(scene, texture);
    });
    return !renderer.missed;
  }

  private adopt(texture: RenderTargetTexture): RenderTargetTexture {
    texture.wrapU = texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
    return this.cleanup.own(texture);
  }
}
