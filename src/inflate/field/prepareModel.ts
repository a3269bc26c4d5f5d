import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { perScene } from "../../core/perScene.js";
import type { Steps } from "../../core/slices/steps.js";
import { readGeometry, type IMeshGeometry } from "../../deform/meshGeometry.js";
import { positionsOf } from "../../deform/modelMeshes.js";
import { skinOf } from "../../deform/posedGeometry.js";
import { detailMasterOf, thinInstanceMatricesOf } from "../../engine/meshes/meshState.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { buildFields, type IBalloonLayers, type IFieldPart, type IInflateField } from "./inflateField.js";
import type { IRefinement } from "./refinement.js";
import type { VertexWeights } from "./vertexWeights.js";

export interface IModelSettings {
  readonly welded: boolean;
  readonly weights: VertexWeights | null;
}

export interface IPreparedMesh {
  readonly field: IInflateField;
  /** The mesh's world scale at which the field's `fullAt` holds. */
  readonly scale: number;
}

/** A model is cut into about this many triangles at most, so that its balloon can curve. */
const BALLOON_TRIANGLES = 40_000;
/** Meshes of one geometry get fields of their own for this many ways of being stretched. The rest share an unstretched one. */
const STRETCHES_PER_GEOMETRY = 4;

// Instances of a mesh are drawn in one call, so all must be cut alike, whichever behaviors they are under.
const refinementsOf = /* @__PURE__ */ perScene(() => new WeakMap<object, Map<string, IRefinement>>());

export function scaleOf(matrix: Matrix): number {
  return Math.cbrt(Math.abs(matrix.determinant()));
}

function layoutOf(mesh: AbstractMesh): string {
  const { geometry, morphTargetManager, skeleton, subMeshes } = sourceOf(mesh);
  const ranges = subMeshes.map((subMesh) => [subMesh.indexStart, subMesh.indexCount]);
  return [geometry?.uniqueId, morphTargetManager?.uniqueId, skeleton?.uniqueId, ranges].join();
}

/** Siblings in one place and at one level of detail are the primitives of one mesh. */
function groupPrimitives(meshes: readonly AbstractMesh[]): AbstractMesh[][] {
  const groups = new Map<string, AbstractMesh[]>();
  for (const mesh of meshes) {
    const master = detailMasterOf(mesh);
    const key = [
      master.parent?.uniqueId ?? -master.uniqueId,
      mesh.skeleton?.uniqueId,
      sourceOf(master)
        .getLODLevels()
        .findIndex((level) => level.mesh === mesh),
      master.computeWorldMatrix(true).m,
    ].join();
    // A copy in the same place is about to be moved.
    const isCopy = groups.get(key)?.some((other) => positionsOf(other) === positionsOf(mesh));
    if (isCopy) groups.set(`${mesh.uniqueId}`, [mesh]);
    else groups.set(key, [...(groups.get(key) ?? []), mesh]);
  }
  return [...groups.values()];
}

/** The same for two matrices that differ only by a turn and an even scale. */
function stretchOf(matrix: Matrix): string {
  const gram = matrix.multiply(matrix.transpose());
  const size = scaleOf(matrix) ** 2;
  return [0, 1, 2, 5, 6, 10].map((cell) => Math.round((100 * gram.m[cell]) / size)).join();
}

