import type { Quality } from "../src/index.js";
import { fitToPage, hasWebGpuAsync, type BackEnd } from "./app/engines.js";
import { addChoices, copyAsync, element, messageOf, say } from "./app/page.js";
import { Player } from "./app/player.js";
import paste from "./paste.js?raw";
import { classic } from "./scenes/classic.js";
import { pop } from "./scenes/pop.js";
import { rain } from "./scenes/rain.js";
import { smash } from "./scenes/smash.js";
import { thunderstorm } from "./scenes/thunderstorm.js";
import { wade } from "./scenes/wade.js";

const SCENES = { thunderstorm, rain, classic, wade, pop, smash };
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
let queue = Promise.resolve();
let latestRequest = 0;

function showSettings(): void {
  markScene(settings.scene);
  markBackEnd(settings.backEnd);
  qualityMenu.value = settings.quality;
  element("#hint").textContent = SCENES[settings.scene].hint;
  history.replaceState(null, "", `?${new URLSearchParams(settings)}`);
}

async function playAsync(): Promise<void> {
  say("Building the scene…", "busy");
  const refused = settings.backEnd === "webgpu" && !(await hasWebGpuAsync());
  if (refused) settings.backEnd = "webgl2";
  showSettings();
  await player.playAsync(SCENES[settings.scene], settings.backEnd, settings.quality);
  say(refused ? "This browser has no WebGPU, so this is WebGL2." : "");
}

function change(changes: Partial<typeof settings>): void {
  Object.assign(settings, changes);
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
  element("#sound").ariaPressed = String(player.sound.enabled);
};
element("#show-code").onclick = () => {
  element("#listing").hidden = !element("#listing").hidden;
  element("#show-code").ariaPressed = String(!element("#listing").hidden);
  refresh();
};
element("#copy-code").onclick = () => copyAsync(player.panel?.code ?? "", "Copied.");
element("#copy-paste").onclick = () => copyAsync(paste, "Copied. Paste it over the code in the Babylon.js Playground.");
addEventListener("resize", () => player.engine && fitToPage(player.engine, settings.quality));
// Left alone, the browser would leave the page for a dropped file.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (settings.scene !== "pop") say("Open the Pop scene to try a model of your own.");
});
setInterval(refresh, REFRESH_MS);
change({});
