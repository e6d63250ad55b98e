// The choice of a mesh's clip, and the clock that plays it.

import { viewSettings } from "../address.js";
import { make, toggle } from "../dom.js";

/** @import { Clip } from "../draw/pose.js" */

const REST = "Rest pose";

/**
 * @param {Clip[]} clips
 * @param {() => void} onChoose
 * @param {() => void} redraw
 */
export function playback(clips, onChoose, redraw) {
  const state = viewSettings({ clip: "", isAtRest: false, time: 0, isPlaying: true });
  /** @returns {Clip | undefined} */
  const clip = () => (state.isAtRest ? undefined : (clips.find(({ name }) => name === state.clip) ?? clips[0]));
  let lastFrame = performance.now();

  const options = clips.map((own) => make("option", { selected: own === clip() }, own.name));
  const menu = make("select", { ariaLabel: "Clip" }, ...options, make("option", { selected: !clip() }, REST));
  menu.onchange = () => {
    Object.assign(state, { clip: clips[menu.selectedIndex]?.name ?? "", isAtRest: !clips[menu.selectedIndex], time: 0 });
    lastFrame = performance.now();
    onChoose();
  };
  const play = toggle("Play", state.isPlaying, (isPlaying) => {
    [state.isPlaying, lastFrame] = [isPlaying, performance.now()];
    redraw();
  });
  const slider = make("input", { type: "range", ariaLabel: "Time", min: "0", max: "1", step: "any" });
  slider.oninput = () => {
    state.time = slider.valueAsNumber * (clip()?.duration ?? 0);
    if (state.isPlaying) play.click();
    redraw();
  };

  return {
    tools: clips.length > 0 ? [menu, play, slider] : [],
    clip,
    /** The time to draw. While the clip plays, this also asks for the next frame. */
    tick() {
      const [now, duration] = [performance.now(), clip()?.duration ?? 0];
      if (state.isPlaying && duration > 0) {
        state.time = (state.time + (now - lastFrame) / 1000) % duration;
        redraw();
      }
      lastFrame = now;
      slider.value = String(state.time / duration || 0);
      return state.time;
    },
  };
}
