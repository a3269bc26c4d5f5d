import { frameAt, type Kit } from "../shared/kit.js";
import { HANGAR } from "./layout.js";
import { addBarrel, addCrate } from "./props.js";
import { CYAN, DARK, ORANGE, RED, STEEL, WARM, type Site } from "./site.js";

const { width, height, depth } = HANGAR;
const HALF = width / 2;
const CLADDING = "#8f9092";
const OUTLINE = [
  [-HALF, 0],
  [-HALF, 3.4],
  [-HALF + 2.4, height],
  [HALF - 2.4, height],
  [HALF, 3.4],
  [HALF, 0],
];

/** Five slabs along the hall's outline, `inset` metres inside it, from `z` to `z + length`. */
function addArch(kit: Kit, color: string, z: number, length: number, thickness: number, inset = 0): void {
  const points = OUTLINE.map(([x, y]) => [x * (1 - inset / HALF), y * (1 - inset / height)]);
  points.slice(1).forEach(([x, y], index) => {
    const [fromX, fromY] = points[index];
    const span = Math.hypot(x - fromX, y - fromY) + 0.42 * thickness;
    // Neighbours differ a little in length, or their ends would flicker where they overlap.
    const size = [span, thickness, length + (index % 2) * 0.02] as const;
    kit.box(color, size, [(x + fromX) / 2, (y + fromY) / 2, z + length / 2], [0, 0, Math.atan2(y - fromY, x - fromX)]);
  });
}

function addShell(site: Site): void {
  const { plain, ribbed, luminous } = site;
  addArch(ribbed, CLADDING, 0, depth, 0.16);
  addArch(plain, "#4a525b", -0.7, 1.1, 0.75, -0.2);
  addArch(plain, ORANGE, -0.74, 0.1, 0.16, -0.42);
  addArch(luminous, "#ffe9c8", -0.76, 0.1, 0.06, 0.12);
  for (let z = 2.6; z < depth; z += 2.7) {
    addArch(plain, "#4a525b", z, 0.28, 0.62);
    for (const x of [-2.4, 2.4]) {
      luminous.box("#fff6e4", [1.9, 0.07, 0.22], [x, height - 0.42, z + 0.14]);
      site.halo(WARM, [x, height - 0.5, z], 1.5, 0.5);
    }
  }
  ribbed.box(CLADDING, [width, 3.6, 0.2], [0, 1.8, depth]).box(CLADDING, [width - 4.6, 2.4, 0.2], [0, 4.8, depth]);
  for (const side of [-1, 1]) {
    ribbed.box(CLADDING, [3.6, 1.9, 0.16], [side * (HALF - 1.9), 4.05, depth], [0, 0, -side * 0.825]);
    plain.box(DARK, [1.1, 1.2, 1.5], [side * (HALF + 0.25), 0.6, -0.2]);
    site.beacon(RED, [side * (HALF - 2.3), height + 0.7, -0.4], 0.12);
    for (let x = 0; x < 3; x++)
      plain.tube(STEEL, [side * 2, height, 2 + 3 * x], [side * 2, height + 0.8, 2 + 3 * x], 0.4);
  }
  site.halo(WARM, [0, 3, -1.5], 8, 0.16);
}

function addFurniture(site: Site): void {
  const { plain, luminous } = site;
  plain.box(ORANGE, [width - 1.4, 0.35, 0.3], [0, 4.2, 4.2]).box(DARK, [0.7, 0.5, 0.6], [1.2, 3.9, 4.2]);
  plain.tube(DARK, [1.2, 3.7, 4.2], [1.2, 2.3, 4.2], 0.025);
  plain
    .tube("#c9ccc9", [0.3, 1.8, 4.2], [2.1, 1.8, 4.2], 0.5, 0.5, 14)
    .tube(ORANGE, [-0.2, 1.8, 4.2], [0.3, 1.8, 4.2], 0.42, 0.5, 14);
  plain.tube(DARK, [2.1, 1.8, 4.2], [2.7, 1.8, 4.2], 0.46, 0.34, 14);
  plain
    .box(DARK, [width - 0.4, 0.18, 1.6], [0, 2.7, depth - 0.9])
    .box("#d9a520", [width - 0.4, 0.06, 0.06], [0, 3.7, depth - 1.7]);
  for (let x = -6; x <= 6; x += 1.5)
    plain.box(x % 3 ? "#d9a520" : DARK, [0.07, x % 3 ? 1 : 3.7, 0.07], [x, x % 3 ? 3.2 : 1.85, depth - 1.7]);
  for (let x = -3; x < 0; x += 1.1) luminous.box(CYAN, [0.85, 0.55, 0.05], [x, 1.6, depth - 0.2]);
  site.halo(CYAN, [-1.9, 1.6, depth - 0.4], 2.4, 0.3);
  plain.box(DARK, [3.6, 0.95, 0.9], [-1.9, 0.48, depth - 0.7]).box("#a02a20", [1.2, 1.1, 0.6], [-4.6, 0.55, 3]);
  addCrate(site, "#4d6a52", [4.7, 0, 2.4], 1.4, 0.1);
  addCrate(site, ORANGE, [4.8, 1.4, 2.5], 1, 0.5);
  addCrate(site, "#3f5c7a", [4.4, 0, 6.5], 1.7, -0.1);
  addCrate(site, STEEL, [-4.7, 0, 6.8], 1.5, 0.2);
  for (const [x, z] of [
    [3.1, 1.3],
    [2.7, 8],
    [3.4, 8.4],
  ])
    addBarrel(site, "#2f5f8f", x, z);
}

/** An open hall with its lights on. */
export function addHangar(site: Site): void {
  site.moveTo(frameAt(HANGAR.x, HANGAR.z, HANGAR.yaw));
  addShell(site);
  addFurniture(site);
}
