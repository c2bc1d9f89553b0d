/** A page reloads itself for a newer build at most once in this many milliseconds. */
const reloadEvery = 60_000;

/**
 * TabStorage holds what outlasts a reload of this tab, for one game server and world. It is
 * in sessionStorage, so another tab is another player. A page that may not store anything keeps nothing.
 */
export class TabStorage {
  readonly #prefix: string;

  constructor(server: URL, world: string) {
    this.#prefix = `foretick ${server.href} ${world}`;
  }

  /** Returns the secret by which a server that keeps characters knows this guest, in any of its worlds. */
  static guest(): string {
    const name = "foretick guest";
    const secret = read(name) ?? toHex(crypto.getRandomValues(new Uint8Array(16)));
    write(name, secret);
    return secret;
  }

  /** Returns the bookmark of the page before, once, and only if this is a reload of it. */
  takeBookmark(): Uint8Array {
    const text = read(`${this.#prefix} bookmark`) ?? "";
    write(`${this.#prefix} bookmark`, "");
    const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    const pairs = navigation?.type === "reload" ? (text.match(/../g) ?? []) : [];
    return Uint8Array.from(pairs, (pair) => Number.parseInt(pair, 16));
  }

  keepBookmark(bookmark: Uint8Array): void {
    write(`${this.#prefix} bookmark`, toHex(bookmark));
  }

  /** Reports whether the page may reload itself, and notes that it does. */
  mayReload(): boolean {
    const name = `${this.#prefix} reloaded`;
    return Date.now() - Number(read(name) ?? 0) > reloadEvery && write(name, String(Date.now()));
  }
}

function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function read(name: string): string | null {
  try {
    return sessionStorage.getItem(name);
  } catch {
    return null;
  }
}

function write(name: string, value: string): boolean {
  try {
    sessionStorage.setItem(name, value);
    return true;
  } catch {
    return false;
  }
}
