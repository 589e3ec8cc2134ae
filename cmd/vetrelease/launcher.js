#!/usr/bin/env node
// @ts-check
// Starts the binary from the package for this system. A git hook calls that binary itself.
"use strict";

const { spawnSync } = require("node:child_process");
const { name, version } = require("../package.json");

/** @returns {number} the exit code, which is 2 if no review could be done */
function main() {
  const holder = `${name}-${process.platform}-${process.arch}`;
  /** @type {string} */
  let binary;
  try {
    binary = require.resolve(`${holder}/${process.platform === "win32" ? "vetdiff.exe" : "vetdiff"}`);
  } catch {
    console.error(`vetdiff: the package ${holder} ${version} is missing; install it from where you got ${name}`);
    return 2;
  }
  const result = spawnSync(binary, process.argv.slice(2), { stdio: "inherit" });
  if (result.error) {
    console.error(`vetdiff: ${result.error.message}`);
  }
  return result.status ?? 2;
}

process.exitCode = main();
