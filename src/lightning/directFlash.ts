import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { isRecompiled } from "../engine/materials/recompile.js";
import { PluginCoverage } from "../render/plugins/pluginCoverage.js";
import { frameMaterialsOf, materialsOf } from "../render/plugins/sceneMaterials.js";
import { bindTexture } from "../render/shader/bindTexture.js";
import type { ShaderDefines } from "../render/shader/shaderVariant.js";
import { viewOf } from "../render/view.js";
import { ShelterReader } from "../weather/shelter/shelterReader.js";
import { weatherOf } from "../weather/weather.js";
import { flashPlugin, FlashState } from "./flashPlugin.js";

/** The sine of the least height from which a flash's light comes. It is the clouds over a bolt that light the land. */
const LOWEST_LIGHT = 0.62;
const DIRECT_SHARE = 1.15;
const DEFINES: ShaderDefines = {};

/** The part of a flash that comes from its direction. Its shadows are a shelter map, which is drawn only while it lasts. */
export class DirectFlash {
  private readonly shadows: ShelterReader;
  private readonly coverage: PluginCoverage;
  private readonly state = FlashState.create();
  private readonly light = new Vector3(0, -1, 0);
  private preparedView = NaN;

  public constructor(
    private readonly scene: Scene,
    cleanup: Cleanup,
  ) {
    this.shadows = cleanup.own(new ShelterReader(scene, "medium"));
    Object.assign(this.shadows, { light: this.light, idle: true });
    this.coverage = new PluginCoverage(
      scene,
      flashPlugin,
      (effect, _mesh, _material, repeats) => repeats || this.bind(effect),
    );
    cleanup.add(() => this.coverage.update(null, materialsOf));
  }

  public coverMaterials(): void {
    this.coverage.update(DEFINES, materialsOf);
  }

  /** Starts whatever has to be compiled before a strike. */
  public isReady(): boolean {
    this.shadows.active = true;
    return [this.shadows.isReady(), isRecompiled(this.scene)].every(Boolean);
  }

  /** Once a frame, when the flash is known. */
  public update(enabled: boolean): void {
    const { color, direction } = weatherOf(this.scene).flash;
    this.coverage.update(enabled ? DEFINES : null, frameMaterialsOf);
    Object.assign(this.shadows, { active: enabled, idle: color.b === 0 });
    const height = Math.max(direction.y, LOWEST_LIGHT);
    const level = Math.sqrt(1 - Math.min(1, height ** 2)) / (Math.hypot(direction.x, direction.z) || 1);
    this.light.set(-direction.x * level, -height, -direction.z * level);
  }

  private bind(effect: Effect): void {
    const { scene, shadows, state } = this;
    const { color } = weatherOf(scene).flash;
    const view = viewOf(scene);
    if (view && view.version !== this.preparedView) {
      this.preparedView = view.version;
      shadows.prepare(view.camera, view.origin);
      const eye = view.origin.subtract(scene.floatingOriginOffset);
      state.set({ eye, toFlash: this.light.negate(), color: color.scale(DIRECT_SHARE) });
    }
    effect.setMatrix("cbFlashState", state.value);
    effect.setMatrix("cbFlashFrame", shadows.frame.value);
    // Between flashes too: on WebGPU a texture of another format would need another pipeline.
    bindTexture(effect, "cbFlashShadows", shadows.map);
  }
}
