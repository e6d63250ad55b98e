// The time of animations that go from step to step.

import { toggle } from "../dom.js";

/** Steps that are shorter than this would only keep the browser busy. */
const SHORTEST_WAIT_MS = 15;

/**
 * The step that is shown at `time` if `steps` are played again and again, and for how much longer.
 * @template {{milliseconds: number}} Step
 * @param {Step[]} steps
 * @param {number} time
 * @returns {{step: Step | undefined, left: number}}
 */
export function stepAt(steps, time) {
  let passed = time % steps.reduce((total, { milliseconds }) => total + milliseconds, 0);
  for (const step of steps) {
    if (passed < step.milliseconds) return { step, left: step.milliseconds - passed };
    passed -= step.milliseconds;
  }
  return { step: steps[0], left: Infinity };
}

/**
 * A time that runs while its check box is ticked. Nothing is drawn between one step and the next.
 * @param {{isPlaying: boolean}} settings
 * @param {() => void} redraw
 * @param {AbortSignal} signal
 */
export function clock(settings, redraw, signal) {
  let [time, since, timer] = [0, performance.now(), 0];
  const now = () => time + (settings.isPlaying ? performance.now() - since : 0);
  const control = toggle("Play", settings.isPlaying, (isPlaying) => {
    [time, since, settings.isPlaying] = [now(), performance.now(), isPlaying];
    redraw();
  });
  /** @param {number} milliseconds */
  const redrawIn = (milliseconds) => {
    clearTimeout(timer);
    if (settings.isPlaying && milliseconds < Infinity)
      timer = setTimeout(redraw, Math.max(milliseconds, SHORTEST_WAIT_MS));
  };
  signal.addEventListener("abort", () => clearTimeout(timer));
  return { now, redrawIn, control };
}
