// Speaks version 1 of vetdiff's plugin protocol, so that a plugin is one function.
import { Console } from "node:console";
import { createInterface } from "node:readline";

const PROTOCOL = 1;

/** Lines and columns start at 1, and columns count code points. With no columns, the issue is its whole line. */
export interface Issue {
  line: number;
  message: string;
  help?: string;
  /** An id from metadata.json. The first one by default. */
  rule?: string;
  column?: number;
  end_line?: number;
  end_column?: number;
  severity?: "note" | "warning" | "error";
  replacement?: string;
}

/** A changed file, with its secrets masked. */
export interface File {
  path: string;
  language: string;
  text: string;
  lines: string[];
  /** From the packs in depends_on. */
  issues: Issue[];
}

export interface FetchOptions {
  method?: string;
  body?: string;
  headers?: Record<string, string>;
}

/** The plugin's configuration, and what its permissions let it ask for. A refusal rejects. */
export interface Host<Config> {
  config: Config;
  /** Returns a text file of the reviewed tree. Needs "read_files". */
  readFile(path: string): Promise<string | null>;
  /** Makes an HTTP request. Needs "fetch:HOST". */
  fetch(url: string, options?: FetchOptions): Promise<{ status: number; body: string }>;
}

export type Check<Config> = (
  file: File,
  host: Host<Config>,
) => Iterable<Issue> | AsyncIterable<Issue> | Promise<Iterable<Issue>>;

interface Message {
  id: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string };
}

function send(message: Message): void {
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
}

/** Calls check on each file until the review is over. The console goes to stderr. */
export async function serve<Config>(check: Check<Config>): Promise<void> {
  globalThis.console = new Console(process.stderr);
  const waiting = new Map<number, (reply: Message) => void>();
  let lastId = 0;
  let config: Config;

  async function ask<Result>(method: string, params: object): Promise<Result> {
    const reply = await new Promise<Message>((resolve) => {
      waiting.set(++lastId, resolve);
      send({ id: lastId, method, params });
    });
    if (reply.error) throw new Error(reply.error.message);
    return reply.result as Result;
  }

  async function execute(file: Omit<File, "lines">): Promise<Issue[]> {
    const host: Host<Config> = {
      config,
      readFile: async (path) => (await ask<{ text: string | null }>("read_file", { path })).text,
      fetch: (url, options) => ask("fetch", { url, ...options }),
    };
    const issues: Issue[] = [];
    for await (const issue of await check({ ...file, lines: file.text.split("\n") }, host)) {
      issues.push(issue);
    }
    return issues;
  }

  async function answer({ id, method, params }: Message): Promise<Message> {
    switch (method) {
      case "initialize":
        ({ config } = params as { config: Config });
        return { id, result: { protocol: PROTOCOL } };
      case "execute":
        return { id, result: { issues: await execute(params as Omit<File, "lines">) } };
      case "cleanup":
        return { id, result: {} };
      default:
        return { id, error: { code: -32601, message: "unknown method" } };
    }
  }

  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line) as Message;
    if (message.method === undefined) {
      waiting.get(message.id)?.(message);
      waiting.delete(message.id);
      continue;
    }
    // Not awaited: the answer may need replies that this loop has yet to read.
    answer(message).then(send, (failure: unknown) => {
      console.error(failure);
      send({ id: message.id, error: { code: 1, message: String(failure) } });
    });
  }
}
