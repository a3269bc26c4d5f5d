// Runs the lifecycle tests, and a picture of each effect, on the oldest and newest Babylon of the peer range.
import { execSync } from "node:child_process";
import { tmpdir } from "node:os";
import path from "node:path";

const VERSIONS = ["9.0.0", "9.37.1"];

for (const version of process.argv.length > 2 ? process.argv.slice(2) : VERSIONS) {
  console.log(`\nBabylon.js ${version}`);
  const folder = path.join(tmpdir(), `cloudburst-babylon-${version}`);
  const install = `npm install --prefix "${folder}" --prefer-offline --no-audit --no-fund @babylonjs/core@${version}`;
  execSync(install, { stdio: "inherit" });
  const env = { ...process.env, CLOUDBURST_BABYLON: path.join(folder, "node_modules/@babylonjs/core") };
  execSync("npx jest --runInBand test/unit/lifecycle test/browser/minimalBundle", { stdio: "inherit", env });
}
