import type { Transport } from "./types.js";

/** Socket moves datagrams over one open connection. */
export interface Socket {
  readonly transport: Transport;
  /** The largest datagram that it can send. A browser drops a larger one without a word. */
  readonly room: number;
  /** Never waits. What the network has no room for is lost. */
  send(datagram: Uint8Array<ArrayBuffer>): void;
  /** Starts passing on what arrives, and then why nothing more will. */
  listen(receive: (datagram: Uint8Array<ArrayBuffer>, at: number) => void, end: (cause: string) => void): void;
  close(): void;
}

/** How much may wait to be sent. Anything behind it would be stale when it arrived. */
const queuedBytes = 16 * 1024;
const queuedDatagrams = 32;
/** How many may wait to be read. It is enough to outlast a slow frame. */
const unreadDatagrams = 256;

/** The time that a closing WebTransport session gets to send its last datagrams. */
const lingerMs = 100;

export async function openWebSocket(url: URL, patience: number): Promise<Socket> {
  const socket = new WebSocket(url.href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  const open = new Promise((resolve, reject) => {
    socket.onopen = resolve;
    socket.onclose = () => reject(new Error("the WebSocket was refused"));
  });
  await within(patience, open, () => socket.close());
  return {
    transport: "websocket",
    room: Number.POSITIVE_INFINITY,
    send(datagram) {
      if (socket.readyState === WebSocket.OPEN && socket.bufferedAmount < queuedBytes) socket.send(datagram);
    },
    listen(receive, end) {
      socket.onmessage = ({ data, timeStamp }) => {
        if (data instanceof ArrayBuffer) receive(new Uint8Array(data), timeStamp);
      };
      socket.onclose = () => end("the connection was lost");
    },
    close: () => socket.close(),
  };
}

/** Datagrams has the names that browsers are moving to, beside the old ones. */
type Datagrams = WebTransportDatagramDuplexStream & {
  createWritable?(): WritableStream;
  incomingMaxBufferedDatagrams?: number;
  outgoingMaxBufferedDatagrams?: number;
};

export async function openWebTransport(url: string, hashes: string[], patience: number): Promise<Socket> {
  const serverCertificateHashes = hashes.map((hash) => ({
    algorithm: "sha-256",
    value: Uint8Array.from(atob(hash), (c) => c.charCodeAt(0)),
  }));
  const session = new WebTransport(url, hashes.length > 0 ? { serverCertificateHashes } : {});
  session.closed.catch(ignore); // the handshake or the reader reports it
  await within(patience, session.ready, () => session.close());

  const datagrams: Datagrams = session.datagrams;
  datagrams.incomingMaxBufferedDatagrams = datagrams.incomingHighWaterMark = unreadDatagrams;
  datagrams.outgoingMaxBufferedDatagrams = datagrams.outgoingHighWaterMark = queuedDatagrams;
  const writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
  let queued = 0;
  return {
    transport: "webtransport",
    get room() {
      return datagrams.maxDatagramSize || Number.POSITIVE_INFINITY;
    },
    send(datagram) {
      if (queued >= queuedDatagrams) return;
      queued++;
      writer.write(datagram).then(() => queued--, ignore);
    },
    listen(receive, end) {
      readAll(datagrams.readable, (datagram) => receive(datagram, performance.now()))
        .catch(ignore) // it fails even on a clean close
        .finally(() => end("the connection was lost"));
    },
    close: () => void setTimeout(() => session.close(), lingerMs),
  };
}

async function readAll<T>(stream: ReadableStream<T>, each: (value: T) => void): Promise<void> {
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    try {
      each(next.value);
    } catch (error) {
      reportError(error);
    }
  }
}

/** Waits for a handshake, and abandons one that fails or stays silent, so that it cannot open later. */
async function within(patience: number, handshake: Promise<unknown>, abandon: () => void): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const silence = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer in ${Math.round(patience / 100) / 10} s`)), patience);
  });
  try {
    await Promise.race([handshake, silence]);
  } catch (error) {
    abandon();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

function ignore(): void {}
