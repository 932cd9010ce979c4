// Finds the program in the package for this platform.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const LAUNCHER = path.join(__dirname, "bin", "ctxc");

function find() {
  const name = `@ctxc/${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/bin/ctxc${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    throw new Error(
      name in require("./package.json").optionalDependencies
        ? `the package ${name} is missing. It is an optional dependency, so install ctxc without --omit=optional`
        : `there is no build for ${process.platform} on ${process.arch}`,
    );
  }
}

// Node takes far longer to start than a prompt may, so a link to the program takes the launcher's place.
// Only call this where the command is a plain link to the launcher: a shim would hand the program to Node.
function replaceLauncher() {
  const link = `${LAUNCHER}.${process.pid}`;
  try {
    fs.symlinkSync(path.relative(path.dirname(LAUNCHER), find()), link);
    fs.renameSync(link, LAUNCHER);
  } catch {
    // The launcher still works.
  }
}

module.exports = { find, replaceLauncher };
