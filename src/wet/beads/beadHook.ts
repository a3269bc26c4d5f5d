/** Runs once `cbWet` is known: no bead stands in water, and those that cannot be made out roughen it to 0.16. */
export const BEADS_ON_WET = `
#ifdef CLOUDBURST_DROPS
cbWet.wetRoughness += max(0.16 - cbWet.wetRoughness, 0.0) * cbDrop.haze * (1.0 - cbWet.water);
#ifdef CB_NO_PANE
cbDrop.cover *= 1.0 - cbWet.water;
#endif
#endif`;
