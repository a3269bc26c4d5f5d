export { PuddleDecal, type IPuddleDecalOptions } from "./puddleDecal.js";
export { setMaxPuddleMirrors } from "./puddleSet.js";
export { scatterPuddles, type IScatterPuddlesOptions } from "./scatterPuddles.js";
export { Wader, type ISplashEvent, type IWaderOptions } from "./wader.js";
