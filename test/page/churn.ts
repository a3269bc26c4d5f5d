import type { Scene } from "@babylonjs/core/scene.js";
import { holdMeshRecord } from "../../src/engine/meshes/changes/recordSlot.js";
import { showShelter } from "./shelter.js";

/**
 * Roofs of every kind over a wide sheet that shows the shelter, among so many idle meshes that the record's sweep is slow to
 * come round. `change` does one thing to them at random.
 */
export function buildRoofs(scene: Scene, seed: number, withInstances: boolean) {
  const { Vector3, Matrix } = BABYLON;
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const pick = (list) => list[Math.floor(random() * list.length)];
  const { rain, reader } = showShelter(scene);
  const camera = scene.activeCamera;
  Object.assign(camera, { orthoLeft: -24, orthoRight: 24, orthoTop: 18, orthoBottom: -18 });
  // Those under the sheet show as its blue.
  const anywhere = (reach = random() < 0.8 ? 50 : 400) =>
    new Vector3(
      reach * (random() - 0.5),
      random() < 0.7 ? 1 + 3 * random() : -2 * random(),
      reach * (random() - 0.5),
    ).addInPlaceFromFloats(camera.position.x, 0, camera.position.z);
  const materials = [0, 1, 2, 3].map(() =>
    Object.assign(new BABYLON.StandardMaterial("roof"), { disableLighting: true }),
  );
  const parents = [0, 1, 2].map(() => new BABYLON.TransformNode("parent"));
  const slab = (updatable = false) => {
    const mesh = BABYLON.CreateGround("roof", { width: 1 + random(), height: 1 + random(), updatable });
    return Object.assign(mesh, { material: pick(materials) });
  };
  const model = Object.assign(slab(), { isVisible: false });
  const roofs = [];
  const add = () => {
    const roof = withInstances && random() < 0.4 ? model.createInstance("roof") : slab();
    roofs.push(Object.assign(roof, { position: anywhere(), parent: random() < 0.2 ? pick(parents) : null }));
  };
  const cloth = slab(true);
  const crowd = slab();
  crowd.thinInstanceSetBuffer(
    "matrix",
    new Float32Array([0, 1].flatMap(() => [...Matrix.Translation(90, 2, 0).m])),
    16,
    false,
  );
  while (roofs.length < 400) add();
  for (let index = 0; index < 3000; index++) new BABYLON.Mesh("idle").setEnabled(false);

  const plain = () => pick(roofs.filter((roof) => !roof.isAnInstance));
  const changes = [
    add,
    () => roofs.splice(Math.floor(random() * roofs.length), 1)[0].dispose(),
    () => pick(roofs).position.copyFrom(anywhere()),
    () => (pick(roofs).rotation.y += 1),
    () => (pick(roofs).scaling = new Vector3(2, 1, 0.5 + random())),
    () => pick(roofs).freezeWorldMatrix(Matrix.Translation(...anywhere().asArray())),
    () => (pick(parents).position.x += random()),
    () => (pick(roofs).parent = pick(parents)),
    () => pick(parents).setEnabled(random() < 0.6),
    () => pick(roofs).setEnabled(false),
    () => (pick(roofs).isVisible = false),
    () => (plain().visibility = 0),
    () => (pick(roofs).layerMask = 0x10000000),
    () => Object.assign(pick(roofs), { isVisible: true, layerMask: 1 }).setEnabled(true),
    () => (plain().material = pick(materials)),
    () => (materials[0].disableDepthWrite = random() < 0.5),
    () => (rain.shelterExclude = [pick(roofs), pick(parents)]),
    () => CLOUDBURST.setSky(pick(roofs), true),
    () =>
      cloth.updateVerticesData(
        "position",
        BABYLON.CreateGroundVertexData({ size: 3 }).transform(Matrix.Translation(...anywhere().asArray())).positions,
      ),
    () => crowd.thinInstanceSetMatrixAt(pick([0, 1]), Matrix.Translation(...anywhere().asArray())),
    () => camera.position.addInPlaceFromFloats(12 * (random() - 0.4), 0, 12 * (random() - 0.6)),
  ];

  let release = holdMeshRecord(scene);
  /** Throws away the map, and all that is known of the meshes. */
  const forget = (stage) => {
    reader.active = false;
    stage.render(scene);
    release();
    release = holdMeshRecord(scene);
    reader.active = true;
  };
  return { rain, change: () => pick(changes)(), forget };
}
