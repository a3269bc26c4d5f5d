import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { describeValue } from "../../core/optionRules.js";
import { positionsOf } from "../../deform/modelMeshes.js";

/** The answers of a user's weight function, which is asked once for each vertex however often the model is prepared. */
export class VertexWeights {
  private readonly known = new WeakMap<AbstractMesh, { vertices: object | null; weights: Float32Array }>();
  private warned = false;

  public constructor(
    private readonly weight: (localPosition: Vector3, mesh: AbstractMesh) => number,
    private readonly warn: (message: string) => void,
  ) {}

  public of(mesh: AbstractMesh, positions: Float32Array): Float32Array {
    const [known, vertices] = [this.known.get(mesh), positionsOf(mesh)];
    if (known?.vertices === vertices) return known.weights;
    const weights = new Float32Array(positions.length / 3).map((_, vertex) =>
      this.ask(Vector3.FromArray(positions, vertex * 3), mesh),
    );
    this.known.set(mesh, { vertices, weights });
    return weights;
  }

  /** One bad answer must neither stop the other vertices nor spread to them. */
  private ask(position: Vector3, mesh: AbstractMesh): number {
    let answer: unknown;
    try {
      answer = this.weight(position, mesh);
    } catch (error) {
      answer = error;
    }
    if (typeof answer === "number" && Math.abs(answer) <= 1e6) return answer;
    const problem = `weight must return a finite number, not ${describeValue(answer)}`;
    if (!this.warned) this.warn(`${problem}. Those vertices of "${mesh.name}" stay put.`);
    this.warned = true;
    return 0;
  }
}
