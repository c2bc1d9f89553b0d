let audio: AudioContext | undefined;

// A browser lets a page make sound only once it has been touched.
for (const gesture of ["keydown", "pointerup"]) {
  addEventListener(gesture, () => {
    audio ??= new AudioContext();
  });
}

/** Plays the ball being hit at some metres a second. */
export function thump(speed: number): void {
  if (!audio || document.hidden) return;
  const now = audio.currentTime;
  const tone = new OscillatorNode(audio, { frequency: 90 + 5 * speed });
  const volume = new GainNode(audio, { gain: Math.min(speed / 30, 0.6) });
  tone.frequency.exponentialRampToValueAtTime(45, now + 0.15);
  volume.gain.setTargetAtTime(0, now, 0.05);
  tone.connect(volume).connect(audio.destination);
  tone.start(now);
  tone.stop(now + 0.3);
}
