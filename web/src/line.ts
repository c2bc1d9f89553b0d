import { type Conditions, Lane } from "./conditioner.js";
import type { Socket } from "./sockets.js";
import type { Transport } from "./types.js";

export interface LineListener {
  /** A datagram has come through the conditioner. */
  receive(datagram: Uint8Array, at: number): void;
  /** The socket has woken the page, which in a hidden tab little else does. */
  wake(): void;
  lost(cause: string): void;
}

/** Line is one connection, behind the conditioner. It is silent once closed. */
export class Line {
  readonly #socket: Socket;
  readonly #up: Lane;
  readonly #down: Lane;
  #closed = false;

  constructor(socket: Socket, conditions: Conditions, listener: LineListener) {
    this.#socket = socket;
    this.#up = new Lane(conditions, (datagram) => socket.send(datagram));
    this.#down = new Lane(conditions, listener.receive);
    socket.listen(
      (datagram, at) => {
        if (this.#closed) return;
        this.#down.push(datagram, at);
        this.#up.release();
        listener.wake();
      },
      (cause) => {
        if (this.#closed) return;
        this.#down.release(Number.POSITIVE_INFINITY); // the server's last words say why
        listener.lost(cause);
      },
    );
  }

  get transport(): Transport {
    return this.#socket.transport;
  }

  get room(): number {
    return this.#socket.room;
  }

  send(datagram: Uint8Array<ArrayBuffer>): void {
    if (!this.#closed) this.#up.push(datagram, performance.now());
  }

  release(): void {
    this.#up.release();
    this.#down.release();
  }

  close(): void {
    this.#closed = true;
    this.#down.clear();
    this.#up.release(Number.POSITIVE_INFINITY);
    this.#socket.close();
  }
}
