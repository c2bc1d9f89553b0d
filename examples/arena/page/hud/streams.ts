import type { Tally } from "../guide.gen";

/** Hits are one stream if each follows the last within this share of a number's life. */
const gap = 0.125;

/** Stream is hits in quick succession, such as a beam's. */
interface Stream {
  /** The serial of its first hit. */
  id: number;
  /** Its hits by serial, with those that have faded. */
  hits: Map<number, Tally>;
  newest: number;
}

/** Streams turns hits that come too fast to read into one number that counts up. */
export class Streams {
  private streams: Stream[] = [];

  /** merge takes the numbers of this frame, oldest first. It returns each stream's newest, with the stream's id and total. */
  merge(tallies: Tally[]): (Tally & { id: number })[] {
    const living = new Set(tallies.map(({ serial }) => serial));
    this.streams = this.streams.filter(({ newest }) => living.has(newest));
    for (const tally of tallies) {
      const stream = this.streams.find(({ hits }) => hits.has(tally.serial)) ?? this.streamFor(tally);
      stream.hits.set(tally.serial, tally);
      stream.newest = Math.max(stream.newest, tally.serial);
    }
    return this.streams.flatMap(({ id, hits, newest }) => {
      const last = hits.get(newest);
      const confirmed = [...hits.values()].reduce((sum, { amount, grey }) => sum + (grey ? 0 : amount), 0);
      return last ? [{ ...last, id, amount: confirmed || last.amount, grey: last.grey && !confirmed }] : [];
    });
  }

  private streamFor({ serial, source, target, healing, progress }: Tally): Stream {
    const found = this.streams.find(({ hits, newest }) => {
      const last = hits.get(newest);
      return (
        last?.source === source && last.target === target && last.healing === healing && last.progress - progress < gap
      );
    });
    const stream = found ?? { id: serial, hits: new Map(), newest: serial };
    if (!found) this.streams.push(stream);
    return stream;
  }
}
