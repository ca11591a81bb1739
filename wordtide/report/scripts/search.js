// From a word to every place where the page has its posts.
// The explorer sets `lead`: a function of the typed text, for a button that goes first.
const SEARCH = { field: document.getElementById("search"), lead: null, close: () => { document.getElementById("found").hidden = true; } };
{
  const MOST = 40;
  const { field } = SEARCH, found = document.getElementById("found");
  // Not measures or branches, whose thousands of points would bury the word.
  const KINDS = { word: "word", pair: "pair", meaning: "meaning", marker: "marking term", reason: "its link to the seed", theme: "", domain: "", slice: "" };
  const LONGEST = 60;
  let entries = null;

  // A burst goes by its days here, since its name is a list of words too.
  function viewEntry({ title, kind, sides }, place) {
    const names = sides.map((side) => {
      const [name, period] = DATA.posts.slices[DATA.posts.sides[side][0]];
      return DATA.timeline?.bursts.some(({ slice }) => slice === selectionAt(side).slice) ? period : name;
    });
    const total = sides.length === 1 && DATA.posts.sides[sides[0]][1].split(" (")[0];
    return { text: title, size: total ? totalOf(place) : 0, where: [KINDS[kind], [...new Set(names)].join(" and "), total].filter(Boolean).join(" · "), opens: { "data-posts": place } };
  }

  // What is drawn or listed and opens no posts by its own name, once for each part of the page.
  function placeEntries(section, opening) {
    const nodes = all("bdi, svg text, tbody tr > :first-child:not(:has(bdi)), [data-word]", section).filter((node) => !node.closest("blockquote, #timeline-figure"));
    const byText = Map.groupBy(nodes, (node) => node.dataset.word ?? node.textContent.trim());
    const where = `shown in “${section.querySelector("h2")?.lastChild.textContent.trim() ?? "Summary"}”`;
    const show = (same) => {
      unfold(same[0]);
      SEARCH.close();
      const node = same.find((it) => it.getClientRects().length) ?? section, target = node.closest("[data-posts]") ?? node;
      goTo(target, node === section ? "start" : "center");
      if (node === section) return;
      target.classList.add("sought");
      target.addEventListener("blur", () => target.classList.remove("sought"), { once: true });
    };
    return [...byText].filter(([text]) => text.length <= LONGEST && /[\p{L}\p{So}]/u.test(text) && !opening.has(searchable(text)))
      .map(([text, same]) => ({ text, where, opens: { onclick: () => show(same) } }));
  }

  function indexed() {
    const views = VIEWS.flatMap((view, place) => (view.kind in KINDS ? [viewEntry(view, place)] : [])).sort((a, b) => b.size - a.size);
    const opening = new Set([...new Set(views.map(({ text }) => text))].flatMap(waysOf));
    return [...views, ...all("#top, main > section[id]").flatMap((section) => placeEntries(section, opening))];
  }

  function search() {
    const typed = field.value.trim(), lead = typed && SEARCH.lead?.(typed);
    found.hidden = !typed;
    if (!typed) return;
    const matches = foundAmong((entries ??= indexed()), typed, ({ text }) => text);
    const rows = matches.slice(0, MOST).map(({ text, where, opens }) => html("li", {}, html("button", opens, html("bdi", {}, text), " ", html("small", {}, where))));
    const note = [
      matches.length > MOST && `The first ${MOST} of ${number(matches.length)}. `,
      !lead && [matches.length ? "For any other word or phrase, run " : "This file holds only the words that it shows, and that is not among them. To look up any word or phrase, run ", html("code", {}, "wordtide explore"), "."],
    ];
    found.replaceChildren(rove(html("ul", {}, lead && html("li", { class: "lead" }, lead), rows), "button"), html("p", { role: "status" }, note));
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
