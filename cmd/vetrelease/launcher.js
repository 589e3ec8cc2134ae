#!/usr/bin/env node
// @ts-check
// Starts the binary from the package for this system. A git hook calls that binary itself.
"use strict";

const { spawn } = require("node:child_process");
const { isatty } = require("node:tty");
const { name, version } = require("../package.json");

/** The exit code when no review could be done. */
const incomplete = 2;

function main() {
  const holder = `${name}-${process.platform}-${process.arch}`;
  /** @type {string} */
  let binary;
  try {
    binary = require.resolve(`${holder}/${process.platform === "win32" ? "vetdiff.exe" : "vetdiff"}`);
  } catch {
    console.error(`vetdiff: the package ${holder} ${version} is missing; install it from where you got ${name}`);
    process.exit(incomplete);
  }
  // A supervisor or an MCP client signals only this process, and the binary must not outlive it.
  process.on("SIGTERM", () => child.kill("SIGTERM"));
  // A terminal interrupts both processes, and a second signal would cut the binary's orderly stop short.
  process.on("SIGINT", () => isatty(2) || child.kill("SIGINT"));
  const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
  child.on("error", (error) => {
    console.error(`vetdiff: ${error.message}`);
    process.exit(incomplete);
  });
  child.on("exit", (code) => process.exit(code ?? incomplete));
}

main();
