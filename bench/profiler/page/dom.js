// Helpers that find and create elements.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string} Child */

/**
 * @template T
 * @param {T | null | undefined} value
 * @returns {T}
 */
export function requireValue(value) {
  if (value === null || value === undefined)
    throw new Error("the profile page lacks a required element or value; generate it again");
  return value;
}

/** @type {(id: string) => HTMLElement} */
export const getElement = (id) => requireValue(document.getElementById(id));
/** @type {(id: string) => HTMLCanvasElement} */
export const getCanvas = (id) => /** @type {HTMLCanvasElement} */ (getElement(id));

/**
 * Sets `attributes` and appends `children`. Strings become text nodes, so source text is never parsed as markup.
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function populateElement(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}
/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
export const createHtmlElement = (tag, attributes = {}, ...children) =>
  populateElement(document.createElement(tag), attributes, children);
/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const createSvgElement = (tag, attributes = {}, ...children) =>
  populateElement(
    /** @type {SVGElement} */ (document.createElementNS(getElement("graph").namespaceURI, tag)),
    attributes,
    children,
  );

/**
 * @param {HTMLElement | SVGElement} node
 * @param {(event: MouseEvent) => string} getText
 */
export function attachTooltip(node, getText) {
  const tooltip = getElement("tooltip");
  node.onmouseleave = () => (tooltip.hidden = true);
  node.onmousemove = (event) => {
    tooltip.textContent = getText(event);
    tooltip.hidden = !tooltip.textContent;
    tooltip.style.left = `${Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20)}px`;
    tooltip.style.top = `${event.clientY + 14}px`;
  };
}

/** @type {(colour: string) => HTMLElement} */
export const createSwatch = (colour) => createHtmlElement("span", { class: "swatch", style: `background:${colour}` });
