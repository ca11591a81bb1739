// From a word to every place where the page has its posts.
// The explorer sets `lead`: a function of the typed text, for a button that goes first.
const SEARCH = { field: document.getElementById("search"), lead: null, close: () => { document.getElementById("found").hidden = true; } };
{
  const MOST = 40;
  const { field } = SEARCH, found = document.getElementById("found");
  // Not measures, whose thousands of points would bury the word.
  const KINDS = { word: "word", pair: "pair", meaning: "meaning", marker: "marking term", theme: "", domain: "", slice: "" };
  let index = null;

  function indexed() {
    const known = new Map();
    const cached = (word) => known.get(word) ?? known.set(word, waysOf(word)).get(word);
    return VIEWS.map((view, place) => {
      const words = view.title.split(/[\s,“”]+/), ways = words.flatMap(cached);
      return { view, place, ways: words.length > 1 ? [] : ways, parts: ways.flatMap((way) => way.split(" ")) };
    }).filter(({ view }) => view.kind in KINDS);
  }

  // The word itself, then one of its forms, then what holds it whole, then what holds a word that starts with it.
  function closeness({ ways, parts }, wanted) {
    if (ways.includes(wanted)) return ways[0] === wanted ? 4 : 3;
    if (wanted.split(" ").every((word) => parts.includes(word))) return 2;
    return wanted.split(" ").every((start) => parts.some((part) => part.startsWith(start))) ? 1 : 0;
  }

  function result({ view, place }) {
    const sides = view.sides.map(sideOf);
    const where = [KINDS[view.kind], "in", sides.map((side) => side.name).join(", ")].join(" ");
    return html("li", {}, html("button", { "data-posts": place }, html("bdi", {}, view.title), " ", html("small", {}, where)));
  }

  function search() {
    const wanted = searchable(field.value);
    const lead = field.value.trim() && SEARCH.lead?.(field.value.trim());
    found.hidden = !wanted && !lead;
    if (found.hidden) return;
    index ??= indexed();
    const matches = index.map((entry) => ({ ...entry, rank: closeness(entry, wanted) }))
      .filter((match) => match.rank)
      .sort((a, b) => b.rank - a.rank || (a.view.kind === "pair") - (b.view.kind === "pair"));
    const note = !matches.length && !lead
      ? "The page does not have that word. The command wordtide posts finds any."
      : matches.length > MOST ? `The first ${MOST} of ${number(matches.length)}.` : "";
    found.replaceChildren(rove(html("ul", {}, lead && html("li", { class: "lead" }, lead), matches.slice(0, MOST).map(result)), "button"), html("p", { role: "status" }, note));
  }

  field?.addEventListener("input", search);
  field?.addEventListener("focus", search);
  field?.addEventListener("keydown", (event) => {
    const first = found.querySelector("button");
    if (!first || found.hidden || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") first.click();
    else first.focus();
  });
  document.addEventListener("keydown", (event) => { if (event.key === "Escape" && !panel.open) found.hidden = true; });
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, (event) => { if (!event.target.closest("#search, #found, #posts")) found.hidden = true; });
  }
}
