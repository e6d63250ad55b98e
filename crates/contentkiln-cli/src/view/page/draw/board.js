// A flat picture that can be dragged and zoomed.

import { make, painter, steer, surface } from "../dom.js";

const MARGIN = 24;
const [MIN_ZOOM, MAX_ZOOM] = [1 / 256, 128];

/**
 * @typedef {{zoom: number, x: number, y: number}} Place The zoom, and the point that is in the middle.
 *
 * @typedef {object} Subject
 * @property {() => number[]} size
 * @property {(context: CanvasRenderingContext2D, zoom: number) => void} draw
 * @property {(x: number, y: number) => string | Promise<string>} [describe] What to say of the point under the pointer.
 * @property {number} [mostFittedZoom]
 */

/**
 * @param {Subject} subject
 * @param {{place: Place | null}} settings With no place, the subject is fitted.
 * @param {AbortSignal} signal
 */
export function board(subject, settings, signal) {
  const context = surface(1, 1);
  const { canvas } = context;
  const [zoomLabel, readout] = [make("output"), make("output", "readout")];

  /** @returns {Place} */
  const place = () => {
    const [width, height] = subject.size();
    const room = Math.min((canvas.clientWidth - 2 * MARGIN) / width, (canvas.clientHeight - 2 * MARGIN) / height);
    const zoom = Math.min(room >= 1 ? Math.floor(room) : room, subject.mostFittedZoom ?? 32);
    return settings.place ?? { zoom: Math.max(zoom, MIN_ZOOM), x: width / 2, y: height / 2 };
  };
  /** Keys point at the middle. */
  const pointAt = (/** @type {Event | null} */ event) => {
    const { zoom, x, y } = place();
    if (!(event instanceof MouseEvent)) return [x, y];
    return [x + (event.offsetX - canvas.clientWidth / 2) / zoom, y + (event.offsetY - canvas.clientHeight / 2) / zoom];
  };
  /** @type {number[] | null} */
  let pointed = null;
  let isDescribing = false;
  /** A subject may have to ask the server, so points that pass meanwhile are skipped. */
  const point = async (/** @type {number[] | null} */ next) => {
    pointed = next;
    if (isDescribing) return;
    isDescribing = true;
    const text = next && (await subject.describe?.(next[0], next[1]));
    [readout.value, isDescribing] = [text ?? "", false];
    if (pointed !== next) point(pointed);
  };
  const draw = () => {
    const { zoom, x, y } = place();
    const scale = zoom * devicePixelRatio;
    context.setTransform(
      scale,
      0,
      0,
      scale,
      Math.round(canvas.width / 2 - x * scale),
      Math.round(canvas.height / 2 - y * scale),
    );
    context.imageSmoothingEnabled = zoom < 1;
    subject.draw(context, zoom);
    zoomLabel.value = `${Math.round(zoom * 100)}%`.padEnd(5);
  };
  const redraw = painter(canvas, draw, signal);
  const move = (/** @type {Place | null} */ next) => {
    settings.place = next;
    redraw();
  };

  steer(
    canvas,
    (event, right, down) => {
      const { zoom, x, y } = place();
      const isFine = event instanceof KeyboardEvent && event.shiftKey;
      const [across, along] = [right, down].map((pixels) => (isFine ? Math.sign(pixels) : pixels / zoom));
      move({ zoom, x: x - across, y: y - along });
    },
    (event, factor) => {
      const [old, [x, y]] = [place(), pointAt(event)];
      const zoom = Math.min(Math.max(old.zoom * factor, MIN_ZOOM), MAX_ZOOM);
      move({ zoom, x: x + ((old.x - x) * old.zoom) / zoom, y: y + ((old.y - y) * old.zoom) / zoom });
    },
    () => move(null),
  );
  canvas.onpointermove = canvas.onkeyup = (/** @type {Event} */ event) => point(pointAt(event));
  canvas.onpointerleave = canvas.onblur = () => point(null);
  const buttons = make(
    "div",
    "choices",
    make("button", { onclick: () => move(null) }, "Fit"),
    make("button", { onclick: () => move({ ...place(), zoom: 1 }) }, "1:1"),
  );
  return { canvas, elements: [canvas, make("i", "sight"), readout], redraw, tools: [buttons, zoomLabel] };
}
