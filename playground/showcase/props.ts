import { seededRandom } from "../../src/core/random.js";
import { frameAt, type Triple } from "../shared/kit.js";
import { PAD_RADIUS } from "./layout.js";
import { COOL, CYAN, DARK, ORANGE, RED, STEEL, WARM, type Site } from "./site.js";

export function addCrate({ plain }: Site, color: string, [x, y, z]: Triple, size: number, yaw: number): void {
  plain.box(color, [size, size * 0.96, size], [x, y + size / 2, z], [0, yaw, 0]);
  for (const level of [0.05, 0.72, 0.95]) {
    plain.box(
      DARK,
      [size * 1.05, size * (level === 0.72 ? 0.03 : 0.1), size * 1.05],
      [x, y + size * level, z],
      [0, yaw, 0],
    );
  }
}

export function addBarrel({ plain }: Site, color: string, x: number, z: number): void {
  plain.tube(color, [x, 0, z], [x, 0.9, z], 0.3);
  for (const y of [0.28, 0.58, 0.88]) plain.tube(DARK, [x, y, z], [x, y + 0.04, z], 0.315);
}

function addContainer(site: Site, color: string, x: number, y: number, z: number, yaw: number): void {
  site.moveTo(frameAt(x, z, yaw));
  site.ribbed.box(color, [6, 2.4, 2.4], [0, y + 1.25, 0]);
  for (const side of [-1, 1]) {
    site.plain
      .box(color, [0.18, 2.5, 2.5], [side * 3, y + 1.25, 0])
      .box(color, [6, 0.16, 2.48], [0, y + 1.25 + side * 1.16, 0]);
  }
}

function addPadLights(site: Site): void {
  for (let index = 0; index < 14; index++) {
    site.moveTo(frameAt(0, 0, (index * Math.PI) / 7 + 0.12));
    site.plain.tube(DARK, [0, 0, PAD_RADIUS + 0.3], [0, 0.1, PAD_RADIUS + 0.3], 0.11, 0.06, 8);
    site.luminous.tube("#c8f6ff", [0, 0.1, PAD_RADIUS + 0.3], [0, 0.17, PAD_RADIUS + 0.3], 0.04, 0.03, 6);
    site.halo(CYAN, [0, 0.15, PAD_RADIUS + 0.3], 0.3);
  }
}

function addTower(site: Site): void {
  const { plain, luminous } = site;
  site.moveTo(frameAt(3, 92));
  plain.tube(STEEL, [0, 0, 0], [0, 15, 0], 2, 1.2, 8).tube(DARK, [0, 14.4, 0], [0, 16.2, 0], 1.3, 3.5, 8);
  luminous.tube("#ffe0a8", [0, 16.2, 0], [0, 17.5, 0], 3.2, 3.6, 8);
  plain.tube(DARK, [0, 17.5, 0], [0, 18.5, 0], 4.1, 2.4, 8).tube(DARK, [0, 18, 0], [0, 24, 0], 0.14, 0.06, 4);
  for (let post = 0; post < 16; post++) {
    const [x, z] = [Math.cos((post * Math.PI) / 8), Math.sin((post * Math.PI) / 8)];
    plain.tube(DARK, [3.25 * x, 16.2, 3.25 * z], [3.65 * x, 17.5, 3.65 * z], 0.12, 0.12, 4);
  }
  site.halo(WARM, [0, 16.8, -4], 9, 0.3);
  site.beacon(RED, [0, 24, 0], 0.35);
}

/** Sheds, tanks and lamps, far out on every side. */
function addOutskirts(site: Site): void {
  const random = seededRandom(4);
  for (let index = 0; index < 26; index++) {
    const [angle, distance] = [((index + random() * 0.6) * Math.PI) / 13, 70 + 50 * random()];
    const [width, height] = [8 + 12 * random(), 2.5 + 4 * random()];
    site.moveTo(frameAt(distance * Math.sin(angle), distance * Math.cos(angle), angle));
    if (index % 4 === 1) {
      for (const x of [-3.5, 3.5])
        site.plain.tube(STEEL, [x, 0, 0], [x, height, 0], 3).ball(STEEL, [6, 3, 6], [x, height, 0]);
    } else {
      site.plain
        .box(STEEL, [width, height, 8], [0, height / 2, 0])
        .box(DARK, [width / 3, 1.2, 4], [1, height + 0.6, 0]);
      for (let x = 1 - width / 2; x < width / 2 - 1; x += 1.4) {
        if (random() < 0.5) site.luminous.box(WARM, [0.8, 0.45, 0.1], [x, height - 1.1, -4.05]);
      }
    }
    site.plain.box(DARK, [0.14, 7, 0.14], [width / 2, 3.5, -14]);
    site.beacon(index % 3 ? WARM : COOL, [width / 2, 7, -14.2], 0.32);
  }
}

/** What stands about the pad and beyond it. */
export function addProps(site: Site): void {
  addPadLights(site);
  addContainer(site, "#8a3324", -12.5, 0, 10, -0.5);
  addContainer(site, "#2f5568", -13.6, 2.5, 10.4, -0.35);
  addContainer(site, "#b98a2a", -16, 0, 4, -1.1);
  addContainer(site, "#3d5a48", 17, 0, -5, 1.3);
  site.moveTo(frameAt(0, 0));
  addCrate(site, "#4d6a52", [-7.6, 0, 4.4], 1.1, 0.4);
  addCrate(site, ORANGE, [-6.5, 0, 5.2], 0.75, 0.9);
  for (const [x, z] of [
    [-8.5, 2.9],
    [-9.1, 3.3],
    [8.8, 0.4],
    [9.4, 0.9],
  ])
    addBarrel(site, "#a8401c", x, z);
  for (let x = -24; x < 3; x += 2.7) {
    site.plain.box("#8c8c88", [2.4, 0.75, 0.35], [x, 0.38, 19]).box(DARK, [0.06, 2.3, 0.06], [x + 1.35, 1.15, 19]);
    for (const y of [1.4, 1.8, 2.2]) site.plain.box(DARK, [2.7, 0.025, 0.025], [x, y, 19]);
  }
  addTower(site);
  addOutskirts(site);
}
