import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = fileURLToPath(new URL("../../../sim-service/target", import.meta.url));

/** @typedef {{read: string, write: string}} Tokens */

/** The built service, on a loopback port and in a folder of its own. */
export class Service {
  #folder = mkdtempSync(join(tmpdir(), "orrery-explorer-"));
  /** Any free one, unless the environment names one. It is kept across restarts. */
  #port = process.env.EXPLORER_PORT ?? "0";
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #process;
  url = "";
  /** The optimising compiler would take a core from the browser for as long as a test runs. */
  javaOptions = ["-XX:TieredStopAtLevel=1"];
  #tokens;

  /** @param {Tokens} [tokens] that it is to ask for */
  constructor(tokens) {
    this.#tokens = tokens;
  }

  /** Puts a folder's files, but no stored worlds, where the service will start. @param {string} folder */
  copyIn(folder) {
    const filter = (/** @type {string} */ file) => file !== join(folder, "data");
    cpSync(folder, this.#folder, { recursive: true, filter });
  }

  async start() {
    const properties = Object.entries(this.#tokens ?? {}).map(
      ([kind, token]) => `orrery.access.${kind}-tokens=${token}`,
    );
    const jar =
      existsSync(TARGET) && readdirSync(TARGET).find((name) => name.endsWith("-exec.jar"));
    if (!jar) {
      throw new Error("The service is not built. Run `mvn package -DskipTests` first.");
    }
    const java = process.env.JAVA_HOME ? join(process.env.JAVA_HOME, "bin", "java") : "java";
    const settings = [`server.port=${this.#port}`, ...properties].map((each) => `--${each}`);
    const command = [...this.javaOptions, "-jar", join(TARGET, jar), ...settings];
    const child = spawn(java, command, { cwd: this.#folder });
    this.#process = child;
    process.once("exit", () => child.kill("SIGKILL"));
    let log = "";
    this.#port = await new Promise((resolve, reject) => {
      /** @param {Buffer} piece */
      const read = (piece) => {
        log = (log + piece).slice(-100_000);
        const port = log.match(/is ready at http:\/\/[^:]+:(\d+)\//)?.[1];
        return port && resolve(port);
      };
      child.stdout.on("data", read);
      child.stderr.on("data", read);
      child.on("error", reject);
      child.on("exit", () => reject(new Error(`The service ended:\n${log}`)));
    });
    this.url = `http://127.0.0.1:${this.#port}`;
  }

  async stop() {
    if (this.#process?.kill()) {
      await once(this.#process, "exit");
    }
  }

  /** Freezes it with its connections open, or lets it go on. @param {boolean} frozen */
  freeze(frozen) {
    this.#process?.kill(frozen ? "SIGSTOP" : "SIGCONT");
  }

  async close() {
    await this.stop();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /**
   * @param {string} method
   * @param {string} path after `/api/`
   * @param {BodyInit} [body] YAML, JSON or a snapshot
   * @returns {Promise<any>}
   */
  async send(method, path, body) {
    const headers = this.#tokens && { Authorization: `Bearer ${this.#tokens.write}` };
    const response = await fetch(`${this.url}/api/${path}`, { method, body, headers });
    const text = await response.text();
    if (!response.ok) {
      throw new Error(`${method} ${path}: ${text}`);
    }
    return response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : text;
  }

  /** @param {string} path */
  get(path) {
    return this.send("GET", path);
  }

  /** Makes an example's world, paused after some ticks. @param {string} name */
  async example(name, ticks = 0, settings = {}) {
    const query = Object.entries(settings)
      .map((pair) => `&${pair.join("=")}`)
      .join("");
    await this.send(
      "POST",
      `worlds?paused=true&replace=true${query}`,
      await this.get(`examples/${name}`),
    );
    if (ticks > 0) {
      await this.send("POST", `worlds/${name}/step?ticks=${ticks}`);
    }
  }

  async clear() {
    for (const kind of ["worlds", "sweeps"]) {
      for (const { name } of (await this.get(kind))[kind]) {
        await this.send("DELETE", `${kind}/${name}`);
      }
    }
  }
}
