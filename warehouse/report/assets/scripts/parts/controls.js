// Controls that show more or less of a page. Each keeps its state for Back and reload.

import { chosenProject, loadList } from "#data.js";
import { element, fill, fixture, nodes } from "#lib/dom.js";
import { counted, formatCount } from "#lib/format.js";
import { address, amendAddress, visit } from "#lib/visit.js";
import { failure, link, pullLink } from "#parts/text.js";

const PULLS_SHOWN = 3;

/**
 * A folded block whose content is built when it is first opened.
 * @param {string} name unique on the page @param {string} summary @param {() => Content} build
 */
export function folded(name, summary, build) {
  const [{ state }, key] = [visit, `open ${name}`];
  const details = element("details", { open: state[key], ontoggle }, element("summary", summary));
  function ontoggle() {
    state[key] = details.hasAttribute("open");
    if (state[key] && details.childElementCount === 1) details.append(...nodes(build()));
  }
  ontoggle();
  return details;
}

/**
 * Put the first items into `container`, and return a button that adds more.
 * @template T @param {string} name unique on the page @param {HTMLElement} container
 * @param {T[]} items @param {number} pageSize @param {(item: T) => HTMLElement} build
 */
export function paged(name, container, items, pageSize, build) {
  const [{ state }, key] = [visit, `shown ${name}`];
  const button = element("button.more", { onclick: showMore });
  function show() {
    const added = items.slice(container.childElementCount, state[key] ?? pageSize).map(build);
    container.append(...added);
    const left = items.length - container.childElementCount;
    Object.assign(button, { hidden: !left, textContent: `Show more (${formatCount(left)} left)` });
    return added;
  }
  function showMore() {
    state[key] = container.childElementCount + pageSize;
    const [first] = show();
    const next = first.querySelector("a") ?? Object.assign(first, { tabIndex: -1 });
    next.focus({ preventScroll: true });
  }
  fill(container);
  show();
  return button;
}

/**
 * A row of links, of which one is the current page; nothing when there is no other.
 * @param {string} label @param {[text: string, href: string, isCurrent?: boolean][]} options
 */
export function choices(label, options) {
  const links = options.map(([text, href, isCurrent]) =>
    element("a", { href, "aria-current": isCurrent && "page" }, text),
  );
  return links.length > 1 && element("nav.choices", { "aria-label": label }, label, links);
}

/**
 * Fill `node` by an asynchronous `draw`, once it is on the page. The style sheet must give the node
 * its size, or a restored scroll position would shift.
 * @param {HTMLElement} node @param {() => Promise<unknown>} draw
 */
export function drawnLater(node, draw) {
  node.ariaBusy = "true";
  async function start() {
    await draw().catch((error) => node.after(failure(error)));
    node.ariaBusy = null;
  }
  // The rest of the page may still be loading.
  if (!fixture("main").ariaBusy) setTimeout(start);
  else addEventListener("pageready", start, { once: true, signal: visit.ended.signal });
  return node;
}

/** Whether every word that was typed into the search box occurs in a text. @param {string} text */
export function matches(text) {
  const words = (visit.query.q ?? "").toLowerCase().split(/\s+/);
  return words.every((word) => text.toLowerCase().includes(word));
}

/**
 * A search box beside other `controls`. On any list it also finds pull requests.
 * @param {() => number} show is called now and after each letter, and returns how many it found
 * @param {Content[]} controls
 */
export async function search(show, ...controls) {
  const pulls = visit.page === "pulls" ? [] : await loadList("pulls");
  const found = element("div.found");
  function update() {
    const [q, hasRows] = [visit.query.q?.trim(), show() > 0];
    const matching = pulls.filter(({ pr, title }) => q && matches(`PR #${pr} ${title ?? ""}`));
    const exact = matching.filter(({ pr }) => q?.replace(/^pr|[#\s]/gi, "") === `${pr}`);
    // A search that finds tests was most likely for tests.
    const shown = exact.length || hasRows ? exact : matching.slice(0, PULLS_SHOWN);
    const href = address("pulls", { project: chosenProject(), q });
    const all = link(href, counted(matching.length, "pull request"));
    fill(
      found,
      shown.map((one) => element("p", "Pull request ", pullLink(one.project, one.pr, one.title))),
      matching.length > shown.length && element("p.faint", "It finds ", all, "."),
    );
  }
  const label = { placeholder: "Search", "aria-label": "Search" };
  const box = element("input", { type: "search", value: visit.query.q, ...label });
  box.oninput = () => {
    amendAddress({ q: Reflect.get(box, "value") });
    update();
  };
  update();
  return [element("div.controls", box, controls), found];
}
