import path from "node:path";

// The folder of another @babylonjs/core to test against.
const otherBabylon = process.env.CLOUDBURST_BABYLON;

const shared = {
  transform: {
    "\\.[jt]s$": ["@swc/jest", { jsc: { target: "es2022", parser: { syntax: "typescript" } } }],
  },
  // Babylon ships ES modules only.
  transformIgnorePatterns: ["/node_modules/(?!@babylonjs)"],
  moduleNameMapper: {
    "^(\\.{1,2}/.*)\\.js$": "$1",
    ...(otherBabylon && { "^@babylonjs/core/(.*)$": path.resolve(otherBabylon, "$1") }),
  },
  // Reading a global through jest's sandbox is slow enough to matter in loops over vertices.
  sandboxInjectedGlobals: ["Math"],
  modulePathIgnorePatterns: ["<rootDir>/.cache"],
};

export default {
  testTimeout: 120_000,
  projects: [
    {
      ...shared,
      displayName: "unit",
      testMatch: ["<rootDir>/{src,assets,playground,scripts,test/unit}/**/*.test.ts"],
    },
    {
      ...shared,
      displayName: "browser",
      testMatch: ["<rootDir>/test/browser/**/*.test.ts"],
      testEnvironment: "<rootDir>/test/harness/environment.ts",
      globalSetup: "<rootDir>/test/harness/globalSetup.ts",
      globalTeardown: "<rootDir>/test/harness/globalTeardown.ts",
    },
    { ...shared, displayName: "package", testMatch: ["<rootDir>/test/package/**/*.test.ts"] },
  ],
};
