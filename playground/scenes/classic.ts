import type { Material } from "@babylonjs/core/Materials/material.js";
import { GradientBlock, GradientBlockColorStep } from "@babylonjs/core/Materials/Node/Blocks/gradientBlock.js";
import { NormalizeBlock } from "@babylonjs/core/Materials/Node/Blocks/normalizeBlock.js";
import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { RemapBlock } from "@babylonjs/core/Materials/Node/Blocks/remapBlock.js";
import { VectorSplitterBlock } from "@babylonjs/core/Materials/Node/Blocks/vectorSplitterBlock.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { frameSeconds } from "../../src/core/frameLoop.js";
import { attribute, systemValue, transform, uniform, wire } from "../../src/render/graph/nodeGraph.js";
import { createGraphMaterial } from "../../src/render/graph/graphMaterial.js";
import { InflateBehavior, InflateBlock, InflateMaterialPlugin } from "../../src/index.js";
import type { IDemoScene } from "../app/demoScene.js";
import { literal } from "../app/listing.js";
import { createOrbitCamera } from "../shared/camera.js";
import { loadShipAsync } from "../shared/ship.js";
import { addDaylight } from "./studio.js";

const CORNFLOWER_BLUE = Color4.FromInts(100, 149, 237, 255);

const CANDY = [
  [0.2, "#3a1460"],
  [0.7, "#f0329a"],
  [0.93, "#ff9d7a"],
  [1, "#ffe9c4"],
] as const;

/** One way to inflate a ship. `setUp` returns the setter of its amount. */
interface IRoute {
  setUp(ship: TransformNode): (amount: number) => void;
  code: string;
  assignment: string;
}

/** Colors a surface by the way it faces. */
function createInflatingGraph(scene: Scene, amount: InputBlock): Material {
  const normal = attribute("normal", "Vector3");
  const inflated = wire(new InflateBlock("inflate"), { position: attribute("position", "Vector3"), normal, amount });
  const facing = wire(new NormalizeBlock("facing"), { input: transform(normal, systemValue("World"), 0).xyz });
  const upward = wire(new VectorSplitterBlock("axes"), { "xyz ": wire(new RemapBlock("shares"), { input: facing }) }).y;
  const gradient = wire(new GradientBlock("color"), { gradient: upward });
  gradient.colorSteps = CANDY.map(([step, hex]) => new GradientBlockColorStep(step, Color3.FromHexString(hex)));
  const outputs = {
    clipPosition: transform(inflated, systemValue("WorldViewProjection")),
    fragment: { rgb: gradient },
  };
  return createGraphMaterial("inflating", scene, outputs, console.error);
}

const ROUTES = {
  "PBR + plugin": {
    setUp(ship) {
      const materials = new Set(ship.getChildMeshes().flatMap((mesh) => mesh.material ?? []));
      const plugins = [...materials].map((material) => new InflateMaterialPlugin(material));
      return (amount) => plugins.forEach((plugin) => (plugin.amount = amount));
    },
    code: `const materials = new Set(ship.getChildMeshes().flatMap((mesh) => mesh.material ?? []));
const plugins = [...materials].map((material) => new InflateMaterialPlugin(material));`,
    assignment: "for (const plugin of plugins) plugin.amount",
  },
  "Node + block": {
    setUp(ship) {
      const input = uniform("amount", 0);
      const material = createInflatingGraph(ship.getScene(), input);
      for (const mesh of ship.getChildMeshes()) mesh.material = material;
      return (amount) => (input.value = amount);
    },
    code: `// In your graph, between the mesh's attributes and the world transform:
const inflate = new InflateBlock("inflate");
position.output.connectTo(inflate.position);
normal.output.connectTo(inflate.normal);
amount.output.connectTo(inflate.amount);
inflate.output.connectTo(worldPosition.vector);`,
    assignment: "amount.value",
  },
  Behavior: {
    setUp(ship) {
      const inflate = new InflateBehavior();
      ship.addBehavior(inflate, true);
      return (amount) => (inflate.amount = amount);
    },
    code: "const inflate = new InflateBehavior();\nship.addBehavior(inflate);",
    assignment: "inflate.amount",
  },
} satisfies Record<string, IRoute>;

export const classic: IDemoScene = {
  title: "Classic",
  hint: "Switch the route: the behavior keeps hard edges closed, while the plugin and the block alone follow raw normals.",
  async createAsync({ scene, panel }) {
    scene.clearColor = CORNFLOWER_BLUE.clone();
    createOrbitCamera(scene, [0, 3.6, -10], [0, -0.1, 0]).attachControl();
    addDaylight(scene);
    const settings = { route: "Behavior" as keyof typeof ROUTES, turnRate: 2, swell: 0.08 };
    let [time, angle] = [0, 0];
    scene.onBeforeRenderObservable.add(() => {
      time += frameSeconds(scene);
      angle += settings.turnRate * frameSeconds(scene);
    });
    // A ship for each route, so that none of them sees what another did to the materials.
    for (const [name, route] of Object.entries<IRoute>(ROUTES)) {
      const ship = await loadShipAsync(scene);
      const setAmount = route.setUp(ship);
      scene.onBeforeRenderObservable.add(() => {
        if (ship.isEnabled() !== (name === settings.route)) ship.setEnabled(name === settings.route);
        ship.rotation.y = angle;
        setAmount(settings.swell * (1 + Math.sin(time)));
      });
    }
    panel.expose(panel.gui, settings, { route: Object.keys(ROUTES), turnRate: [0, 4], swell: [0, 0.25] });
    panel.addCode(() => {
      const { code, assignment } = ROUTES[settings.route];
      return `${code}
scene.onBeforeRenderObservable.add(() => {
  const t = performance.now() / 1000;
  ship.rotation.y = ${literal(settings.turnRate)} * t;
  ${assignment} = ${literal(settings.swell)} * (1 + Math.sin(t));
});`;
    });
  },
};
