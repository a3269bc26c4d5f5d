import * as CLOUDBURST from "../../src/index.js";
import { createNullScene } from "../harness/nullScene.js";
import { addProps, EFFECTS } from "../page/effects.js";

test.each(Object.keys(EFFECTS))("%s shows sliders in the Inspector while it is attached", (name) => {
  const props = addProps(createNullScene());
  const behavior = new CLOUDBURST[name](EFFECTS[name].options);
  const sliders = () =>
    [...props.scene.getNodes(), ...props.scene.materials].flatMap((host) =>
      (host.inspectableCustomProperties ?? [])
        .filter(({ label }) => label.startsWith(name))
        .map((slider) => ({ host, ...slider })),
    );
  behavior.attach(props[EFFECTS[name].targets[0]]);
  expect(sliders().length).toBeGreaterThan(0);
  for (const { host, label, propertyName, min, max } of sliders()) {
    host[propertyName] = (min + 3 * max) / 4;
    expect([label, behavior[label.split(" ")[1]]]).toEqual([label, (min + 3 * max) / 4]);
  }
  const clones = [props.box, props.ground].map((mesh) => mesh.clone("clone"));
  expect(clones.flatMap((clone) => clone.inspectableCustomProperties ?? [])).toEqual([]);
  behavior.detach();
  expect(sliders()).toEqual([]);
});
