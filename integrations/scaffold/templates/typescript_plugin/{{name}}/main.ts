// Finds TODO comments that name no ticket.
import { type File, type Host, type Issue, serve } from "./vetdiff-plugin.ts";

function* check(file: File, host: Host<{ ticket: string }>): Iterable<Issue> {
  const ticket = new RegExp(host.config.ticket);
  for (const [index, line] of file.lines.entries()) {
    const todo = /\/\/\s*TODO\b/.exec(line);
    if (todo && !ticket.test(line)) {
      yield {
        line: index + 1,
        column: [...line.slice(0, todo.index)].length + 1,
        message: "this TODO names no ticket",
        help: "write it as TODO(SHOP-12)",
      };
    }
  }
}

await serve(check);
