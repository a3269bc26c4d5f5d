import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Stage } from "../harness/stage.js";

/** Starts a pass over some meshes. `read` gives what it drew, where that is not in the picture. */
type Pass = (scene: Scene, meshes: Mesh[]) => { dispose(): void; read?(): Promise<ArrayLike<number>> };

function shadows(makeLight, Generator = "ShadowGenerator", wrapped = false): Pass {
  return (scene, meshes) => {
    const light = makeLight(new BABYLON.Vector3(-5, 0, -7), new BABYLON.Vector3(5, 0, 7));
    Object.assign(light, { shadowMinZ: 1, shadowMaxZ: 30, shadowFrustumSize: 16 });
    const generator = new BABYLON[Generator](256, light);
    for (const mesh of meshes) generator.addShadowCaster(mesh);
    const { material } = meshes[0];
    if (wrapped) material.shadowDepthWrapper = new BABYLON.ShadowDepthWrapper(material, scene);
    // A wrapper learns of a shader only as it is made.
    for (const mesh of wrapped ? meshes : []) mesh.resetDrawCache();
    const dispose = () => {
      light.dispose();
      material.shadowDepthWrapper?.dispose();
      material.shadowDepthWrapper = null;
    };
    return { dispose };
  };
}

const sun = (position, direction) => Object.assign(new BABYLON.DirectionalLight("sun", direction), { position });

export async function readDepths(texture) {
  const values = await texture.readPixels();
  const stride = values.length / texture.getSize().width / texture.getSize().height;
  return values.filter((_, at) => at % stride === 0);
}

export const shadowPasses: Record<string, Pass> = {
  directional: shadows(sun),
  spot: shadows((position, direction) => new BABYLON.SpotLight("spot", position, direction, 1.6, 1)),
  point: shadows((position) => new BABYLON.PointLight("point", position)),
  cascaded: shadows(sun, "CascadedShadowGenerator"),
  wrapper: shadows(sun, "ShadowGenerator", true),
};

export const screenPasses: Record<string, Pass> = {
  depth: (scene) => {
    const renderer = scene.enableDepthRenderer(undefined, false, true, undefined, true);
    return { dispose: () => scene.disableDepthRenderer(), read: () => readDepths(renderer.getDepthMap()) };
  },
  geometryBuffer: (scene) => {
    const renderer = scene.enableGeometryBufferRenderer();
    const read = async () => {
      // The scene does not wait for this pass's shaders.
      while (!renderer.getGBuffer().isReadyForRendering()) await new Promise((resolve) => setTimeout(resolve, 5));
      lastStage.render(scene);
      return readDepths(renderer.getGBuffer().textures[0]);
    };
    return { dispose: () => scene.disableGeometryBufferRenderer(), read };
  },
  prepass: (scene) => {
    const type = BABYLON.Constants.PREPASS_DEPTH_TEXTURE_TYPE;
    const copy = new BABYLON.PassPostProcess("copy", 1, scene.activeCamera);
    copy._prePassEffectConfiguration = { name: "depths", enabled: true, texturesRequired: [type] };
    const renderer = scene.enablePrePassRenderer();
    const dispose = () => [copy.dispose(), scene.disablePrePassRenderer()];
    return { dispose, read: () => readDepths(renderer.getRenderTarget().textures[renderer.getIndex(type)]) };
  },
  glow: (scene) => {
    const layer = new BABYLON.GlowLayer("glow", scene, { blurKernelSize: 8 });
    layer.customEmissiveColorSelector = (mesh, _subMesh, _material, color) =>
      color.set(+(mesh.name !== "wall"), 0, 0, 1);
    return layer;
  },
  highlight: (scene, meshes) => {
    const layer = new BABYLON.HighlightLayer("highlight", scene);
    for (const mesh of meshes) layer.addMesh(mesh, BABYLON.Color3.Red());
    return layer;
  },
  outline: (_scene, meshes) => {
    for (const mesh of meshes) Object.assign(mesh, { renderOutline: true, outlineWidth: 0.3 });
    return { dispose: () => meshes.forEach((mesh) => (mesh.renderOutline = false)) };
  },
  mirror: (scene, meshes) => {
    const mirror = new BABYLON.MirrorTexture("mirror", 128, scene);
    Object.assign(mirror, { mirrorPlane: new BABYLON.Plane(0, 0, 1, -4), renderList: [...meshes] });
    scene.customRenderTargets.push(mirror);
    return { dispose: () => mirror.dispose(), read: () => readDepths(mirror) };
  },
  picker: (scene, meshes) => {
    const picker = new BABYLON.GPUPicker();
    picker.setPickingList(meshes);
    // Row by row: on WebGPU, Babylon's picker fails to read back a rectangle of most widths.
    const read = async () => {
      const hits = [];
      for (const y of [48, 51, 54, 57, 60]) {
        const picking = picker.multiPickAsync(Array.from({ length: 128 }, (_, x) => ({ x, y })));
        let picked;
        // The picker needs frames, but a queue of them would hold up its answer.
        for (let wait = 10; !picked; wait *= 1.5) {
          if (wait > 3000) throw new Error("The picker gave no answer.");
          lastStage.render(scene);
          picked = await Promise.race([picking, new Promise((resolve) => setTimeout(resolve, wait))]);
        }
        hits.push(...picked.meshes.map((mesh) => (mesh ? 1 : 0)));
      }
      return hits;
    };
    return { dispose: () => picker.dispose(), read };
  },
};

/**
 * For each pass, how far a sphere of radius 1 inflated by 1 is from one of radius 2, as a share of how far it is at
 * rest: with the pass made before attaching, made after attaching, detached (against the rest), and after a resize.
 */
export async function compareInPasses(stage: Stage, passes: Record<string, Pass>) {
  const scene = await stage.scene();
  Object.assign(scene.activeCamera, { maxZ: 30, position: new BABYLON.Vector3(0, 0, -10) });
  const [small, large] = [2, 4].map((diameter) => BABYLON.CreateSphere("sphere", { diameter, segments: 16 }));
  small.material = large.material = helpers.inflate.unlit();
  small.material.emissiveColor.setAll(0.3);
  Object.assign(BABYLON.CreatePlane("wall", { size: 40 }), { receiveShadows: true }).position.z = 5;
  const results = {};
  for (const [name, start] of Object.entries(passes)) {
    let pass = start(scene, [small, large]);
    const look = async (mesh) => {
      small.isVisible = mesh === small;
      large.isVisible = mesh === large;
      await stage.capture(scene);
      const picture = await stage.capture(scene);
      if (pass.read) return pass.read();
      // The ball itself would hide that a pass has not followed it.
      return picture.data.map((value, at) =>
        at % 4 === 0 && value !== picture.data[at + 1] ? value : at % 4 === 1 && value < 9 ? 255 : 0,
      );
    };
    const distance = (a, b) => Array.from(a).reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0);
    // Some passes load their shaders in their first frames, which the scene does not wait for.
    await look(large);
    const [atRest, truth] = [await look(small), await look(large)];
    const error = async (expected) => distance(await look(small), expected) / distance(atRest, truth);
    const behavior = helpers.inflate.inflate(small, 1);
    results[name] = [await error(truth)];
    pass.dispose();
    pass = start(scene, [small, large]);
    results[name].push(await error(truth));
    behavior.detach();
    results[name].push(await error(atRest));
    behavior.attach(small);
    await look(small);
    scene.getEngine().setSize(140, 110);
    results[name].push(await error(await look(large)));
    scene.getEngine().setSize(160, 120);
    behavior.detach();
    pass.dispose();
  }
  return results;
}
