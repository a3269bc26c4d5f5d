import { Vector2 } from "@babylonjs/core/Maths/math.vector.js";

const DEAD_ZONE_PIXELS = 10;
const FULL_TILT_PIXELS = 50;

/** The keys that are down now, of those whose `code` is listed. Fields and menus keep their keys to themselves. */
export function watchKeys(codes: string[], signal: AbortSignal): ReadonlySet<string> {
  const held = new Set<string>();
  const press = (event: KeyboardEvent): void => {
    const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (typing || event.ctrlKey || event.metaKey || !codes.includes(event.code)) return;
    event.preventDefault();
    held.add(event.code);
  };
  addEventListener("keydown", press, { signal, capture: true });
  addEventListener("keyup", ({ code }) => held.delete(code), { signal, capture: true });
  addEventListener("blur", () => held.clear(), { signal });
  return held;
}

/** Returns a reader of where the keys or a drag point: x to the right and y ahead, at most 1 long. */
export function watchSteering(canvas: HTMLElement, signal: AbortSignal): () => Vector2 {
  const keys = watchKeys(["KeyW", "KeyA", "KeyS", "KeyD", "ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"], signal);
  const held = (letter: string, arrow: string): number => Number(keys.has(letter) || keys.has(arrow));
  const [drag, steering] = [new Vector2(), new Vector2()];
  let start: PointerEvent | null = null;
  const move = ({ clientX, clientY }: PointerEvent): void => {
    if (start) drag.set(clientX - start.clientX, start.clientY - clientY);
    drag.scaleInPlace(drag.length() < DEAD_ZONE_PIXELS ? 0 : 1 / FULL_TILT_PIXELS);
  };
  const release = (): void => {
    start = null;
    drag.setAll(0);
  };
  canvas.addEventListener("pointerdown", (event) => (start = event), { signal });
  addEventListener("pointermove", move, { signal });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal });
  return () => {
    steering.set(
      held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft"),
      held("KeyW", "ArrowUp") - held("KeyS", "ArrowDown"),
    );
    steering.addInPlace(drag);
    return steering.length() > 1 ? steering.normalize() : steering;
  };
}
