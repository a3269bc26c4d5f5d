/** How a material's maps tell the depth of a joint, from 0 to 1. Pools and puddles both go by this. */
export const JOINT_RULES = {
  /** From occlusion: a factor, and what is taken off. And from height. */
  OCCLUSION_CAVITY: [6.5, 0.25],
  HEIGHT_CAVITY: 1.6,
  /** A normal map's bevels lead into joints. */
  BEVEL_CAVITY: 5,
} as const;
