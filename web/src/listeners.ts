/** Listeners holds functions by topic. One that throws does not stop the others. */
export class Listeners {
  readonly #topics = new Map<string, Set<(detail: never) => void>>();

  /** Returns a function that removes the listener. */
  add(topic: string, listener: (detail: never) => void): () => void {
    const listeners = this.#topics.get(topic) ?? new Set();
    this.#topics.set(topic, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  has(topic: string): boolean {
    return (this.#topics.get(topic)?.size ?? 0) > 0;
  }

  tell(topic: string, detail: unknown): void {
    for (const listener of [...(this.#topics.get(topic) ?? [])]) {
      try {
        listener(detail as never);
      } catch (error) {
        reportError(error);
      }
    }
  }
}
