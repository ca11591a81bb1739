// What the other scripts share. Elements are made one by one and never from markup, so a post stays text.
const DATA = JSON.parse(document.getElementById("data").textContent);
const PALETTE = DATA.palette;
const SVG = document.querySelector("svg")?.namespaceURI;
document.documentElement.classList.add("live");

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child));
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const number = (value) => value.toLocaleString("en-US");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const FORMS = new Map(DATA.posts.forms?.map(([word, total, forms]) => [word, { total, forms }]));

// A word or what is typed, without the marks that a writer may leave off, and with spaces in a phrase.
function searchable(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f]|^\s*#/g, "")
    .replaceAll("’", "'").replaceAll("ß", "ss").replaceAll("ı", "i").replace(/[\s_]+/g, " ").trim();
}

// All by which a search finds a word: itself, its forms, and what study.toml replaces with it.
function waysOf(word) {
  const replaced = (DATA.posts.replaced ?? []).filter(([, target]) => target === word);
  const ways = [word, ...[...replaced, ...FORMS.get(word)?.forms ?? []].map(([way]) => way)].map(searchable);
  // A hashtag, or a script without spaces, runs a phrase together.
  return [...new Set([...ways, ...ways.map((way) => way.replaceAll(" ", ""))])];
}

function opener(view, text) {
  return view === null ? html("bdi", {}, text) : html("button", { "data-posts": view }, html("bdi", {}, text));
}

// A list or a figure is one stop for Tab, and the arrow keys move within it.
const ROVED = "[data-posts], input[type=checkbox]:enabled";

function rove(group, selector = ROVED) {
  const items = all(selector, group);
  items.forEach((item, place) => {
    item.tabIndex = place ? -1 : 0;
    if (item instanceof SVGElement) item.setAttribute("role", "button");
  });
  group.addEventListener("keydown", (event) => {
    const place = items.indexOf(event.target);
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, Home: -Infinity, End: Infinity }[event.key];
    if (place < 0 || !step || event.altKey) return;
    event.preventDefault();
    const next = items[clamp(place + step, 0, items.length - 1)];
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  });
  return group;
}

// Redraws when the width changes, which it also does when a fold opens.
function onResize(node, draw) {
  let width = 0;
  new ResizeObserver(() => {
    if (node.clientWidth && node.clientWidth !== width) {
      width = node.clientWidth;
      requestAnimationFrame(draw);
    }
  }).observe(node);
}

all(".chips, .groups, figure > svg").forEach((group) => rove(group));
