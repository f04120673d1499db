// Building elements. Strings become text nodes, never markup, whatever a test is called.

/** `selector` is a tag and its classes, such as "p.remark". Attributes may precede the children. */
function element(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  const className = classes.join(" ") || null;
  return fill(document.createElement(tag), { class: className, ...attributes }, rest);
}

function svgElement(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else if (isPresent(value)) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity).filter(isPresent)) node.append(child);
  return node;
}

function replaceContent(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}

function separated(items, separator = " · ") {
  return items.filter(isPresent).map((item, index) => (index ? [separator, item] : item));
}

function remark(...children) {
  return element("p.remark", children);
}

function badge(kind) {
  return element("span.badge", { "data-kind": kind }, verdictText(kind));
}

function section(title, ...children) {
  return element("section", element("h2", title), children);
}

/** A folded block whose content is built when it is first opened. */
function folded(summary, build) {
  const details = element("details", element("summary", summary));
  details.addEventListener("toggle", () => fill(details, {}, [build()]), { once: true });
  return details;
}

/** Fill `node` by an asynchronous `draw`, which starts once the node is on the page. */
function drawnLater(node, draw) {
  node.ariaBusy = "true";
  setTimeout(async () => {
    try {
      await draw(node);
    } catch (error) {
      replaceContent(node, element("p.notice", { role: "alert" }, error.message));
    }
    node.ariaBusy = null;
  });
  return node;
}

/** Put the first items into `container`, and return a button that adds more. */
function paged(container, items, pageSize, build) {
  let shown = 0;
  const button = element("button.more", { onclick: showMore });
  function showMore() {
    fill(container, {}, items.slice(shown, shown + pageSize).map(build));
    shown += pageSize;
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${formatCount(items.length - shown)} left)`;
  }
  showMore();
  return button;
}

/** A row of links, of which one is the current page; nothing when there is no other. */
function choices(label, items, current, textOf, addressOf) {
  const link = (item) =>
    element(
      "a",
      { href: addressOf(item), "aria-current": item === current && "page" },
      textOf(item),
    );
  return items.length > 1 && element("nav.choices", element("span", label), items.map(link));
}
