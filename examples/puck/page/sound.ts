let audio: AudioContext | undefined;

// A browser keeps a page silent until the player has pressed something.
for (const press of ["pointerup", "keydown"]) {
  addEventListener(press, () => {
    audio ??= new AudioContext();
    void audio.resume();
  });
}

/** The puck hits something, at a speed in metres a second. */
export function click(speed: number): void {
  tone("triangle", 420 + 160 * speed, 0, 0.06, Math.min(0.05 + 0.08 * speed, 0.3));
}

/** A rising call for a goal of one's own, and a falling one for the other side's. */
export function horn(ours: boolean, wins: boolean): void {
  const notes = wins ? [330, 392, 523, 659, 784] : [392, 523, 659];
  for (const [i, pitch] of (ours ? notes : notes.toReversed()).entries()) {
    tone("square", ours ? pitch : pitch / 2, 0.1 * i, 0.35, 0.07);
  }
}

function tone(type: OscillatorType, frequency: number, delay: number, seconds: number, volume: number): void {
  if (!audio) return;
  const start = audio.currentTime + delay;
  const source = new OscillatorNode(audio, { type, frequency });
  const envelope = new GainNode(audio);
  envelope.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.001, start + seconds);
  source.connect(envelope).connect(audio.destination);
  source.start(start);
  source.stop(start + seconds);
}
