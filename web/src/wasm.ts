/** The version of the layouts that report.ts reads. */
const version = 2;

/** Methods are those of serve_js.go. Times are in milliseconds. */
interface Methods {
  reserve: [size: number];
  start: [name: string, payload: string, guest: string];
  join: [entrances: string, world: string, transports: string, fallbackAfter: number, grace: number];
  opened: [line: number, token: string, http: boolean];
  receive: [line: number, at: number];
  failed: [line: number, kind: number, cause: string];
  fetched: [download: number];
  fetchEnded: [download: number];
  bookmark: [];
  suspend: [];
  close: [];
  update: [now: number, draw: boolean];
  setInput: [kind: number, entity: number];
  setHidden: [hidden: boolean];
  collect: [];
  send: [message: number];
  call: [name: string, takes: string, returns: string];
  setPolicy: [entity: number, policy: number];
  setPredicting: [on: boolean];
  setExplaining: [on: boolean];
  spectate: [];
  follow: [player: number];
  roam: [x: number, y: number, z: number];
  skipKillCam: [];
}

/** Each export returns its failure, or null. */
type Exports = { version: number } & { [M in keyof Methods]: (...args: Methods[M]) => string | null };

/** GoRuntime is the class that Go's loader defines. */
type GoRuntime = new () => {
  env: Record<string, string>;
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
};

/** Program is a running copy of the game's WebAssembly. */
export class Program {
  /** Called with each datagram that the client sends. It must not call the program. */
  onSend: (line: number, datagram: Uint8Array<ArrayBuffer>) => void = () => {};

  readonly #memory: WebAssembly.Memory;
  #exports: Exports | undefined;
  #inbox = 0;
  #reply = new ArrayBuffer(0);

  private constructor(memory: WebAssembly.Memory) {
    this.#memory = memory;
  }

  static async load(wasm: URL, loader: URL): Promise<Program> {
    const [Go, module] = await Promise.all([loadRuntime(loader), compile(wasm)]);
    const go = new Go();
    const instance = await WebAssembly.instantiate(module, go.importObject);
    const program = new Program(instance.exports.mem as WebAssembly.Memory);

    // Go reaches the page only through globals, so one is lent until it has started.
    const global = `foretick${Math.random()}`;
    go.env = { FORETICK_PAGE: global };
    const exports = await new Promise<Exports>((ready, fail) => {
      Reflect.set(globalThis, global, { ready, ...program.#callbacks() });
      go.run(instance).then(() => fail(new Error("The game stopped before it called web.Run. See the console.")), fail);
    }).finally(() => Reflect.deleteProperty(globalThis, global));
    if (exports.version !== version) {
      throw new Error("The page and the WebAssembly are from different versions of Foretick. Build both again.");
    }
    program.#exports = exports;
    return program;
  }

  get memory(): number {
    return this.#memory.buffer.byteLength;
  }

  /** Calls a method, and throws its failure. */
  run<M extends keyof Methods>(method: M, ...args: Methods[M]): void {
    const call = this.#exports?.[method] as (...args: Methods[M]) => string | null;
    const failure = call(...args);
    if (failure) throw new Error(failure);
  }

  /** Calls a method that has a result. */
  ask<M extends keyof Methods>(method: M, ...args: Methods[M]): ArrayBuffer {
    this.run(method, ...args);
    return this.#reply;
  }

  /** Sets the bulk argument of the next call. */
  put(data: Uint8Array | ArrayLike<number>): this {
    const Elements = data instanceof Uint8Array ? Uint8Array : Float64Array;
    this.run("reserve", data.length * Elements.BYTES_PER_ELEMENT);
    new Elements(this.#memory.buffer, this.#inbox, data.length).set(data);
    return this;
  }

  #callbacks() {
    const copy = (address: number, size: number) => this.#memory.buffer.slice(address, address + size);
    return {
      inbox: (address: number) => {
        this.#inbox = address;
      },
      reply: (address: number, size: number) => {
        this.#reply = copy(address, size);
      },
      send: (line: number, address: number, size: number) => this.onSend(line, new Uint8Array(copy(address, size))),
    };
  }
}

async function compile(url: URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Could not load ${url}: status ${response.status}.`);
  if (response.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** The loader must match the Go that built the game, so it is fetched and never bundled. */
async function loadRuntime(url: URL): Promise<GoRuntime> {
  if (!("Go" in globalThis)) {
    const script = document.createElement("script");
    await new Promise((loaded, fail) => {
      script.src = url.href;
      script.onload = loaded;
      script.onerror = () => fail(new Error(`Could not load ${url}.`));
      document.head.append(script);
    });
  }
  return Reflect.get(globalThis, "Go");
}
