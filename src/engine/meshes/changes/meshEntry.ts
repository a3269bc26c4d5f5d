import type { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Node } from "@babylonjs/core/node.js";
import { sourceOf } from "../sourceMesh.js";
import { poseOf, settleWorldMatrix, type NodePose } from "./nodePose.js";
import { isPliable, mix, mixAll, shapeSignatureOf } from "./signatures.js";

interface INodeData {
  readonly _isVisible: boolean;
  readonly _isEnabled: boolean;
  readonly _isParentEnabled: boolean;
}

interface IGeometryData {
  readonly _extend: unknown;
  readonly _indexBuffer: unknown;
}

/**
 * What a mesh was like when it was last looked at. What is polled is read straight from the small objects behind its
 * getters, since going through the mesh itself takes several times as long.
 */
export class MeshEntry {
  /** Changes with its shape, and with that or its place. */
  public shape = 0;
  public signature = 0;
  /** Where it last stands in the record's log. */
  public logged = -1;
  public material: Material | null = null;
  /** That, and those of its parts. */
  public materials: readonly Material[] = [];
  public readonly source: Mesh;
  /** Whether it may have left its bounds. */
  public pliable = false;

  private readonly pose: NodePose;
  private readonly nodeData: INodeData;
  private readonly ownData: AbstractMesh["_internalAbstractMeshDataInfo"];
  private readonly sourceData: AbstractMesh["_internalAbstractMeshDataInfo"];
  private readonly thinData: Mesh["_thinInstanceDataStorage"];
  /** Babylon makes these anew when a geometry is given other positions or triangles. */
  private extent: unknown;
  private indices: unknown;
  private switches = -1;
  private layerMask = 0;
  private inheritsVisibility: boolean;

  public constructor(
    public readonly mesh: AbstractMesh,
    /** Its place in the record's lists. */
    public slot: number,
    public readonly stopListening: () => void,
  ) {
    this.source = sourceOf(mesh);
    this.pose = poseOf(mesh);
    this.nodeData = (mesh as unknown as { _nodeDataStorage: INodeData })._nodeDataStorage;
    this.ownData = mesh._internalAbstractMeshDataInfo;
    this.sourceData = this.source._internalAbstractMeshDataInfo;
    this.thinData = this.source._thinInstanceDataStorage;
    this.inheritsVisibility = mesh.inheritVisibility;
  }

  public get isShown(): boolean {
    return this.switches > 0;
  }

  /** Reads what is switched with no notification, and says whether any of that is new. */
  public pollSwitches(): boolean {
    const { nodeData: node, sourceData: source } = this;
    const isVisible = this.inheritsVisibility ? this.mesh.isVisible : node._isVisible;
    const switches =
      isVisible && node._isEnabled && node._isParentEnabled && source._visibility > 0
        ? (source._visibility < 1 ? 1 : 2) +
          (source._skeleton ? 4 : 0) +
          (source._morphTargetManager ? 8 : 0) +
          (this.thinData?.instancesCount ? 16 : 0) +
          32 * source._renderingGroupId
        : 0;
    const layerMask = this.ownData._layerMask;
    if (switches === this.switches && source._material === this.material && layerMask === this.layerMask) return false;
    this.switches = switches;
    this.material = source._material;
    this.layerMask = layerMask;
    return true;
  }

  /** Or changed its shape, while it is shown. */
  public mayHaveMoved(stamp: number): boolean {
    if (this.switches <= 0) return false;
    const geometry = this.source._geometry as unknown as IGeometryData | null;
    const isRebuilt = geometry?._extend !== this.extent || geometry?._indexBuffer !== this.indices;
    return this.pose.mayHaveMoved(stamp) || this.pliable || isRebuilt;
  }

  /** Takes the signatures, and says whether they are new. */
  public measure(poses: Map<Skeleton, number>): boolean {
    const { mesh, signature } = this;
    this.inheritsVisibility = mesh.inheritVisibility;
    const geometry = this.source._geometry as unknown as IGeometryData | null;
    this.extent = geometry?._extend;
    this.indices = geometry?._indexBuffer;
    this.pliable = isPliable(mesh);
    this.shape = shapeSignatureOf(mesh, poses);
    this.signature = mixAll(this.shape, settleWorldMatrix(mesh).m);
    // Filters and marks are inherited.
    for (let node: Node | null = mesh.parent; node; node = node.parent)
      this.signature = mix(this.signature, node.uniqueId);
    return this.signature !== signature;
  }
}
