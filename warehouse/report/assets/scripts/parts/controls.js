// Controls that show more or less of a page. Each keeps its state for Back and reload.

import { append, element, focusables, replaceContent } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { inHistory } from "../state/visit.js";
import { failure } from "./text.js";

/**
 * A folded block whose content is built when it is first opened.
 * @param {string} name unique on the page @param {string} summary @param {() => Content} build
 */
export function folded(name, summary, build) {
  const isOpen = inHistory(`open ${name}`);
  const details = element("details", { open: isOpen.get() }, element("summary", summary));
  let isBuilt = false;
  function update() {
    isOpen.set(details.hasAttribute("open"));
    if (isBuilt || !isOpen.get()) return;
    isBuilt = true;
    append(details, build());
  }
  details.addEventListener("toggle", update);
  update();
  return details;
}

/**
 * Put the first items into `container`, and return a button that adds more.
 * @template T
 * @param {string} name unique on the page @param {HTMLElement} container @param {T[]} items
 * @param {number} pageSize @param {(item: T) => HTMLElement} build
 */
export function paged(name, container, items, pageSize, build) {
  /** @type {Memory<number>} */
  const wanted = inHistory(`shown ${name}`);
  const button = element("button.more", { onclick: showMore });
  let shown = 0;
  function show() {
    const added = items.slice(shown, wanted.get() ?? pageSize).map(build);
    append(container, added);
    shown += added.length;
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${formatCount(items.length - shown)} left)`;
    return added;
  }
  function showMore() {
    wanted.set(shown + pageSize);
    const [first] = show();
    (focusables(first)[0] ?? Object.assign(first, { tabIndex: -1 })).focus({ preventScroll: true });
  }
  show();
  return button;
}

/**
 * A row of links, of which one is the current page; nothing when there is no other.
 * @template T
 * @param {string} label @param {T[]} items @param {(item: T) => boolean} isCurrent
 * @param {(item: T) => string} textOf @param {(item: T) => string} addressOf
 */
export function choices(label, items, isCurrent, textOf, addressOf) {
  const links = items.map((item) =>
    element(
      "a",
      { href: addressOf(item), "aria-current": isCurrent(item) && "page" },
      textOf(item),
    ),
  );
  return (
    items.length > 1 &&
    element("nav.choices", { "aria-label": label }, element("span", label), links)
  );
}

/**
 * Fill `node` by an asynchronous `draw`, once it is on the page. The style sheet must give the node
 * its size, or a restored scroll position would shift.
 * @param {HTMLElement} node @param {(node: HTMLElement) => Promise<unknown>} draw
 */
export function drawnLater(node, draw) {
  node.ariaBusy = "true";
  setTimeout(async () => {
    try {
      await draw(node);
    } catch (error) {
      replaceContent(node, failure(error));
    }
    node.ariaBusy = null;
  });
  return node;
}
