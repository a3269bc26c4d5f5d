const BEHAVIORS = [
  "RainSystem",
  "PuddleDecal",
  "Wader",
  "WetSurfaces",
  "Lightning",
  "Storm",
  "InflateBehavior",
  "ShatterBehavior",
];

function plain(value) {
  if (value?.asArray) return value.asArray();
  if (value?.whenReadyAsync) return value.getClassName();
  return value && typeof value === "object"
    ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, plain(part)]))
    : value;
}

function messageOf(action): string {
  try {
    action();
    return "";
  } catch (error) {
    return error.message;
  }
}

/** A class names its options in the error for an unknown one, and says there what each allows. */
function describeOptions(Behavior) {
  const names = /Allowed: (.*)\.$/.exec(messageOf(() => new Behavior({ unknown: 0 })))[1].split(", ");
  const qualities = names.includes("quality") ? ["low", "medium", "high"] : [undefined];
  return Object.fromEntries(
    names.map((name) => {
      const allowed = /must be (.*), not/.exec(messageOf(() => new Behavior({ [name]: Symbol() })))[1];
      const defaults = qualities.map((quality) => plain(new Behavior(quality && { quality })[name]));
      const live = !messageOf(() => (new Behavior()[name] = undefined));
      return [name, { allowed, defaults, live }];
    }),
  );
}

/** What a program can see of the library without a scene: each behavior's options, and the presets. */
export function describeApi(library) {
  return {
    behaviors: Object.fromEntries(BEHAVIORS.map((name) => [name, describeOptions(library[name])])),
    presets: plain(library.StormPresets),
  };
}
