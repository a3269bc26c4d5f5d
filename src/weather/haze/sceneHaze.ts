import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { removeFrom } from "../../core/lists.js";
import { lerp, ramp } from "../../core/math.js";
import { perScene } from "../../core/perScene.js";
import { FogFallback, type IFog } from "../../engine/materials/fogFallback.js";
import { isPhysical } from "../../engine/materials/materialKinds.js";
import { uniforms, type Source } from "../../render/graph/nodeGraph.js";
import { PluginCoverage } from "../../render/plugins/pluginCoverage.js";
import { materialsOf } from "../../render/plugins/sceneMaterials.js";
import { bindTexture } from "../../render/shader/bindTexture.js";
import type { ValueOf } from "../../render/shader/packed.js";
import type { ShaderDefines } from "../../render/shader/shaderVariant.js";
import { skyOf } from "../../render/sky/sky.js";
import { isSkyBox, skyCandidatesOf } from "../../render/sky/skyBoxes.js";
import { viewOf, type View } from "../../render/view.js";
import { CLEAR_M, HazeState } from "./hazeChunk.js";
import { hazePlugin } from "./hazePlugin.js";
import { HazeSky, MEAN_VEIL, VEIL_ENDS } from "./veilChunk.js";

/** The haze of one rain. */
export interface IHazeSource {
  /** Null while it wants nothing in the user's shaders. */
  readonly defines: ShaderDefines | null;
  /** Fills in the haze of a view, or says that it has none there. */
  prepare(view: View, state: ValueOf<typeof HazeState>, curtains: Matrix): boolean;
  coverOf(camera: Camera): BaseTexture | null;
}

/** Light that these add to the frame only fades in haze. */
const ADDITIVE_MODES: readonly number[] = [Constants.ALPHA_ADD, Constants.ALPHA_ONEONE, Constants.ALPHA_SCREENMODE];
/** Babylon's fog stands in for the haze in other materials. The two agree at these of the haze's metres, on foot and from afar. */
const FOG_MATCH_M = { onFoot: 110, afar: 32 };
/** A view comes to count as from afar while those metres grow this many times as long. */
const AFAR_SCALES = [1, 2];

/** The haze on a scene's meshes and in its sky. For each view it is that of the first rain that has any there. */
class SceneHaze {
  /** These hold the view that was prepared last. */
  public readonly state = HazeState.create();
  public readonly curtains = Matrix.Zero();

  private readonly sources: IHazeSource[] = [];
  private readonly coverage: PluginCoverage;
  private readonly fallback: FogFallback;
  private readonly none = HazeState.create({ streakReach: 1 }).value;
  private readonly physical = new Matrix();
  private readonly fading = new Matrix();
  private readonly color = new Color3();
  private source: IHazeSource | undefined;
  private preparedView = NaN;
  private skies: ReadonlyMap<AbstractMesh, true> | null = null;
  /** Whether the last mesh that was drawn took the haze as its material has it. */
  private wasPlain = false;

  public constructor(private readonly scene: Scene) {
    this.coverage = new PluginCoverage(
      scene,
      hazePlugin,
      (effect, mesh, material, repeats) => this.bind(effect, mesh, material, repeats),
      { CB_NO_CURTAINS: true, CB_NO_WISPS: true },
    );
    this.fallback = new FogFallback(scene, (mesh, material) => this.fogFor(mesh, material));
  }

  /** Counts `source` in, until the returned function is called. */
  public add(source: IHazeSource): () => void {
    this.sources.push(source);
    return () => {
      removeFrom(this.sources, source);
      this.source = undefined;
      this.skies = null;
      this.cover(materialsOf);
    };
  }

  /** Catches up with new materials, and with what the sources want. */
  public cover(materialsIn: (scene: Scene) => ReadonlySet<Material>): void {
    const defines = this.sources.find((source) => source.defines)?.defines ?? null;
    this.coverage.update(defines, materialsIn);
    this.fallback.update(defines ? materialsIn(this.scene) : null);
  }

  /** The source of this view's haze, if it has any. */
  public prepare(view: View): IHazeSource | undefined {
    if (view.version === this.preparedView) return this.source;
    this.preparedView = view.version;
    this.source = this.sources.find((source) => source.prepare(view, this.state, this.curtains));
    this.skies = this.source ? skyCandidatesOf(this.scene) : null;
    if (!this.source) this.state.set({ density: 0, streakReach: 1 });
    const color = this.color.fromArray(this.state.value.m, HazeState.offsets.color).toLinearSpace();
    HazeState.write(this.physical.copyFrom(this.state.value).asArray(), 0, { color: color.asArray().map(Math.sqrt) });
    return this.source;
  }

  /** For a `SkyHazeBlock`. */
  public inputs(): Record<"haze" | "curtains", Source> {
    return uniforms({ haze: this.state, curtains: this.curtains });
  }

  private sourceFor(mesh: AbstractMesh, material: Material): IHazeSource | undefined {
    const view = mesh.applyFog && material.fogEnabled ? viewOf(this.scene) : null;
    const source = view ? this.prepare(view) : undefined;
    return source && !(this.skies?.has(mesh) && isSkyBox(mesh, view!.camera.globalPosition)) ? source : undefined;
  }

  private bind(effect: Effect, mesh: AbstractMesh, material: Material, repeats = false): void {
    if (repeats && this.wasPlain && this.isPlain(mesh)) return;
    const source = material.alphaMode === Constants.ALPHA_MULTIPLY ? undefined : this.sourceFor(mesh, material);
    this.wasPlain = this.isPlain(mesh);
    let state = source ? (isPhysical(material) ? this.physical : this.state.value) : this.none;
    if (source && ADDITIVE_MODES.includes(material.alphaMode)) {
      state = this.fading.copyFrom(state);
      HazeState.write(state.asArray(), 0, { color: [0, 0, 0] });
    }
    effect.setMatrix("cbHazeState", state);
    effect.setMatrix("cbHazeCurtains", this.curtains);
    bindTexture(effect, "cbHazeNoise", skyOf(this.scene).cloudNoise);
    bindTexture(effect, "cbHazeCover", source?.coverOf(this.scene.activeCamera!));
  }

  private isPlain(mesh: AbstractMesh): boolean {
    return mesh.applyFog && !this.skies?.has(mesh);
  }

  private fogFor(mesh: AbstractMesh, material: Material): IFog {
    const { state, color } = this;
    if (!this.sourceFor(mesh, material)) return { color, density: 0 };
    // Fog is alike all over the view, so it takes the veil of the view's part nearest the horizon.
    const { forward, slopeY, unitsPerMeter } = viewOf(this.scene)!;
    const nearest = Math.sin(Math.asin(Math.min(Math.abs(forward.y), 1)) - Math.atan(slopeY));
    const afar = ramp(AFAR_SCALES, 1 / (state.get("metresPerUnit") * unitsPerMeter));
    const veil = this.curtains.m[4 * HazeSky.offsets.veil + 3] * (1 - ramp(VEIL_ENDS, nearest)) * (1 - afar);
    const match = lerp(FOG_MATCH_M.onFoot, FOG_MATCH_M.afar, afar);
    color.fromArray(state.value.m, HazeState.offsets.color).scaleInPlace(1 + MEAN_VEIL.light * veil);
    const veiled = 1 + MEAN_VEIL.depth * veil;
    return {
      color,
      density: Math.sqrt((veiled * state.get("density")) / (match + CLEAR_M)) * state.get("metresPerUnit"),
    };
  }
}

export const sceneHazeOf = /* @__PURE__ */ perScene((scene) => new SceneHaze(scene));
