import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Light } from "@babylonjs/core/Lights/light.js";
import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { SpotLight } from "@babylonjs/core/Lights/spotLight.js";
import { ImageProcessingConfiguration } from "@babylonjs/core/Materials/imageProcessingConfiguration.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Quality } from "../../src/index.js";
import { frameAt, inFrame } from "../shared/kit.js";
import { NOISE_SIZE, tilingNoise } from "../shared/noise.js";
import { computeTexture, createLitMaterial, createUnlitMaterial } from "../shared/surfaces.js";
import { createApron } from "./apron.js";
import { createGlows } from "./glows.js";
import { addHangar } from "./hangar.js";
import { HANGAR } from "./layout.js";
import { addProps } from "./props.js";
import { COOL, DARK, Site, STEEL, WARM } from "./site.js";
import { createDusk, SUNSET } from "./sky.js";

export interface ISet {
  ground: Mesh;
  /** The lamp that casts shadows. */
  keyLight: SpotLight;
  /** Light and distant scenery: nothing for rain to land on. */
  intangibles: Mesh[];
}

function tune<T extends Light>(light: T, color: string, intensity: number, range: number): T {
  return Object.assign(light, {
    diffuse: Color3.FromHexString(color),
    intensity,
    range,
    falloffType: Light.FALLOFF_GLTF,
  });
}

/** A mast at (x, z) whose lamp shines on the pad. */
function addFloodlight(site: Site, scene: Scene, x: number, z: number, color: string, intensity: number): SpotLight {
  const frame = frameAt(x, z, Math.atan2(-x, -z));
  site.moveTo(frame);
  site.plain
    .tube(DARK, [0, 0, 0], [0, 0.9, 0], 0.2, 0.16)
    .tube(STEEL, [0, 0.9, 0], [0, 6.6, 0], 0.1, 0.06)
    .tube(STEEL, [0, 6.5, 0], [0, 6.75, 0.7], 0.05)
    .box(DARK, [1.2, 0.16, 0.55], [0, 6.75, 0.8], [-0.6, 0, 0]);
  for (const side of [-0.29, 0.29]) site.luminous.box("#ffffff", [0.48, 0.05, 0.4], [side, 6.67, 0.86], [-0.6, 0, 0]);
  const position = inFrame(frame, [0, 6.6, 0.9]);
  const beam = new Vector3(x * 0.3, 0, z * 0.3).subtract(position);
  site.glows.push({ position, color, radius: 2.4, strength: 1 }, { position, color, radius: 5.5, strength: 0.4, beam });
  const lamp = new SpotLight("floodlight", position, beam.normalizeToNew(), 1.75, 2, scene);
  lamp.innerAngle = 0.5;
  return tune(lamp, color, intensity, 30);
}

function createRibbedMesh(site: Site, scene: Scene): Mesh {
  const size = NOISE_SIZE;
  const grime = tilingNoise(16, 3, 2);
  const material = createLitMaterial("cladding", scene, 0.55);
  const ribs = computeTexture(scene, size, (x, y) => {
    const rib = [1, 1, 1, 0.8, 0.45, 0.62, 0.62, 0.85][(x >> 1) % 8];
    return [0, 0, 0].fill(rib * (0.72 + 0.3 * grime[x] + 0.16 * grime[y * size + x])).concat(1);
  });
  ribs.uScale = ribs.vScale = 0.2;
  material.albedoTexture = ribs;
  return site.ribbed.toMesh("cladding", material);
}

/** The spaceport at dusk: seven meshes and four lights. */
export function createSet(camera: Camera, quality: Quality): ISet {
  const scene = camera.getScene();
  const toneMappingType = ImageProcessingConfiguration.TONEMAPPING_ACES;
  Object.assign(scene.imageProcessingConfiguration, { toneMappingEnabled: true, toneMappingType, exposure: 1.4 });
  const site = new Site();
  // The last of the sun, which shows under the storm's clouds.
  site.glows.push({
    position: SUNSET.scale(480).addInPlaceFromFloats(0, 12, 0),
    color: "#ff8850",
    radius: 520,
    flatness: 0.2,
    strength: 3,
  });
  addHangar(site);
  addProps(site);
  const skyLight = new HemisphericLight("sky", Vector3.Up(), scene);
  Object.assign(skyLight, { intensity: 0.15, diffuse: new Color3(0.55, 0.7, 1), specular: Color3.Black() });
  const keyLight = addFloodlight(site, scene, -4.6, 6, COOL, 420);
  addFloodlight(site, scene, 4, -10.5, WARM, 260);
  const hall = inFrame(frameAt(HANGAR.x, HANGAR.z, HANGAR.yaw), [0, 3.6, 2.6]);
  tune(new PointLight("hangar", hall, scene), "#ff9a48", 190, 20);

  const ground = createApron(scene, quality);
  const intangibles = [createDusk(scene), createGlows(site.glows, camera)];
  const structures = [
    site.plain.toMesh("structures", createLitMaterial("structures", scene, 0.6)),
    site.luminous.toMesh("lamps", createUnlitMaterial("lamps", scene)),
    createRibbedMesh(site, scene),
  ];
  for (const mesh of [ground, ...intangibles, ...structures]) mesh.freezeWorldMatrix();
  return { ground, keyLight, intangibles };
}
