// @ts-check
// Registers the skill. The tools come from `vetdiff mcp`, which cordis.patch.yml starts.
import { readFileSync } from "node:fs";

/** @typedef {{ name: string, description: string, source: string, content: string }} Skill */

export const name = "vetdiff-skill";
export const inject = ["skills"];

/**
 * @param {{ skills: { register(skill: Skill): unknown } }} ctx
 * @returns {void}
 */
export function apply(ctx) {
  ctx.skills.register({
    name: "vetdiff",
    description:
      "Review code changes with vetdiff. Use it before you commit or call a change finished, " +
      "when asked for a review or about leaked credentials, and to start a module from a template.",
    source: "bundled",
    content: readFileSync(new URL("skill.md", import.meta.url), "utf8"),
  });
}
