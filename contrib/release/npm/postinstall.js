"use strict";

// pnpm and Yarn make shims, and so does npm on Windows.
if (process.platform !== "win32" && process.env.npm_config_user_agent?.startsWith("npm/")) {
  require("./native.js").replaceLauncher();
}
