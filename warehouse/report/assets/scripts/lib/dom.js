// Building elements. Strings become text nodes, never markup, whatever a test is called.

/**
 * `selector` is a tag and its classes, such as "p.remark". Attributes may precede the children.
 * @param {string} selector @param {(Attributes | Content)[]} rest
 */
export function element(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = ["svg", "path"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (rest[0] && rest[0].constructor === Object) setAttributes(node, Object(rest.shift()));
  if (classes.length) node.classList.add(...classes);
  node.append(...nodes(/** @type {Content} */ (rest)));
  return /** @type {HTMLElement} */ (node);
}

/** @param {Element} node @param {Attributes} attributes */
export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(node, name, value);
    else if (isPresent(value)) node.setAttribute(name, String(value));
    else node.removeAttribute(name);
  }
}

/** @param {Element} node @param {Content[]} children */
export function fill(node, ...children) {
  node.replaceChildren(...nodes(children));
}

/** @param {Content} content @returns {(Node | string)[]} */
export function nodes(content) {
  return Array.isArray(content) ? content.flatMap(nodes) : content ? [content] : [];
}

/** An element that is known to be there. @param {string} selector @param {ParentNode} within */
export function fixture(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @param {Content[]} items @returns {Content[]} */
export function separated(items, separator = " · ") {
  return items.filter(Boolean).map((item, index) => (index ? [separator, item] : item));
}

/** @template T @param {T} value @returns {value is Exclude<T, Absent>} */
export function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
