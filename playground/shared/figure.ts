import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Kit, type Triple } from "./kit.js";
import { createLitMaterial } from "./surfaces.js";

const [COAT, TRIM, CLOTH, RUBBER] = ["#f2b50c", "#e8ecef", "#27303f", "#15171a"];
const BONE = 0.44;
const SOLE = 0.05;
/** The ground covered by two steps, in metres. */
const STRIDE = 1.3;

function createTorso(material: Material): Mesh {
  return new Kit()
    .tube(COAT, [0, -0.16, 0], [0, 0.2, 0], 0.235, 0.185, 12)
    .tube(COAT, [0, 0.2, 0], [0, 0.5, 0], 0.185, 0.195, 12)
    .tube(TRIM, [0, 0.3, 0], [0, 0.35, 0], 0.195, 0.196, 12)
    .tube(CLOTH, [0, 0.14, 0], [0, 0.19, 0], 0.2, 0.194, 12)
    .ball(COAT, [0.5, 0.24, 0.39], [0, 0.5, 0])
    .ball(COAT, [0.27, 0.32, 0.31], [0, 0.73, 0])
    .ball(RUBBER, [0.2, 0.19, 0.16], [0, 0.72, 0.095])
    .box(CLOTH, [0.28, 0.36, 0.15], [0, 0.38, -0.23])
    .tube("#b5431a", [-0.18, 0.6, -0.24], [0.18, 0.6, -0.24], 0.06)
    .toMesh("torso", material);
}

function createSide(
  side: number,
  torso: Mesh,
  root: TransformNode,
): Record<"arm" | "thigh" | "shin" | "foot", TransformNode> {
  const joint = <T extends TransformNode>(node: T, parent: TransformNode, position: Triple): T => {
    node.parent = parent;
    node.position.set(...position);
    return node;
  };
  const material = torso.material!;
  const elbow: Triple = [side * 0.05, -0.29, -0.02];
  const arm = new Kit()
    .tube(COAT, [0, 0, 0], elbow, 0.07, 0.062)
    .ball(COAT, [0.125, 0.125, 0.125], elbow)
    .tube(COAT, elbow, [side * 0.06, -0.52, 0.09], 0.06, 0.055)
    .ball(RUBBER, [0.08, 0.13, 0.1], [side * 0.06, -0.57, 0.115]);
  const upperLeg = new Kit()
    .tube(CLOTH, [0, 0, 0], [0, -BONE, 0], 0.098, 0.072)
    .ball(CLOTH, [0.15, 0.15, 0.15], [0, -BONE, 0]);
  const lowerLeg = new Kit()
    .tube(CLOTH, [0, 0, 0], [0, -0.15, 0], 0.07, 0.064)
    .tube(RUBBER, [0, -0.14, 0], [0, -BONE, 0], 0.075, 0.058)
    .ball(RUBBER, [0.125, 0.12, 0.29], [0, -BONE, 0.06]);
  const thigh = joint(upperLeg.toMesh("thigh", material), root, [side * 0.1, 0, 0]);
  const shin = joint(lowerLeg.toMesh("shin", material), thigh, [0, -BONE, 0]);
  return {
    arm: joint(arm.toMesh("arm", material), torso, [side * 0.21, 0.5, 0]),
    thigh,
    shin,
    foot: joint(new TransformNode("foot", root.getScene()), root, [side * 0.1, 0, 0]),
  };
}

/** Someone in a yellow raincoat, who faces +Z. */
export class Figure {
  public readonly root: TransformNode;
  /** A node under each sole. */
  public readonly feet: TransformNode[];
  private readonly torso: Mesh;
  private readonly sides: ReturnType<typeof createSide>[];

  public constructor(scene: Scene) {
    this.root = new TransformNode("figure", scene);
    this.torso = createTorso(createLitMaterial("raincoat", scene, 0.45));
    this.torso.parent = this.root;
    this.sides = [-1, 1].map((side) => createSide(side, this.torso, this.root));
    this.feet = this.sides.map(({ foot }) => foot);
    this.pose(0, 0);
  }

  /** The pose after walking `distance` metres. `gait` goes from 0 (standing) to 1, at which a planted foot stays put. */
  public pose(distance: number, gait: number): void {
    const cycle = distance / STRIDE;
    const hipHeight = 0.92 - gait * (0.03 + 0.025 * Math.cos(4 * Math.PI * cycle));
    this.torso.position.y = hipHeight;
    this.torso.rotation.set(0.1 * gait, 0.09 * gait * Math.cos(2 * Math.PI * cycle), 0);
    for (let index = 0; index < 2; index++) {
      const { arm, thigh, shin, foot } = this.sides[index];
      const phase = (cycle + index / 2) % 1;
      const swing = Math.max(0, 2 * phase - 1);
      const forward = ((gait * STRIDE) / 4) * (phase < 0.5 ? 1 - 4 * phase : -Math.cos(Math.PI * swing));
      const lift = gait * 0.15 * Math.sin(Math.PI * swing);
      const drop = hipHeight - SOLE - lift;
      const bend = Math.acos(Math.min(1, Math.hypot(forward, drop) / (2 * BONE)));
      thigh.position.y = hipHeight;
      thigh.rotation.x = -Math.atan2(forward, drop) - bend;
      shin.rotation.x = 2 * bend;
      arm.rotation.x = 0.45 * gait * Math.cos(2 * Math.PI * phase);
      foot.position.y = lift;
      foot.position.z = forward;
    }
  }
}
