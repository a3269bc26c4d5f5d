import type { Quality } from "../src/index.js";
import type { IDemoScene } from "./app/demoScene.js";
import { fitToPage, hasWebGpuAsync, type BackEnd } from "./app/engines.js";
import { addChoices, copyAsync, element, messageOf, say } from "./app/page.js";
import { Player } from "./app/player.js";
import { openModelFilesAsync, receiveFiles } from "./own/modelFiles.js";
import { createOwnScene } from "./own/ownScene.js";
import paste from "./paste.js?raw";
import { classic } from "./scenes/classic.js";
import { listen } from "./scenes/listen.js";
import { pools } from "./scenes/pools.js";
import { pop } from "./scenes/pop.js";
import { rain } from "./scenes/rain.js";
import { smash } from "./scenes/smash.js";
import { thunderstorm } from "./scenes/thunderstorm.js";
import { wade } from "./scenes/wade.js";
import { windscreen } from "./scenes/windscreen.js";

const SCENES = { thunderstorm, windscreen, pools, wade, listen, smash, pop, rain, classic };
const REFRESH_MS = 250;

type SceneId = keyof typeof SCENES;

/** A setting from the page's address, or the first that is allowed. */
function fromAddress<T extends string>(name: string, allowed: T[]): T {
  return allowed.find((value) => value === new URLSearchParams(location.search).get(name)) ?? allowed[0];
}

const sceneIds = Object.keys(SCENES) as SceneId[];
const onPhone = matchMedia("(pointer: coarse)").matches;
const settings = {
  scene: fromAddress("scene", sceneIds),
  backEnd: fromAddress<BackEnd>("backEnd", ["webgl2", "webgpu"]),
  quality: fromAddress<Quality>("quality", [onPhone ? "low" : "medium", "low", "medium", "high"]),
};
const player = new Player();
/** A dropped file's scene, which is shown until another is chosen. */
let own: IDemoScene | null = null;
let queue = Promise.resolve();
let latestRequest = 0;

function showSettings(): void {
  markScene(own ? null : settings.scene);
  markBackEnd(settings.backEnd);
  qualityMenu.value = settings.quality;
  element("#hint").textContent = (own ?? SCENES[settings.scene]).hint;
  history.replaceState(null, "", `?${new URLSearchParams(settings)}`);
}

async function playAsync(): Promise<void> {
  const dropped = own;
  say(dropped ? `Loading ${dropped.title}…` : "Building the scene…", "busy");
  const refused = settings.backEnd === "webgpu" && !(await hasWebGpuAsync());
  if (refused) settings.backEnd = "webgl2";
  showSettings();
  try {
    await player.playAsync(dropped ?? SCENES[settings.scene], settings.backEnd, settings.quality);
    say(refused ? "This browser has no WebGPU, so this is WebGL2." : dropped ? `Loaded ${dropped.title}.` : "");
  } catch (error) {
    if (!dropped) throw error;
    if (own === dropped) own = null;
    if (!own) await playAsync();
    refuseFile(dropped.title, error);
  }
  showSettings();
}

function refuseFile(name: string, error: unknown): void {
  say(`Could not open ${name}. ${messageOf(error)}`, "error");
}

async function openAsync(files: File[]): Promise<void> {
  const { name } = files.find((file) => /\.gl(b|tf)$/i.test(file.name)) ?? files[0];
  say(`Loading ${name}…`, "busy");
  try {
    own = createOwnScene(await openModelFilesAsync(files), () => change({}));
    change({});
  } catch (error) {
    refuseFile(name, error);
  }
}

function change(changes: Partial<typeof settings>): void {
  Object.assign(settings, changes);
  if (changes.scene) own = null;
  showSettings();
  document.body.ariaBusy = "true";
  const request = ++latestRequest;
  queue = queue.then(async () => {
    if (request !== latestRequest) return;
    await playAsync().catch((error) => {
      console.error(error);
      say(`The scene could not start: ${messageOf(error)}`, "error");
    });
    document.body.ariaBusy = String(request !== latestRequest);
  });
}

function refresh(): void {
  element("#frame-rate").textContent = `${Math.round(player.engine?.getFps() ?? 0)} fps`;
  element("#sound").ariaPressed = String(player.sound.enabled);
  player.panel?.refresh();
  if (element("#listing").hidden) return;
  const code = player.panel?.code ?? "";
  // Writing the same text again would drop the reader's selection.
  if (element("code").textContent !== code) element("code").textContent = code;
}

const markScene = addChoices<SceneId>(
  "#scenes",
  sceneIds.map((id) => [id, SCENES[id].title]),
  (scene) => change({ scene }),
);
const markBackEnd = addChoices<BackEnd>(
  "#back-ends",
  [
    ["webgl2", "WebGL2"],
    ["webgpu", "WebGPU"],
  ],
  (backEnd) => change({ backEnd }),
);
const qualityMenu = element<HTMLSelectElement>("#quality");
qualityMenu.onchange = () => change({ quality: qualityMenu.value as Quality });
element("#sound").onclick = () => {
  player.sound.enabled = !player.sound.enabled;
  refresh();
};
element("#show-code").onclick = () => {
  element("#listing").hidden = !element("#listing").hidden;
  element("#show-code").ariaPressed = String(!element("#listing").hidden);
  refresh();
};
element("#copy-code").onclick = () => copyAsync(player.panel?.code ?? "", "Copied.");
element("#copy-paste").onclick = () => copyAsync(paste, "Copied. Paste it over the code in the Babylon.js Playground.");
element("#open").onclick = receiveFiles(openAsync);
new ResizeObserver(() => player.engine && fitToPage(player.engine, settings.quality)).observe(element("main"));
setInterval(refresh, REFRESH_MS);
change({});
