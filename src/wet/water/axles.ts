import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";

/** A rear wheel is this many metres behind a front one, and in a drift up to this share of that to its side. */
export const WHEELBASE = [0.8, 4.5];
const SLIP = 0.4;
/** The wheels of one axle are this many metres apart. */
const TRACK = [0.6, 3];

/** Where a mesh runs on the ground. */
export interface IContact {
  readonly root: Node;
  /** In metres. */
  readonly middle: Vector3;
  /** A unit vector. */
  readonly ahead: Vector3;
  /** Whether it is the front end of a mesh that is a whole car. */
  readonly isNose: boolean;
}

export function rightOf(ahead: Vector3): Vector3 {
  return Vector3.UpReadOnly.cross(ahead).normalize();
}

/** For each contact of the same model that runs the same way: the metres that this one is ahead of it, and to its right. */
function gapsOf({ root, middle, ahead }: IContact, all: readonly IContact[]): { along: number; across: number }[] {
  const right = rightOf(ahead);
  return all
    .filter((other) => other.root === root && other.ahead.dot(ahead) > 0)
    .map((other) => middle.subtract(other.middle))
    .map((gap) => ({
      along: gap.dot(ahead),
      across: gap.cross(ahead).length() * (gap.dot(right) < 0 ? -1 : 1),
    }));
}

/** Whether the rear of its own mesh, or a wheel of its model, runs in its track. */
export function isFront(contact: IContact, all: readonly IContact[]): boolean {
  if (contact.isNose) return true;
  // A nose behind it is that of the next car.
  const wheels = all.filter((other) => !other.isNose);
  return gapsOf(contact, wheels).some(
    ({ along, across }) => along > WHEELBASE[0] && along < WHEELBASE[1] && Math.abs(across) < SLIP * along,
  );
}

/** 1 for the right wheel of an axle, -1 for the left, and 0 for one that runs alone. Its mate is the nearest abreast. */
export function sideOf(contact: IContact, all: readonly IContact[]): number {
  const [mate] = gapsOf(contact, all)
    .filter(
      ({ along, across }) =>
        Math.abs(along) < WHEELBASE[0] && Math.abs(across) > TRACK[0] && Math.abs(across) < TRACK[1],
    )
    .sort((first, second) => Math.abs(first.across) - Math.abs(second.across));
  return Math.sign(mate?.across ?? 0);
}
