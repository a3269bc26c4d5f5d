import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { sum } from "../../core/math.js";
import { weldPositions } from "../../deform/weld.js";
import { addPolygon, backOf, BROKEN, measureShells, type IBody } from "./body.js";
import { Columns } from "./columns.js";
import { findRims, findShells, turnOver } from "./edges.js";
import { areaVectorOf, chainLoops, fillLoops } from "./outline.js";

/** Vertices are one point within this share of the model's width. */
const WELD = 1e-5;
/** A surface with less volume than this share of its area to the power of 1.5 is flat. */
const FLAT = 1e-6;
/** How many of its points have to lie in other parts for a surface that faces inwards to be a cavity. */
const CAVITY_SAMPLES = 16;

export interface IRepair {
  readonly body: IBody;
  /** For each corner of the model's triangles, its point. */
  readonly pointOf: Int32Array;
  /** The model's widest extent along an axis. */
  readonly width: number;
  readonly area: number;
  /** That of the surfaces that enclose nothing, and have been given a back and a rim. */
  readonly sheetArea: number;
  /** Where parts overlap, both count. */
  readonly volume: number;
}

/**
 * Makes closed surfaces of any triangles. It welds them, winds them alike and patches their holes. A surface whose
 * holes come to more than `maxHoles` of its own area is a sheet, and gets the thickness that `thicknessOf` gives for
 * the model's width.
 */
export function repair(
  positions: Float32Array,
  vertices: ArrayLike<number>,
  maxHoles: number,
  thicknessOf: (width: number) => number,
): IRepair {
  const [width, reach] = extentOf(positions);
  const { ids, count } = weldPositions(positions, Math.max(width * WELD, reach * 1e-6) || 1);
  const points: number[] = [];
  for (let vertex = 0; points.length < count * 3; vertex++) {
    if (ids[vertex] * 3 < points.length) continue;
    for (let at = vertex * 3; at < vertex * 3 + 3; at++) points.push(positions[at]);
  }
  const pointOf = new Int32Array(vertices.length);
  for (let corner = 0; corner < vertices.length; corner++) pointOf[corner] = ids[vertices[corner]];
  const dropped = new Set<number>();
  let body = gather(points, pointOf, dropped);
  let { areas, volumes } = measureShells(body);
  const isFlat = (shell: number): boolean => Math.abs(volumes[shell]) <= FLAT * areas[shell] ** 1.5;
  findDoubles(body, isFlat, dropped);
  if (dropped.size > 0) ({ areas } = measureShells((body = gather(points, pointOf, dropped))));
  if (areas.length > 1) separate(body, pointOf);

  const sheets = new Map<number, number[]>();
  const ownCount = body.shells.length;
  for (const [shell, rim] of findRims(body.corners, body.shells, points.length / 3)) {
    const holes = chainLoops(rim).reduce((sum, loop) => sum + areaVectorOf(points, loop).length() / 2, 0);
    if (holes > maxHoles * areas[shell]) sheets.set(shell, rim);
    else patch(body, rim, shell);
  }
  if (sheets.size > 0) thicken(body, sheets, thicknessOf(width));
  if (body.shells.length > ownCount || dropped.size > 0) ({ volumes } = measureShells(body));
  faceOutwards(body, volumes);
  const sheetArea = sum(areas.filter((_, shell) => sheets.has(shell) || isFlat(shell)));
  return { body, pointOf, width, area: sum(areas), sheetArea, volume: sum(volumes) };
}

/** Closes the holes within `rim`. */
export function patch(body: IBody, rim: number[], shell: number): void {
  for (const loop of chainLoops(rim)) {
    for (const polygon of fillLoops(body.points, [loop], areaVectorOf(body.points, loop))) {
      addPolygon(body, polygon, BROKEN, shell);
    }
  }
}

/** The widest extent of the finite positions along an axis, and their largest coordinate. */
function extentOf(positions: Float32Array): [width: number, reach: number] {
  let [width, reach] = [0, 0];
  for (let axis = 0; axis < 3; axis++) {
    let [low, high] = [Infinity, -Infinity];
    for (let at = axis; at < positions.length; at += 3) {
      if (positions[at] < low && positions[at] > -Infinity) low = positions[at];
      if (positions[at] > high && positions[at] < Infinity) high = positions[at];
    }
    [width, reach] = [Math.max(width, high - low), Math.max(reach, -low, high)];
  }
  return [width, reach];
}

