// Building elements. Strings only ever become text nodes.

/** @typedef {Record<string, string | number | (() => void)>} Attributes Functions are listeners. */
/** @typedef {Node | string} Child */

/** @type {<E extends Element>(element: E, attributes: Attributes, children: Child[]) => E} */
const filled = (element, attributes, children) => {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, String(value));
  }
  for (const child of children) element.append(child);
  return element;
};

/** @type {(name: string, attributes?: Attributes, children?: Child[]) => HTMLElement} */
export const html = (name, attributes = {}, children = []) =>
  filled(document.createElement(name), attributes, children);

/** @type {(name: string, attributes?: Attributes, children?: Child[]) => SVGElement} */
export const svg = (name, attributes = {}, children = []) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

/** @type {(href: string, text: string) => HTMLElement} */
export const link = (href, text) => html("a", { href }, [html("bdi", {}, [text])]);

/** Replaces children, and gives the focus back to the one with the same `data-focus`.
 * @type {(parent: HTMLElement, children: Child[]) => void} */
export const redraw = (parent, children) => {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  parent.replaceChildren(...children);
  if (!focused || focused === parent) return;
  const twin = parent.querySelector(`[data-focus="${focused.getAttribute("data-focus")}"]`);
  parent.tabIndex = -1;
  (twin instanceof HTMLElement ? twin : parent).focus({ preventScroll: true });
};
