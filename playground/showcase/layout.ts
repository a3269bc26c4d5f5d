// Where things stand, in metres. The ship is at the origin, and the first view looks along +Z.

export const PAD_RADIUS = 5.6;

/** The middle of the doorway, and the hall behind it. */
export const HANGAR = { x: 13, z: 10.5, yaw: 0.5, width: 13, height: 6, depth: 11 };

/** The radius of the figure's round. */
export const ROUND_RADIUS = 4.9;

/** x, z, width, length and seed of each puddle. */
export const PUDDLES = [
  [-1.4, -6, 8, 5.6, 3],
  [3.6, -3.2, 5, 4.4, 8],
  [-5.2, -0.8, 4.4, 5.5, 5],
  [6.4, 3.2, 6, 5, 12],
  [-1.5, 5.5, 6, 4, 21],
];

/** Whether a point is on the open ground: the pad, or the lane from it into the hangar. */
export function isWalkable(x: number, z: number): boolean {
  const [sin, cos] = [Math.sin(HANGAR.yaw), Math.cos(HANGAR.yaw)];
  const across = (x - HANGAR.x) * cos - (z - HANGAR.z) * sin;
  const along = (x - HANGAR.x) * sin + (z - HANGAR.z) * cos;
  const isUnderEngine = across > -0.6 && Math.abs(along - 4.2) < 0.9;
  return Math.hypot(x, z + 1) < 8 || (Math.abs(across) < 2.3 && along > -16 && along < 7.5 && !isUnderEngine);
}
