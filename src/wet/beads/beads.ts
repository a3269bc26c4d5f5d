import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { ramp } from "../../core/math.js";
import { unitsPerMeter } from "../../core/units.js";
import { recompile } from "../../engine/materials/recompile.js";
import { materialsOf } from "../../render/plugins/sceneMaterials.js";
import { ShaderVariant, type ShaderDefines } from "../../render/shader/shaderVariant.js";
import type { View } from "../../render/view.js";
import type { ShelterReader } from "../../weather/shelter/shelterReader.js";
import { DropInputs, isInView } from "../../weather/water/drops/dropInputs.js";
import { isSeeThrough } from "../../engine/materials/seeThrough.js";
import { dropSurfacesOf, type IDropSource } from "../../weather/water/drops/dropSurfaces.js";
import { DROP_FEATURES } from "../../weather/water/drops/dropUniforms.js";
import { Pane } from "../../weather/water/drops/pane.js";
import { weatherOf } from "../../weather/weather.js";
import { takesBeads } from "./smoothness.js";

/** Beyond this no bead can be made out, in metres. */
const VISIBLE_METRES = 15;
/** The wetness over which the large beads start to run. */
const RUNNING_WETNESS = [0.6, 1];

export interface IBeadSettings {
  readonly beads: number;
  readonly wetness: number;
  readonly followRain: boolean;
  readonly time: number;
}

/** The beads of one `WetSurfaces`. They are compiled into smooth materials only, and only once `beads` has been above 0. */
export class Beads implements IDropSource {
  private readonly inputs: DropInputs;
  private readonly panes = new Map<AbstractMesh, Pane>();
  private readonly paint = new ShaderVariant(DROP_FEATURES);
  private readonly glass = new ShaderVariant(DROP_FEATURES, { PANE: true });
  private isWanted: boolean;

  public constructor(
    private readonly scene: Scene,
    private readonly settings: IBeadSettings,
    private readonly covers: (mesh: AbstractMesh) => boolean,
    shelter: ShelterReader,
    cleanup: Cleanup,
  ) {
    this.inputs = new DropInputs(scene, shelter);
    this.isWanted = settings.beads > 0;
    cleanup.add(dropSurfacesOf(scene).add(this, false));
  }

  /** Forgets the past. */
  public reset(): void {
    this.inputs.reset();
    for (const pane of this.panes.values()) pane.reset();
  }

  /** Has the shaders follow the options. */
  public compile(): void {
    if (this.isWanted || this.settings.beads === 0) return;
    this.isWanted = true;
    recompile(this.scene, materialsOf(this.scene));
  }

  public update(seconds: number): void {
    const { scene, panes } = this;
    const { beads, wetness, followRain, time } = this.settings;
    this.compile();
    const [amount, running] = [beads * wetness, beads * ramp(RUNNING_WETNESS, wetness)];
    const isFed = !followRain || weatherOf(scene).rate > 0;
    this.inputs.update({ time, amount, running, film: 0, isFed, everywhere: false, dropSize: 1, seed: 0 });
    for (const mesh of panes.keys()) if (mesh.isDisposed()) panes.delete(mesh);
    const reach = VISIBLE_METRES * unitsPerMeter(scene);
    const seen =
      amount > 0 ? [...panes.values()].filter(({ mesh }) => !mesh.hasInstances && isInView(mesh, reach)) : [];
    seen.forEach((pane, index) => pane.update(time, seconds, true, true, index === scene.getFrameId() % seen.length));
  }

  public definesOf(mesh: AbstractMesh, material: Material): ShaderDefines | null {
    if (!this.isWanted || !takesBeads(material, mesh) || !this.covers(mesh)) return null;
    if (!isSeeThrough(material, mesh)) return this.paint.defines;
    if (!this.panes.has(mesh)) this.panes.set(mesh, new Pane(mesh));
    return this.glass.defines;
  }

  public bind(effect: Effect, mesh: AbstractMesh, material: Material, view: View): void {
    this.inputs.bind(effect, mesh, material, view, isSeeThrough(material, mesh) ? this.panes.get(mesh) : undefined);
  }
}
