// Sounds, songs and videos.

import { ask } from "../api.js";
import { make, surface } from "../dom.js";
import { measured } from "../format.js";

/** @import { Asset } from "../api.js" */
/** @import { View } from "../kinds.js" */

const LARGEST_FOR_THUMBNAIL = 2 << 20;

/** @type {View["show"]} */
export async function show(asset, signal) {
  const file = await load(asset, signal);
  const sound = await decode(file);
  const audio = attach(make("audio"), file, signal);
  const played = make("i");
  const wave = make("div", "wave", waveform(sound, 1400, 520), played);
  wave.onclick = ({ clientX }) => {
    const { left, width } = wave.getBoundingClientRect();
    audio.currentTime = ((clientX - left) / width) * sound.duration;
    audio.play();
  };
  const follow = () => {
    played.style.width = `${Math.min(audio.currentTime / sound.duration, 1) * 100}%`;
    if (!audio.paused) requestAnimationFrame(follow);
  };
  audio.onplay = audio.onseeked = follow;
  return {
    stage: make("div", "player", wave, audio),
    facts: { Length: `${measured(Number(sound.duration.toFixed(3)))} s`, Channels: String(sound.numberOfChannels) },
  };
}

/** @type {View["show"]} */
export async function showVideo(asset, signal) {
  return { stage: attach(make("video"), await load(asset, signal), signal) };
}

/** @type {NonNullable<View["thumbnail"]>} */
export async function thumbnail(asset, signal) {
  if (asset.kind === "song" || asset.size > LARGEST_FOR_THUMBNAIL) return null;
  return waveform(await decode(await load(asset, signal)), 240, 150);
}

/** @type {(asset: Asset, signal: AbortSignal) => Promise<Blob>} */
const load = async ({ name }, signal) => (await ask("media", name, signal)).blob();

/** @param {Blob} file */
const decode = async (file) => new OfflineAudioContext(1, 1, 44100).decodeAudioData(await file.arrayBuffer());

/**
 * @param {HTMLMediaElement} player
 * @param {Blob} file
 * @param {AbortSignal} signal
 */
function attach(player, file, signal) {
  signal.throwIfAborted();
  Object.assign(player, { controls: true, src: URL.createObjectURL(file) });
  signal.addEventListener("abort", () => {
    player.pause();
    URL.revokeObjectURL(player.src);
  });
  return player;
}

/**
 * A lane for each channel, with a bar from the lowest to the highest sample of each moment.
 * @param {AudioBuffer} sound
 * @param {number} width
 * @param {number} height
 */
function waveform(sound, width, height) {
  const [context, pitch, lane] = [surface(width, height), 6, height / sound.numberOfChannels];
  context.fillStyle = "#6fd08c";
  for (let channel = 0; channel < sound.numberOfChannels; channel += 1) {
    const samples = sound.getChannelData(channel);
    for (let x = 0; x < width; x += pitch) {
      let [low, high] = [0, 0];
      for (const sample of samples.subarray((x / width) * samples.length, ((x + pitch) / width) * samples.length)) {
        if (sample < low) low = sample;
        if (sample > high) high = sample;
      }
      context.fillRect(x, lane * (channel + 0.5 - high * 0.46) - 1, pitch - 2, lane * (high - low) * 0.46 + 2);
    }
  }
  return context.canvas;
}
