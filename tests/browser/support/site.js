// The debug binary, serving from a port and a data folder of its own.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const PASSWORD = "a password for tests";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const BINARY = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/counterplay");
const READY = "Counterplay is listening on ";
// The developer's own settings must not reach the server under test.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("COUNTERPLAY_")));
// The search for suspect lines takes seconds for each wrong program, so a test asks for it with `--repair-seconds`.
env.COUNTERPLAY_REPAIR_SECONDS = "0";

export class Site {
  /** The server's `http://host:port`. A restart keeps it, so open pages go on working. */
  origin = "http://127.0.0.1:0";
  /** The `/setup/TOKEN` path, while there is no admin. */
  setupPath;
  log = "";
  #data = mkdtempSync(path.join(tmpdir(), "counterplay-"));
  #clock = path.join(this.#data, "clock");
  #args;
  #server;

  /** @param {string[]} args more flags for `counterplay serve` */
  constructor(args) {
    assert.ok(existsSync(BINARY), `${BINARY} is missing: run \`cargo build\` first`);
    this.#args = args;
  }

  async start() {
    const args = ["serve", "--data", this.#data, "--listen", new URL(this.origin).host, ...this.#args];
    this.#server = spawn(BINARY, args, {
      env: { ...env, COUNTERPLAY_TEST_CLOCK: this.#clock },
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.#server.stderr.on("data", (chunk) => (this.log += chunk));
    this.setupPath = undefined;
    this.origin = await new Promise((resolve, reject) => {
      createInterface({ input: this.#server.stdout }).on("line", (line) => {
        this.setupPath ??= line.match(/\/setup\/\S+/)?.[0];
        if (line.startsWith(READY)) resolve(line.slice(READY.length).trim());
      });
      this.#server.on("error", reject);
      this.#server.on("close", () => reject(new Error(`The server ended before it was ready:\n${this.log}`)));
    });
  }

  async restart() {
    assert.equal(await this.#end("SIGTERM"), 0, "the server stops cleanly");
    await this.start();
  }

  async remove() {
    await this.#end("SIGKILL");
    rmSync(this.#data, { recursive: true, force: true });
  }

  /** Runs `counterplay ARGS --data DIR` and returns what it printed. */
  command(args, input = "") {
    return counterplay([...args, "--data", this.#data], input);
  }

  /** Stops the server's clock at an RFC 3339 instant. */
  setClock(instant) {
    writeFileSync(`${this.#clock}.new`, instant);
    renameSync(`${this.#clock}.new`, this.#clock);
  }

  addUser(name, role) {
    this.command(["user", "add", name, "--role", role, "--password-stdin"], PASSWORD);
  }

  async #end(signal) {
    if (this.#server?.kill(signal)) await once(this.#server, "exit");
    return this.#server?.exitCode;
  }
}

/** Runs the binary to its end and returns what it printed. */
export function counterplay(args, input = "") {
  return execFileSync(BINARY, args, { env, input, encoding: "utf8", stdio: "pipe" });
}
