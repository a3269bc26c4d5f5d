import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import GUI from "lil-gui";
import { withImports } from "./listing.js";
import { element } from "./page.js";

/** A slider's range, a list of choices, or `true` for a switch or a color. */
type Control = [min: number, max: number, step?: number] | string[] | true;

/** One scene's live controls, and the code that they stand for. */
export class Panel {
  public readonly gui = new GUI({ container: element("#controls"), title: "Controls" });
  private readonly statements: (() => string)[] = [];

  public constructor() {
    // The same query as the style sheet's.
    if (matchMedia("(max-width: 720px), (max-height: 480px)").matches) this.gui.close();
  }

  public get code(): string {
    return withImports(this.statements.map((statement) => statement()).filter(Boolean));
  }

  /** Adds a control for each named option of `target`, and returns a function that reads them all. */
  public expose<T extends object>(folder: GUI, target: T, controls: { [Name in keyof T]?: Control }): () => object {
    const names = Object.keys(controls) as (keyof T & string)[];
    for (const name of names) {
      const [value, control] = [target[name], controls[name]!];
      const [min, max, step = 0.01] = control === true ? [] : (control as number[]);
      if (value instanceof Color3) folder.addColor(target, name);
      else if (value instanceof Vector3) {
        for (const axis of ["x", "z"] as const)
          folder.add(value as Vector3, axis, min, max, step).name(`${name}.${axis}`);
      } else if (typeof value === "number") folder.add(target, name, min, max, step);
      else folder.add(target, name, control === true ? undefined : control);
    }
    return () => Object.fromEntries(names.map((name) => [name, target[name]]));
  }

  public addButton(folder: GUI, label: string, action: () => void): void {
    folder.add({ action }, "action").name(label);
  }

  /** Adds to the code. `statement` is asked again whenever the code is shown. */
  public addCode(statement: () => string): void {
    this.statements.push(statement);
  }

  /** Shows the values that the scene has changed by itself, except in a field that is being typed in. */
  public refresh(): void {
    for (const controller of this.gui.controllersRecursive()) {
      if (!controller.domElement.contains(document.activeElement)) controller.updateDisplay();
    }
  }
}
