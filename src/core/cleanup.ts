import type { Observable } from "@babylonjs/core/Misc/observable.js";

/** A list of things to undo, run last to first. */
export class Cleanup {
  private readonly steps: (() => void)[] = [];

  public add(step: () => void): void {
    this.steps.push(step);
  }

  public own<T extends { dispose(): void }>(resource: T): T {
    this.add(() => resource.dispose());
    return resource;
  }

  public observe<T>(observable: Observable<T>, callback: (event: T) => void): void {
    const observer = observable.add(callback);
    this.add(() => observable.remove(observer));
  }

  public run(): void {
    while (this.steps.length > 0) this.steps.pop()!();
  }
}
