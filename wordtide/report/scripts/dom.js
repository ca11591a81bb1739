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

// A word or what is typed, without the marks and signs that a writer may put in or leave off: "U.S." is "us", and
// "#Ebola-free" is "ebola free". What has nothing but signs keeps them.
function searchable(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\ufe0f\p{Cf}]/gu, "")
    .replace(/[’‘ʼ`]/g, "'").replaceAll("ß", "ss").replaceAll("ı", "i").replaceAll("ς", "σ");
  return plain.replace(/(?<=[\p{L}.])'s(?!\p{L})|[.']/gu, "").replace(/[\s\p{P}\p{Sm}\p{Sc}]+/gu, " ").trim() || plain.trim();
}

// All by which a search finds a word: itself, its forms, and what study.toml replaces with it.
function waysOf(word) {
  const replaced = (DATA.posts.replaced ?? []).filter(([, target]) => target === word);
  const ways = [word, ...[...replaced, ...FORMS.get(word)?.forms ?? []].map(([way]) => way)].map(searchable);
  // A hashtag, or a script without spaces, runs a phrase together.
  return [...new Set([...ways, ...ways.map((way) => way.replaceAll(" ", ""))])];
}

// The items whose text is what was typed, the closest first: the text to the letter, the word, one of its forms,
// what holds the typed words whole, what holds words that start with them, and last what holds them anywhere.
const foundAmong = (() => {
  const known = new Map();
  function entryOf(text) {
    if (!known.has(text)) {
      const words = text.split(/[\s,:“”]+/).filter(Boolean), ways = waysOf(text);
      known.set(text, { ways, parts: (words.length > 1 ? words.flatMap((word) => entryOf(word).ways) : ways).flatMap((way) => way.split(" ")) });
    }
    return known.get(text);
  }

  return (items, typed, textOf) => {
    const wanted = searchable(typed), joined = wanted.replaceAll(" ", ""), exact = typed.trim().toLowerCase();
    const words = typed.split(/[\s,]+/).filter((word) => /[^\p{P}\p{Sm}]/u.test(word)).map((word) => searchable(word).replaceAll(" ", ""));
    // The dots of "U.S." say that the word is complete, and two letters are within too many words to be of use.
    const isWhole = /[.&] ?\p{L}/u.test(typed) && joined.length < 4, isTelling = joined.length > 2 || /[^\0-\u2e7f]/.test(joined);
    function rankOf(text) {
      const { ways, parts } = entryOf(text);
      return [
        text.toLowerCase() === exact, ways[0].replaceAll(" ", "") === joined, ways.includes(joined),
        words.every((word) => parts.includes(word)), !isWhole && words.every((start) => parts.some((part) => part.startsWith(start))),
        !isWhole && isTelling && ways.some((way) => way.includes(wanted)),
      ].indexOf(true);
    }
    if (!words.length) words.push(joined);
    const ranked = wanted ? items.map((item) => ({ item, rank: rankOf(textOf(item)), length: textOf(item).length })) : [];
    return ranked.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank || a.length - b.length).map(({ item }) => item);
  };
})();

function unfold(node) {
  for (let fold = node?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

// Takes the eye and the keyboard to a place of the page.
function goTo(node, block = "start") {
  unfold(node);
  node.scrollIntoView({ block });
  const focused = node.matches("section, header, article") ? node.querySelector("h1, h2, h3, h4") ?? node : node;
  if (focused.tabIndex < 0) focused.setAttribute("tabindex", -1);
  focused.focus({ preventScroll: true });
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
