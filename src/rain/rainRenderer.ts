import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { frameSeconds } from "../core/frameLoop.js";
import { ShelterReader } from "../weather/shelter.js";
import { DropLayer } from "./dropLayer.js";
import { GlowLayer } from "./glowLayer.js";
import { MistLayer } from "./mistLayer.js";
import { RAIN_QUALITY, type IRainContext } from "./rainContext.js";
import type { RainLayer } from "./rainLayer.js";
import { RainLights } from "./rainLights.js";
import { RainMotion } from "./rainMotion.js";
import type { RainSystem } from "./rainSystem.js";
import { RainView } from "./rainView.js";

const ALL_LAYERS = 0xffffffff;

/** Draws one attached rain. */
export class RainRenderer {
  private readonly context: IRainContext;
  private readonly drops: DropLayer;
  private readonly haze: RainLayer[];
  /** The draw for which the context was last filled. */
  private lookedAt = -1;
  private timeWasSet = false;

  public constructor(
    rain: RainSystem,
    scene: Scene,
    private readonly camera: Camera | null,
    cleanup: Cleanup,
    onError: (message: string) => void,
  ) {
    const shelter = cleanup.own(new ShelterReader(scene, rain.quality, rain, camera));
    const lights = new RainLights(scene, RAIN_QUALITY[rain.quality].lamps);
    this.context = { scene, rain, shelter, lights, onError, motion: new RainMotion(), view: new RainView() };
    const lookThrough = (mesh: Mesh): boolean => this.lookThrough(mesh);
    this.haze = [cleanup.own(new MistLayer(this.context, lookThrough))];
    if (RAIN_QUALITY[rain.quality].glow) this.haze.push(cleanup.own(new GlowLayer(this.context, lookThrough)));
    this.drops = cleanup.own(new DropLayer(this.context, lookThrough));
    this.showWhatFalls();
  }

  public get material(): NodeMaterial {
    return this.drops.material;
  }

  /** Switches the meshes and the shelter on and off to suit the options. */
  public showWhatFalls(): void {
    const { rain, shelter } = this.context;
    const falling = rain.enabled && rain.rate > 0 && rain.opacity > 0;
    shelter.active = falling;
    this.show(this.drops, falling);
    for (let index = 0; index < this.haze.length; index++) this.show(this.haze[index], falling && rain.mist > 0);
  }

  public forgetPast(): void {
    this.context.motion.reset();
    this.timeWasSet = true;
  }

  /** The shaders are compiled even for a clear sky, so that the first drop costs no stall. */
  public isReady(): boolean {
    const { rain, shelter, lights } = this.context;
    const { texture } = rain;
    const pictureReady = !texture || texture.isReady() || texture.loadingError || !texture.getInternalTexture();
    const parts = [this.drops, ...this.haze, shelter, lights];
    return parts.map((part) => part.isReady()).every(Boolean) && pictureReady;
  }

  /** Once a frame. `running` is false while the rain's clock stands still. */
  public update(running: boolean): void {
    const { scene, rain, motion } = this.context;
    motion.update(rain.time, rain.rate, rain.wind, rain.gusts);
    this.drops.frameSeconds = running && !this.timeWasSet ? frameSeconds(scene) : 0;
    this.timeWasSet = false;
    this.lookedAt = -1;
  }

  private show(layer: RainLayer, shown: boolean): void {
    const { rain } = this.context;
    layer.shown = shown;
    layer.mesh.layerMask = this.camera ? ALL_LAYERS : rain.layerMask;
    layer.mesh.renderingGroupId = rain.renderingGroupId;
  }

  private lookThrough(mesh: Mesh): boolean {
    const { scene, rain, view, shelter, lights } = this.context;
    const camera = scene.activeCamera;
    if (!camera || !(camera.layerMask & mesh.layerMask) || !shelter.serves(camera.rigParent ?? camera)) return false;
    // The layers of one view share the work. The flag is new whenever the view's matrices are set.
    const draw = scene.getTransformMatrix().updateFlag;
    if (draw === this.lookedAt && camera === view.camera) return true;
    this.lookedAt = draw;
    view.read(scene, camera);
    shelter.aim(camera, view.origin);
    lights.gather(view, rain.radius, mesh);
    return true;
  }
}
