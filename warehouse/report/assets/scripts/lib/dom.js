// Building elements. Strings become text nodes, never markup, whatever a test is called.

import { isPresent } from "./lists.js";

/**
 * `selector` is a tag and its classes, such as "p.remark". Attributes may precede the children.
 * @param {string} selector
 * @param {(Attributes | Content)[]} rest
 */
export function element(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = /** @type {Attributes} */ (
    rest[0] && rest[0].constructor === Object ? rest.shift() : {}
  );
  const node = document.createElement(tag);
  setAttributes(node, { class: classes.join(" ") || null, ...attributes });
  append(node, /** @type {Content} */ (rest));
  return node;
}

/** @param {string} tag @param {Attributes} attributes @param {Content[]} children */
export function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(node, attributes);
  append(node, children);
  return node;
}

/** @param {Element} node @param {Attributes} attributes */
export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(node, name, value);
    else if (isPresent(value)) node.setAttribute(name, String(value));
    else node.removeAttribute(name);
  }
}

/** @param {Element} node @param {Content} content */
export function append(node, content) {
  if (Array.isArray(content)) for (const child of content) append(node, child);
  else if (isPresent(content)) node.append(content);
}

/** @param {Element} node @param {Content[]} children */
export function replaceContent(node, ...children) {
  node.replaceChildren();
  append(node, children);
}

/** An element of index.html. @param {string} selector */
export function fixture(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @param {ParentNode} container @returns {HTMLElement[]} */
export function focusables(container) {
  const selector = "a[href], button, input, select, summary, [tabindex]";
  return [.../** @type {NodeListOf<HTMLElement>} */ (container.querySelectorAll(selector))];
}

/** @param {Content[]} items @returns {Content[]} */
export function separated(items, separator = " · ") {
  return items.filter(Boolean).map((item, index) => (index ? [separator, item] : item));
}
