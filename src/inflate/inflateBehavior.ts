import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { OptionsOf } from "../core/behavior.js";
import type { Cleanup } from "../core/cleanup.js";
import { showSliders } from "../core/inspector.js";
import { choiceOption, functionOption, numberOption } from "../core/optionRules.js";
import { listModelMeshes } from "../deform/modelMeshes.js";
import { EffectBehavior } from "../engine/effectBehavior.js";
import { bakeMesh } from "./bakeMesh.js";
import { VertexWeights } from "./field/vertexWeights.js";
import { InflatedModel } from "./inflatedModel.js";
import { amountOption } from "./shading/inflateMaterialPlugin.js";

export type IInflateBehaviorOptions = OptionsOf<
  InflateBehavior,
  "amount" | "directions" | "roundness" | "weight" | "enabled"
>;

/**
 * Swells a mesh or a whole model on the GPU, with its own materials, in every render pass. Other meshes that share its
 * materials or geometry stay as they are.
 * @example
 * ship.addBehavior(new InflateBehavior({ amount: 0.2, roundness: 1 }));
 */
export class InflateBehavior extends EffectBehavior<TransformNode> {
  /** How far the surface moves outward, in world units whatever the nodes' scale, within ±1,000,000. Negative shrinks. Default 0. */
  declare public amount: number;

  /**
   * `"welded"` (the default) keeps hard edges and seams closed and the thickness even, so that a box of side 1 gets a
   * side of 1 + 2 × `amount`. `"normals"` follows the raw vertex normals. Changing it prepares the model again.
   */
  declare public directions: "welded" | "normals";

  /**
   * From 0, an even offset, to 1, a plump balloon with rounded shading. Default 0. It shows as `amount` rises above 0.
   * The balloon is worked out when this first rises above 0. A large model swells evenly until `whenReadyAsync` resolves.
   */
  declare public roundness: number;

  /**
   * Scales `amount` at each vertex, given its position at rest in its mesh's own space. It is called once for each
   * vertex, when set or attached. Default null, which is 1 everywhere.
   * @example
   * behavior.weight = (position) => Math.max(0, 1 - Math.abs(position.y)); // a belly
   */
  declare public weight: ((localPosition: Vector3, mesh: AbstractMesh) => number) | null;

  private meshes: AbstractMesh[] = [];
  private weights: VertexWeights | null = null;
  private model: InflatedModel | null = null;

  public constructor(options?: IInflateBehaviorOptions) {
    const rules = {
      amount: amountOption(),
      directions: choiceOption("welded", ["welded", "normals"]),
      roundness: numberOption(0, 0, 1),
      weight: functionOption(),
    };
    super("InflateBehavior", { TransformNode }, rules, options);
  }

  /**
   * Plain meshes in the model's current shape and pose, for picking, physics or export: one for each enabled mesh, instance and
   * thin instance, in its place and with its material. They are the caller's to dispose. Throws unless attached.
   */
  public bake(): Mesh[] {
    if (!this.attachedNode) throw new Error("InflateBehavior: bake() needs the behavior to be attached.");
    this.model?.update(this.amount, this.roundness);
    this.model?.finishRounding();
    const isOn = this.attachedNode.isEnabled();
    return this.meshes
      .filter((mesh) => !mesh.isDisposed() && !mesh.isBlocked && (!isOn || mesh.isEnabled()))
      .flatMap(bakeMesh);
  }

  protected override onAttach(target: TransformNode, _scene: Scene, cleanup: Cleanup): void {
    this.meshes = listModelMeshes(target, "InflateBehavior", (message) => this.warn(message));
    cleanup.add(() => {
      this.stop();
      this.meshes = [];
      this.weights = null;
    });
    cleanup.add(showSliders(target, this as InflateBehavior, { amount: [-0.5, 2], roundness: [0, 1] }));
    this.onOptionChanged("enabled");
  }

  protected override onOptionChanged(name: string): void {
    if (name === "weight") this.weights = null;
    if (!this.attachedNode || !this.enabled) return this.stop();
    const isStale = name === "directions" || name === "weight";
    if (isStale || !this.model) this.prepare();
    else this.model.update(this.amount, this.roundness);
  }

  protected override onUpdate(): void {
    this.model?.update(this.amount, this.roundness);
    this.model?.prepareToDraw(this.getScene()!.getFrameId());
  }

  protected override isReady(): boolean {
    this.model?.update(this.amount, this.roundness);
    this.model?.prepareToDraw();
    const readiness = this.model?.readiness() ?? true;
    if (typeof readiness === "string") this.setFailure(readiness);
    return readiness === true;
  }

  private prepare(): void {
    const warn = (message: string): void => this.warn(message);
    this.model ??= new InflatedModel(this.meshes, warn);
    this.weights ??= this.weight && new VertexWeights(this.weight, warn);
    this.model.prepare({
      welded: this.directions === "welded",
      weights: this.weights,
    });
    this.model.update(this.amount, this.roundness);
    this.model.prepareToDraw();
  }

  private stop(): void {
    this.model?.dispose();
    this.model = null;
  }
}
