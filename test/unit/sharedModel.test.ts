import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { InflateBehavior, ShatterBehavior } from "../../src/index.js";
import { createNullScene } from "../harness/nullScene.js";
import { addProps } from "../page/effects.js";

const wiresOf = (material) =>
  material.attachedBlocks
    .flatMap((block) =>
      block.inputs.map((port) => `${block.name}.${port.name} ← ${port.connectedPoint?.ownerBlock.name}`),
    )
    .sort();
const methodsOf = (object) => Object.keys(object).filter((key) => typeof object[key] === "function");

test.each(["01 01", "01 10", "10 01", "10 10"])(
  "inflate and shatter on one node material come and go in the order %s, and leave no trace",
  async (orders) => {
    const [attachOrder, detachOrder] = orders.split(" ");
    const { scene, box } = addProps(createNullScene());
    const material = (box.material = new NodeMaterial("graph", scene));
    material.setToDefault();
    material.build();
    await scene.whenReadyAsync();
    const look = () => ({ wires: wiresOf(material), methods: [box, material].map(methodsOf) });
    const [before, saved] = [look(), material.serialize().blocks.length];
    const behaviors = [new InflateBehavior({ amount: 0.2 }), new ShatterBehavior({ progress: 0.2 })];
    const settle = async () => {
      await scene.whenReadyAsync();
      scene.render();
      return material.attachedBlocks
        .map((block) => block.getClassName())
        .filter((name) => /Inflate|Bones/.test(name))
        .sort();
    };
    for (const index of attachOrder) {
      behaviors[index].attach(box);
      await settle();
    }
    expect(await settle()).toEqual(["BonesBlock", "InflateBlock"]);
    expect(material.serialize().blocks).toHaveLength(saved);
    behaviors[detachOrder[0]].detach();
    expect(await settle()).toEqual([detachOrder[0] === "0" ? "BonesBlock" : "InflateBlock"]);
    behaviors[detachOrder[1]].detach();
    await settle();
    expect(look()).toEqual(before);
  },
);
