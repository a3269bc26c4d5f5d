import type { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Node } from "@babylonjs/core/node.js";

interface INodeInternals {
  _isDirty: boolean;
  _currentRenderId: number;
  _worldMatrix: Matrix;
}

/**
 * Tells whether a node may have moved. Babylon says so only when it works out the matrix: after our passes, or under
 * `freezeActiveMeshes` never. Asking `isSynchronized` of every mesh would take longer than a frozen scene's frame.
 */
export class NodePose {
  private stamp = -1;
  private moved = false;
  private matrixFlag = -1;
  /** A camera, a bone or a billboard moves with no sign. */
  private isRestless = true;
  private isFrozen = false;
  private position!: Vector3;
  private rotation!: Vector3 | Quaternion;
  private scaling!: Vector3;
  private parent: NodePose | null = null;

  public constructor(private readonly node: Node) {}

  /** Since the last poll. Each has a new `stamp`, so that a parent is looked at once for all its children. */
  public mayHaveMoved(stamp: number): boolean {
    if (stamp === this.stamp) return this.moved;
    this.stamp = stamp;
    const node = this.node as unknown as INodeInternals;
    this.moved =
      this.isRestless ||
      node._isDirty ||
      node._worldMatrix.updateFlag !== this.matrixFlag ||
      (!this.isFrozen && (this.position._isDirty || this.rotation._isDirty || this.scaling._isDirty));
    if (this.moved) this.note();
    if (!this.isFrozen && this.parent?.mayHaveMoved(stamp)) this.moved = true;
    return this.moved;
  }

  private note(): void {
    const { node } = this;
    if (!(node instanceof TransformNode)) return;
    this.matrixFlag = node.worldMatrixFromCache.updateFlag;
    this.isFrozen = node.isWorldMatrixFrozen;
    this.isRestless =
      !this.isFrozen && (node.infiniteDistance || node.billboardMode !== TransformNode.BILLBOARDMODE_NONE);
    this.position = node.position;
    this.rotation = node.rotationQuaternion ?? node.rotation;
    this.scaling = node.scaling;
    this.parent = node.parent && poseOf(node.parent);
  }
}

const poses = /* @__PURE__ */ new WeakMap<Node, NodePose>();

export function poseOf(node: Node): NodePose {
  if (!poses.has(node)) poses.set(node, new NodePose(node));
  return poses.get(node)!;
}

function forgetRenderIds(mesh: TransformNode): void {
  for (let node: Node | null = mesh; node instanceof TransformNode; node = node.parent)
    (node as unknown as INodeInternals)._currentRenderId = -1;
}

/** As `worldMatrixNow`, but it leaves the mesh's siblings in step with their parent, and the mesh free to move again. */
export function settleWorldMatrix(mesh: TransformNode): Matrix {
  forgetRenderIds(mesh);
  const world = mesh.computeWorldMatrix();
  forgetRenderIds(mesh);
  return world;
}