function gather(points: number[], pointOf: Int32Array, dropped: Set<number>): IBody {
  const corners = new Array<number>(pointOf.length).fill(0);
  const sources = new Array<number>(pointOf.length / 3).fill(0);
  let count = 0;
  for (let at = 0; at < pointOf.length; at += 3) {
    const a = pointOf[at];
    const b = pointOf[at + 1];
    const c = pointOf[at + 2];
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) sum += points[a * 3 + axis] + points[b * 3 + axis] + points[c * 3 + axis];
    if (a === b || b === c || c === a || !Number.isFinite(sum) || (dropped.size > 0 && dropped.has(at / 3))) continue;
    corners[count * 3] = a;
    corners[count * 3 + 1] = b;
    corners[count * 3 + 2] = c;
    sources[count++] = (at / 3) | 0;
  }
  corners.length = 3 * (sources.length = count);
  return { points, corners, sources, shells: findShells(corners, points.length / 3) };
}

/** A double-sided mesh has each triangle twice, and so no volume. */
function findDoubles(
  { corners, sources, shells }: IBody,
  isFlat: (shell: number) => boolean,
  found: Set<number>,
): void {
  const seen = new Set<string>();
  const flat: boolean[] = [];
  shells.forEach((shell, triangle) => {
    if (!(flat[shell] ??= isFlat(shell))) return;
    const key = String(corners.slice(triangle * 3, triangle * 3 + 3).sort());
    if (seen.has(key)) found.add(sources[triangle]);
    seen.add(key);
  });
}

/** Gives each shell its own copy of the points at which it touches another. */
function separate({ points, corners, sources, shells }: IBody, pointOf: Int32Array): void {
  const owners = new Int32Array(points.length / 3).fill(-1);
  const copies = new Map<number, number>();
  for (let at = 0; at < corners.length; at++) {
    const point = corners[at];
    const triangle = (at / 3) | 0;
    if (owners[point] < 0) owners[point] = shells[triangle];
    if (owners[point] === shells[triangle]) continue;
    const key = shells[triangle] * owners.length + point;
    if (!copies.has(key)) copies.set(key, points.push(...points.slice(point * 3, point * 3 + 3)) / 3 - 1);
    pointOf[pointOf.indexOf(point, sources[triangle] * 3)] = corners[at] = copies.get(key)!;
  }
}

function thicken(body: IBody, rims: Map<number, number[]>, thickness: number): void {
  const { points, corners, sources, shells } = body;
  const triangles = [...shells.keys()].filter((triangle) => rims.has(shells[triangle]));
  const normals = new Map<number, Vector3>();
  for (const triangle of triangles) {
    const area = areaVectorOf(points, corners, triangle * 3, 3);
    for (const point of corners.slice(triangle * 3, triangle * 3 + 3)) {
      normals.set(point, (normals.get(point) ?? new Vector3()).addInPlace(area));
    }
  }
  const behind = new Int32Array(points.length / 3);
  for (const [point, normal] of normals) {
    const moved = Vector3.FromArray(points, point * 3).subtractInPlace(normal.normalize().scaleInPlace(thickness));
    behind[point] = points.push(moved.x, moved.y, moved.z) / 3 - 1;
  }
  for (const triangle of triangles) {
    const back = [2, 1, 0].map((corner) => behind[corners[triangle * 3 + corner]]);
    addPolygon(body, back, backOf(sources[triangle]), shells[triangle]);
  }
  for (const [shell, rim] of rims) {
    for (let at = 0; at < rim.length; at += 2) {
      addPolygon(body, [rim[at], rim[at + 1], behind[rim[at + 1]], behind[rim[at]]], BROKEN, shell);
    }
  }
}

/** Turns the shells that are inside out, and their volumes. One that lies within others is a cavity, and stays. */
function faceOutwards(body: IBody, volumes: number[]): void {
  if (volumes.every((volume) => volume >= 0)) return;
  const { points, corners, shells } = body;
  const columns = new Columns(body);
  const members = volumes.map((): number[] => []);
  shells.forEach((shell, triangle) => volumes[shell] < 0 && members[shell].push(triangle));
  const insideOut = members.filter((triangles, shell) =>
    triangles.some((triangle, index) => {
      if (index % Math.ceil(triangles.length / CAVITY_SAMPLES) > 0) return false;
      const at = corners[triangle * 3] * 3;
      return columns.windingAt(points[at], points[at + 1], points[at + 2], shell) <= 0;
    }),
  );
  for (const triangles of insideOut) {
    volumes[shells[triangles[0]]] *= -1;
    for (const triangle of triangles) turnOver(corners, triangle);
  }
}
