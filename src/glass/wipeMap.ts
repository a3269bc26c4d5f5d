import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Cleanup } from "../core/cleanup.js";
import { worldMatrixNow } from "../engine/meshes/meshState.js";
import { bindTexture } from "../render/shader/bindTexture.js";
import type { FullPass } from "../render/shader/fullPass.js";
import type { Pane } from "../weather/water/drops/pane.js";
import { endsOf, sweptFrameOf, strokeSteps, type Blade } from "./wiperGeometry.js";
import { WIPE_REACH, WipeStroke } from "./wipeShader.js";

const SIZE = 192;
/** A half float cannot take a much smaller step from 1. */
const LEAST_REFILL = 1 / 128;
/** In metres. A parked blade on a moving car trembles by rounding. */
const LEAST_MOVE = 0.002;

/** Where blades have swept one pane, seen flat on. It is drawn on the GPU, and only while it changes. */
export class WipeMap {
  private readonly resources = new Cleanup();
  private readonly targets: RenderTargetTexture[];
  private readonly stroke = WipeStroke.create();
  private readonly blades = new Map<AbstractMesh, Blade>();
  /** From the pane's own metres to the map's. */
  private toMap: Matrix | null = null;
  private size = Vector3.One();
  /** How clean the cleanest spot is. */
  private cleanest = 0;
  private refilled = 0;

  public constructor(
    private readonly pane: Pane,
    private readonly pass: FullPass,
  ) {
    const scene = pane.mesh.getScene();
    const options = {
      generateDepthBuffer: false,
      type: Constants.TEXTURETYPE_HALF_FLOAT,
      samplingMode: Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
    };
    this.targets = [0, 1].map(() =>
      this.resources.own(new RenderTargetTexture("cloudburstWipes", SIZE, scene, options)),
    );
    for (const target of this.targets) target.anisotropicFilteringLevel = 1;
  }

  public dispose(): void {
    this.resources.run();
  }

  /** Lets the rain fill this share again. */
  public refill(share: number): void {
    this.refilled += share;
  }

  /** For a frame in which the pane is not seen. */
  public loseTrack(): void {
    this.blades.clear();
  }

  public sweep(wipers: readonly AbstractMesh[]): void {
    const { mesh, scale } = this.pane;
    if (!this.pass.isReady()) return;
    const toPane = Matrix.Invert(mesh.getWorldMatrix()).multiply(Matrix.Scaling(scale.x, scale.y, scale.z));
    for (const wiper of wipers) {
      const fromWiper = worldMatrixNow(wiper).multiply(toPane);
      const blade = endsOf(wiper).map((end) => Vector3.TransformCoordinates(end, fromWiper));
      const before = this.blades.get(wiper);
      if (before?.every((end, index) => Vector3.Distance(end, blade[index]) < LEAST_MOVE)) continue;
      this.blades.set(wiper, blade);
      if (!before || !wiper.isEnabled()) continue;
      if (!this.toMap) [this.toMap, this.size] = sweptFrameOf(mesh, scale, blade);
      for (const [from, to] of strokeSteps(before, blade)) this.step([...from, ...to]);
    }
    if (this.cleanest > 0 && this.refilled >= LEAST_REFILL) this.step([]);
  }

  /** `millimetres` are the shader's, for each metre. */
  public bind(effect: Effect, millimetres: number): void {
    const { toMap, size } = this;
    if (!toMap || this.cleanest <= 0) return;
    const toMetres = Matrix.Scaling(1 / millimetres, 1 / millimetres, 1 / millimetres);
    effect.setMatrix(
      "cbDropToWipes",
      toMetres.multiply(toMap).multiply(Matrix.Scaling(1 / size.x, 1 / size.y, 1 / WIPE_REACH)),
    );
    bindTexture(effect, "cbDropWipes", this.targets[0]);
  }

  private step(ends: Vector3[]): void {
    const { stroke, targets, size } = this;
    const wipes = ends.length > 0;
    const refilled = this.cleanest <= 0 ? 1 : this.refilled >= LEAST_REFILL ? this.refilled : 0;
    const [rootBefore, tipBefore, rootAfter, tipAfter] = ends.map((end) =>
      Vector3.TransformCoordinates(end, this.toMap!),
    );
    if (wipes) stroke.set({ rootBefore, tipBefore, rootAfter, tipAfter });
    stroke.set({ width: size.x, height: size.y, refilled, wipes });
    this.pass.draw(targets[1].renderTarget!, (effect) => {
      effect.setMatrix("cbStroke", stroke.value);
      bindTexture(effect, "cbWiped", targets[0]);
    });
    targets.reverse();
    this.cleanest = wipes ? 1 : this.cleanest - refilled;
    if (refilled > 0) this.refilled = 0;
  }
}
