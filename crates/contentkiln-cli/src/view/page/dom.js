// Builds elements. Strings only ever become text, so nothing from a file can become markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties A string is a class name.
 * @param {Child[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  return fill(element, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
  return parent;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} outline A path in a square of 24.
 * @param {string} [colour]
 */
export function icon(outline, colour = "") {
  const space = "http://www.w3.org/2000/svg";
  const [svg, path] = [document.createElementNS(space, "svg"), document.createElementNS(space, "path")];
  path.setAttribute("d", outline);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.classList.add("icon");
  svg.style.color = colour;
  return fill(svg, path);
}

/**
 * A new canvas, by its context.
 * @param {number} width
 * @param {number} height
 */
export function surface(width, height) {
  const canvas = make("canvas", { width: Math.max(width, 1), height: Math.max(height, 1) });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * Returns a function that asks for `draw` in the next frame. A change of the canvas's size does so too.
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} draw
 * @param {AbortSignal} signal
 */
export function painter(canvas, draw, signal) {
  let frame = 0;
  const paint = () => {
    if (signal.aborted || !canvas.clientWidth || !canvas.clientHeight) return;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    draw();
  };
  const observer = new ResizeObserver(paint);
  observer.observe(canvas);
  signal.addEventListener("abort", () => observer.disconnect());
  return () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(paint);
  };
}

/** @type {Record<string, number[]>} How each key drags. */
const DRAGS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": Math.SQRT2, "=": Math.SQRT2, "-": Math.SQRT1_2 };
const PIXELS_A_KEY = 32;

/**
 * Reports dragging, the wheel as a factor to zoom by, and a double click. Keys do the same.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent | KeyboardEvent, x: number, y: number) => void} onDrag
 * @param {(event: WheelEvent | KeyboardEvent, factor: number) => void} onZoom
 * @param {() => void} onFit
 */
export function steer(element, onDrag, onZoom, onFit) {
  Object.assign(element, { tabIndex: 0, ariaLabel: "Picture. Arrows move it, + and - zoom, 0 fits", ondblclick: onFit });
  element.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in DRAGS) onDrag(event, DRAGS[key][0] * PIXELS_A_KEY, DRAGS[key][1] * PIXELS_A_KEY);
    else if (key in ZOOMS) onZoom(event, ZOOMS[key]);
    else if (key === "0") onFit();
    else return;
    event.preventDefault();
  });
  let [x, y] = [0, 0];
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    [x, y] = [event.clientX, event.clientY];
  });
  element.addEventListener("pointermove", (event) => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    onDrag(event, event.clientX - x, event.clientY - y);
    [x, y] = [event.clientX, event.clientY];
  });
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    onZoom(event, 2 ** (-event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 400 : 12)));
  });
}

/**
 * A row of buttons of which one is pressed.
 * @param {string[]} labels
 * @param {string} chosen
 * @param {(label: string) => void} onChoose
 */
export function choices(labels, chosen, onChoose) {
  const buttons = labels.map((label) => make("button", { ariaPressed: String(label === chosen) }, label));
  buttons.forEach((button, index) => {
    button.onclick = () => {
      for (const other of buttons) other.ariaPressed = String(other === button);
      onChoose(labels[index]);
    };
  });
  return make("div", "choices", ...buttons);
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} onChange
 * @param {string} [colour]
 */
export function toggle(label, checked, onChange, colour = "") {
  const box = make("input", { type: "checkbox", checked });
  box.onchange = () => onChange(box.checked);
  box.style.accentColor = colour;
  return make("label", {}, box, label);
}

/** @param {EventTarget | null} target */
export const isTyping = (target) =>
  target instanceof Element && target.matches("textarea, input:is([type=text], [type=search], [type=number])");

/**
 * Replaces an element's contents, and moves the focus to what stands for the control that had it. Says whether the focus
 * was lost.
 * @param {HTMLElement} parent
 * @param {() => void} replace
 */
export function keepingFocus(parent, replace) {
  const old = document.activeElement;
  if (!old || !parent.contains(old)) {
    replace();
    return false;
  }
  const keyOf = (/** @type {Element} */ element) =>
    element.ariaLabel || element.getAttribute("name") || element.getAttribute("href") || element.className;
  const alike = () => [...parent.getElementsByTagName(old.tagName)].filter((element) => keyOf(element) === keyOf(old));
  const position = alike().indexOf(old);
  replace();
  const twin = /** @type {HTMLInputElement | undefined} */ (alike()[position]);
  twin?.focus({ preventScroll: true });
  const { selectionStart, selectionEnd } = /** @type {HTMLInputElement} */ (old);
  if (typeof selectionStart === "number") twin?.setSelectionRange(selectionStart, selectionEnd);
  return !twin;
}
