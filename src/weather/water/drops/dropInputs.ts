import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { wrap } from "../../../core/math.js";
import { randomAt } from "../../../core/random.js";
import { RunningTotal } from "../../../core/runningTotal.js";
import { drawnCamerasOf } from "../../../engine/cameras.js";
import { worldMatrixNow } from "../../../engine/meshes/meshState.js";
import { bindTexture } from "../../../render/shader/bindTexture.js";
import { skyOf } from "../../../render/sky/sky.js";
import type { View } from "../../../render/view.js";
import { fallDirectionToRef } from "../../dropPhysics.js";
import type { ShelterReader } from "../../shelter/shelterReader.js";
import { weatherOf } from "../../weather.js";
import { LIFE_PERIOD, RUN_PERIOD } from "./dropChunk.js";
import { DropFlow, DropState } from "./dropUniforms.js";
import { Glints } from "./glints.js";
import { RUNS_PER_SECOND, type Pane } from "./pane.js";

const LIVES_PER_SECOND = 1 / 9;
/** The slide starts again after this many mm, while the drops are in full flight. */
const SLIDE_PERIOD = 16_384;
/** The air spreads from a point this many of the pane's widths below its middle. */
const SOURCE_DEPTH = 0.7;
const FLASH_IN_SKY = 0.45;

/** The water of one behavior, in this frame. */
export interface IDropWater {
  readonly time: number;
  /** From 0 to 1: the shares of the drops, the runners and the film that are there where the rain reaches. */
  readonly amount: number;
  readonly running: number;
  readonly film: number;
  /** Whether new drops land, and whether they do so under cover too. */
  readonly isFed: boolean;
  readonly everywhere: boolean;
  readonly dropSize: number;
  readonly seed: number;
}

/** The share of the drops that stand on a pane in steady rain of `rate` mm/h: 0.44 at 1.5, 0.71 at 10 and all from 40. */
export function amountInRain(rate: number): number {
  return Math.min((rate / 40) ** 0.25, 1);
}

/** Which of the hash's patterns a seed picks. */
export function patternOf(seed: number): number {
  return 32 * Math.floor(randomAt(seed, 0) * 4096);
}

/** Whether any camera sees the mesh from within `reach` of its bounds, in scene units. */
export function isInView(mesh: AbstractMesh, reach = Infinity): boolean {
  worldMatrixNow(mesh);
  const { centerWorld, radiusWorld } = mesh.getBoundingInfo().boundingSphere;
  return (
    mesh.isEnabled() &&
    drawnCamerasOf(mesh.getScene()).some((camera) => {
      camera.getViewMatrix();
      camera.getProjectionMatrix();
      return (
        Vector3.Distance(camera.globalPosition, centerWorld) < reach + radiusWorld && camera.isInFrustum(mesh, true)
      );
    })
  );
}

/** Sets the uniforms of `dropPlugin` for the meshes of one behavior. */
export class DropInputs {
  private readonly state = DropState.create();
  private readonly flow = DropFlow.create();
  private readonly glints = new Glints();
  private readonly lives = new RunningTotal();
  private readonly fall = new Vector3(0, -1, 0);
  private dropSize = 1;
  private runs = 0;
  private preparedView = NaN;

  public constructor(
    private readonly scene: Scene,
    public readonly shelter: ShelterReader,
  ) {}

  public reset(): void {
    this.lives.reset();
  }

  public update({ time, amount, running, film, isFed, everywhere, dropSize, seed }: IDropWater): void {
    const { rain } = weatherOf(this.scene);
    if (rain && rain.rate > 0) fallDirectionToRef(rain, this.fall);
    const lives = wrap(this.lives.at(time, isFed ? LIVES_PER_SECOND : 0), LIFE_PERIOD);
    this.state.set({ amount, running, film, everywhere, lives, seed: patternOf(seed) });
    this.flow.set({ fall: this.fall });
    this.dropSize = dropSize;
    this.runs = time * RUNS_PER_SECOND;
  }

  public bind(effect: Effect, mesh: AbstractMesh, material: Material, view: View, pane?: Pane): void {
    const { state, flow, shelter, glints } = this;
    if (view.version !== this.preparedView) this.prepare(view);
    const millimetres = 1000 / this.dropSize;
    state.setField("runs", wrap(pane?.runs ?? this.runs, RUN_PERIOD));
    state.setField("slide", wrap(pane?.slide ?? 0, SLIDE_PERIOD));
    state.setField("blends", material.needAlphaBlendingForMesh(mesh) ? 1 : 0);
    if (pane) {
      const { center, extendSize } = mesh.getBoundingInfo().boundingBox;
      const { m } = mesh.getWorldMatrix();
      const below = new Vector3(m[1], m[5], m[9]).divide(pane.scale).normalize();
      below.scaleInPlace(-2 * SOURCE_DEPTH * extendSize.multiply(pane.scale).length());
      const source = center.multiply(pane.scale).addInPlace(below).scaleInPlace(millimetres);
      flow.set({ stream: pane.stream, push: pane.push, source, toSample: pane.toSample(millimetres) });
      effect.setVector4("cbDropSprayLow", Vector4.FromArray(pane.spray));
      effect.setVector4("cbDropSprayHigh", Vector4.FromArray(pane.spray, 4));
    }
    effect.setMatrix("cbDropState", state.value);
    effect.setMatrix("cbDropFlow", flow.value);
    effect.setFloat("cbDropScale", millimetres / view.unitsPerMeter);
    glints.bind(effect, Boolean(pane));
    effect.setMatrix("cbDropFrame", shelter.frame.value);
    effect.setMatrix("cbDropDryX", shelter.dryX);
    effect.setMatrix("cbDropDryY", shelter.dryY);
    effect.setMatrix("cbDropDryZ", shelter.dryZ);
    bindTexture(effect, "cbDropShelter", shelter.map);
  }

  private prepare(view: View): void {
    const { scene } = this;
    const engine = scene.getEngine();
    this.preparedView = view.version;
    this.shelter.prepare(view.camera, view.origin);
    this.glints.read(scene, view);
    this.state.set({
      eye: view.origin.subtract(scene.floatingOriginOffset),
      sky: skyOf(scene).color.toLinearSpace().addInPlace(weatherOf(scene).flash.color.scale(FLASH_IN_SKY)),
      rows: engine.getRenderHeight() * (engine.currentViewport?.height ?? 1),
    });
  }
}