function readPart(mesh: AbstractMesh, weights: VertexWeights | null): IFieldPart {
  const source = sourceOf(mesh);
  const geometry = readGeometry(mesh);
  const manager = source.morphTargetManager;
  const morphs = Array.from({ length: manager?.numTargets ?? 0 }, (_, index) => {
    const [positions, normals] = [manager!.getTarget(index).getPositions(), manager!.getTarget(index).getNormals()];
    return {
      positions: positions?.length === geometry.positions.length ? new Float32Array(positions) : geometry.positions,
      normals: normals?.length === geometry.positions.length ? new Float32Array(normals) : geometry.normals,
    };
  });
  const known = refinementsOf(source.getScene()).get(positionsOf(mesh)!) ?? new Map<string, IRefinement>();
  refinementsOf(source.getScene()).set(positionsOf(mesh)!, known);
  const layout = layoutOf(mesh);
  function* refinement(making: Steps<IRefinement>): Steps<IRefinement> {
    const made = known.get(layout) ?? (yield* making);
    // Another behavior may have finished its own between two steps.
    if (!known.has(layout)) known.set(layout, made);
    return known.get(layout)!;
  }
  // Morph targets in attributes and skinning on the CPU know only the mesh's own vertices.
  const keepsTriangles =
    (morphs.length > 0 && !manager!.isUsingTextureForTargets) || (source.skeleton && !source.computeBonesUsingShaders);
  return {
    geometry,
    morphs,
    weights: weights?.of(mesh, geometry.positions) ?? null,
    refinement: keepsTriangles ? null : refinement,
  };
}

function sizeOf(group: readonly AbstractMesh[]): number {
  const size = Math.max(...group.map((mesh) => mesh.getBoundingInfo().boundingSphere.radiusWorld));
  return size > 0 && size < Infinity ? size : 1;
}

/** The scale that bones or thin instances add to the mesh's own, going by the first of them. */
function innerScaleOf(mesh: AbstractMesh, geometry: IMeshGeometry): number {
  const thinMatrices = thinInstanceMatricesOf(mesh);
  const matrices = [skinOf(mesh, geometry)?.(0), thinMatrices && Matrix.FromArray(thinMatrices)];
  return matrices.reduce((scale, matrix) => scale * ((matrix && scaleOf(matrix)) || 1), 1);
}

/** Gives all fields their balloons at once, in the last step. */
function* roundAll(groups: readonly ReturnType<typeof buildFields>[]): Steps {
  const balloons: IBalloonLayers[][] = [];
  for (const { rounding } of groups) balloons.push(yield* rounding);
  groups.forEach(({ fields }, group) => fields.forEach((field, part) => (field.balloon = balloons[group][part])));
}

/** Works out how each mesh of a model inflates, but for the `rounding`. Meshes that are alike share the result. */
export function prepareModel(
  meshes: readonly AbstractMesh[],
  settings: IModelSettings,
): { prepared: Map<AbstractMesh, IPreparedMesh>; rounding: Steps } {
  const prepared = new Map<AbstractMesh, IPreparedMesh>();
  const built: ReturnType<typeof buildFields>[] = [];
  const known = new Map<string, Map<string, IPreparedMesh[]>>();
  const groups = groupPrimitives(meshes);
  const totalSize = groups.reduce((sum, group) => sum + sizeOf(group), 0);
  for (const group of groups) {
    const key = group.map((mesh) => (settings.weights ? mesh.uniqueId : layoutOf(mesh))).join("/");
    const stretches = known.get(key) ?? new Map<string, IPreparedMesh[]>();
    known.set(key, stretches);
    let world = group[0].getWorldMatrix().clone().setTranslationFromFloats(0, 0, 0);
    const isUsable = scaleOf(world) > 1e-9 && scaleOf(world) < 1e9;
    if (!isUsable || (stretches.size >= STRETCHES_PER_GEOMETRY && !stretches.has(stretchOf(world))))
      world = Matrix.Identity();
    if (!stretches.has(stretchOf(world))) {
      const parts = group.map((mesh) => readPart(mesh, settings.weights));
      const inner = innerScaleOf(group[0], parts[0].geometry);
      const made = buildFields(parts, {
        welded: settings.welded,
        matrix: world.multiply(Matrix.Scaling(inner, inner, inner)),
        balloonTriangles: (BALLOON_TRIANGLES * sizeOf(group)) / totalSize,
      });
      built.push(made);
      stretches.set(
        stretchOf(world),
        made.fields.map((field) => ({ field, scale: scaleOf(world) })),
      );
    }
    group.forEach((mesh, part) => prepared.set(mesh, stretches.get(stretchOf(world))![part]));
  }
  return { prepared, rounding: roundAll(built) };
}
