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
 * @property {(x: number, y: number) => string} [describe] What to say of the point under the pointer.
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
  const pointAt = (/** @type {MouseEvent} */ { offsetX, offsetY }) => {
    const { zoom, x, y } = place();
    return [x + (offsetX - canvas.clientWidth / 2) / zoom, y + (offsetY - canvas.clientHeight / 2) / zoom];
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
    (_, right, down) => {
      const { zoom, x, y } = place();
      move({ zoom, x: x - right / zoom, y: y - down / zoom });
    },
    (event, factor) => {
      const [old, [x, y]] = [place(), pointAt(event)];
      const zoom = Math.min(Math.max(old.zoom * factor, MIN_ZOOM), MAX_ZOOM);
      move({ zoom, x: x + ((old.x - x) * old.zoom) / zoom, y: y + ((old.y - y) * old.zoom) / zoom });
    },
  );
  canvas.onpointermove = (event) => {
    const [x, y] = pointAt(event);
    readout.value = subject.describe?.(x, y) ?? "";
  };
  canvas.onpointerleave = () => (readout.value = "");
  canvas.ondblclick = () => move(null);
  const buttons = make(
    "div",
    "choices",
    make("button", { onclick: () => move(null) }, "Fit"),
    make("button", { onclick: () => move({ ...place(), zoom: 1 }) }, "1:1"),
  );
  return { canvas, redraw, tools: [buttons, zoomLabel, readout] };
}
