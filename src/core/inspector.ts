import { InspectableType, type IInspectable } from "@babylonjs/core/Misc/iInspectable.js";
import type { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Node } from "@babylonjs/core/node.js";

/** A node or a material. */
export interface IInspectorHost {
  inspectableCustomProperties: IInspectable[];
  readonly onClonedObservable?: Observable<Node>;
}

export type SliderRanges<T> = { readonly [Name in keyof T]?: readonly [min: number, max: number] };

/** For each property of a host: the behavior, and its option. */
const slidOn = /* @__PURE__ */ new WeakMap<object, Map<string, [Record<string, number>, string]>>();
const accessors = /* @__PURE__ */ new Map<string, PropertyDescriptor>();

/** The same for all hosts. With functions of its own a mesh would become a slow kind of object, in all of Babylon's loops. */
function accessorOf(propertyName: string): PropertyDescriptor {
  if (!accessors.has(propertyName)) {
    accessors.set(propertyName, {
      configurable: true,
      get(this: object): number {
        const [options, option] = slidOn.get(this)!.get(propertyName)!;
        return options[option];
      },
      set(this: object, value: number) {
        const [options, option] = slidOn.get(this)!.get(propertyName)!;
        options[option] = value;
      },
    });
  }
  return accessors.get(propertyName)!;
}

/** Shows options as sliders on the host's page in Babylon's Inspector, until the returned function is called. */
export function showSliders<T extends { name: string }>(
  host: IInspectorHost,
  behavior: T,
  ranges: SliderRanges<T>,
): () => void {
  const options = behavior as unknown as Record<string, number>;
  const slid = slidOn.get(host) ?? new Map();
  slidOn.set(host, slid);
  const sliders = Object.entries(ranges as Record<string, [number, number]>).map(([option, [min, max]]) => {
    // The Inspector reads and writes a property of the host, so each slider needs one of its own there.
    // Cloning skips a name that starts with an underscore.
    let propertyName = `_${behavior.name}_${option}`;
    while (propertyName in host) propertyName += "_";
    slid.set(propertyName, [options, option]);
    Object.defineProperty(host, propertyName, accessorOf(propertyName));
    const label = `${behavior.name} ${option}`;
    return { label, propertyName, type: InspectableType.Slider, min, max, step: (max - min) / 200 };
  });
  const hadList = host.inspectableCustomProperties !== undefined;
  host.inspectableCustomProperties = [...(host.inspectableCustomProperties ?? []), ...sliders];
  // A clone gets no behaviors, and Babylon leaves a null in its list for the sliders.
  const cloning = host.onClonedObservable?.add((clone) => {
    clone.inspectableCustomProperties &&= clone.inspectableCustomProperties.filter(Boolean);
  });
  return () => {
    host.onClonedObservable?.remove(cloning!);
    for (const { propertyName } of [...sliders].reverse()) {
      Reflect.deleteProperty(host, propertyName);
      slid.delete(propertyName);
    }
    const others = (host.inspectableCustomProperties ?? []).filter((item) => !(sliders as unknown[]).includes(item));
    (host as Partial<IInspectorHost>).inspectableCustomProperties = hadList || others.length > 0 ? others : undefined;
  };
}
