// The panel that shows the posts behind a number. A view has a title and sides, and a side is one selection's posts.
const VIEWS = DATA.posts.views.map(([title, kind, sides, related, note, names]) => ({ title, kind, sides, related, note, names }));
const SAMPLE = 10, EXCERPT = 420;
// Functions of a selection. An action gives an element to show with its posts, and a maker gives its side. Both may give null.
const SIDE_ACTIONS = [], SIDE_MAKERS = [];
const panel = document.getElementById("posts");

// A post of the file. Its marks count characters there, and JavaScript's strings count halves of emoji.
function postOf([place, copies, ...marks]) {
  const [text, source, id, time, author, community] = DATA.posts.posts[place];
  const letters = [...text];
  return { text, source, id, time, author, community, copies, marks: marks.map((mark) => letters.slice(0, mark).join("").length) };
}

const selectionAt = (place) => DATA.posts.sides[place][3];

function sideOf(place) {
  const [slice, total, units, selection, sample] = DATA.posts.sides[place];
  const [name, period] = DATA.posts.slices[slice];
  return { name, period, total, units, selection, sample: sample.map(postOf) };
}

// The side of a selection as far as the file knows it, or null.
const knownSide = (() => {
  const keyOf = (selection) => paramsOf({ slice: !selection.series && "all", ...selection }).split("&").sort().join("&") + selection.pair + selection.series;
  let places = null;
  return (selection) => {
    places ??= new Map(DATA.posts.sides?.map((_, place) => [keyOf(selectionAt(place)), place]));
    const place = places.get(keyOf(selection));
    return place === undefined ? SIDE_MAKERS.reduce((side, make) => side ?? make(selection), null) : sideOf(place);
  };
})();

async function askedSide(side) {
  const answer = await ask("posts", { selection: side.selection, limit: SAMPLE });
  const sample = answer.rows.map((row) => {
    const start = clamp((row.marks[0]?.[0] ?? 0) - EXCERPT / 3, 0, Math.max(row.text.length - EXCERPT, 0)), end = start + EXCERPT;
    const opening = start ? "…" : "";
    return {
      ...row, id: row.post_id, time: row.posted_at.slice(0, 16).replace("T", " "),
      text: opening + row.text.slice(start, end).toWellFormed() + (end < row.text.length ? "…" : ""),
      marks: row.marks.filter((mark) => mark[1] <= end).flat().map((mark) => mark - start + opening.length),
    };
  });
  // The server counts posts, where the command would count a word's distinct texts.
  const isOfTexts = ["word", "pair", "meaning", "distinct"].some((name) => side.selection[name]);
  const command = commandOf({ ...side.selection, per: isOfTexts && "post" });
  return { ...side, total: counted(answer.posts, "post"), units: answer.posts, sample, command, note: answer.notes.join(" ") };
}

function postItem({ text, marks = [], source, id, time, author, community, copies }) {
  const pieces = [0, ...marks].map((start, run) => {
    const piece = text.slice(start, marks[run]);
    return run % 2 ? html("mark", {}, piece) : piece;
  });
  const facts = new Set([time, author, community, source, copies > 1 && `posted ${number(copies)} times`]);
  const about = [...facts].filter(Boolean).map((fact, index) => [index && " · ", html("bdi", {}, fact)]);
  return html("li", {}, html("blockquote", { dir: "auto" }, pieces), html("small", { title: `id ${id}` }, about));
}

function sampleNote({ units, sample = [] }) {
  if (sample.length >= units) return units > 1 ? "These are all." : "";
  const drawn = `A random ${number(sample.length)} of them, drawn with the random seed ${DATA.posts.seed}.`;
  if (sample.length >= 3) return drawn;
  return sample.length ? `${drawn} This file has room for no more.` : "This file has no room for a random sample of them.";
}

function sideParts(side, title) {
  const { selection, sample = [] } = side;
  const note = [side.units && sampleNote(side), side.note].filter(Boolean).join(" ");
  const actions = SIDE_ACTIONS.map((action) => action(selection)).filter(Boolean);
  return [
    html("h4", {}, side.name !== title && html("bdi", {}, side.name), " ", html("span", { class: "quiet" }, side.period)),
    side.total && html("p", { class: "total" }, side.total),
    note && html("p", { class: "note", role: "status" }, note),
    side.units !== 0 && [
      actions.length && html("div", { class: "controls" }, actions),
      html("ol", {}, sample.map(postItem)),
      !DATA.inNotebook && html("pre", {}, html("span", { class: "quiet" }, "# to list them all\n"), side.command ?? commandOf(selection)),
    ],
  ];
}

// What the file lacks is asked of the explorer, where there is one.
function sideColumn(side, title) {
  const column = html("section");
  const show = (shown) => { column.replaceChildren(); filled(column, {}, sideParts(shown, title)); };
  if (DATA.live && !side.sample?.length && side.units !== 0) {
    column.ariaBusy = true;
    show({ ...side, units: undefined, note: "Finding the posts…" });
    askedSide(side).catch((error) => ({ ...side, units: 0, note: error.message })).then((found) => { column.ariaBusy = false; show(found); });
  } else {
    show(side.total ? side : { note: "This file does not hold these posts.", ...side });
  }
  return column;
}

// The other ways in which the posts write a view's word, or each word of its pair.
function formsRows(view) {
  const MOST = 12;
  const words = { word: [view.title], marker: [view.title], reason: [view.title], pair: view.title.split(/ [+→] /) }[view.kind] ?? [];
  return words.filter((word) => FORMS.has(word)).map((word) => {
    const { total, forms } = FORMS.get(word);
    const chips = forms.slice(0, MOST).map(([form, uses]) => html("li", {}, html("bdi", {}, form), " ", html("small", {}, number(uses))));
    const rest = total > MOST ? `, and ${counted(total - MOST, "more form")} in word_forms` : "";
    return html(
      "div", { class: "related forms" },
      html("b", {}, words.length > 1 ? [html("bdi", {}, word), " includes"] : "Includes"),
      html("ul", { class: "chips" }, chips, html("li", { class: "remark" }, html("small", {}, `uses in all posts, with copies${rest}`))),
    );
  });
}

function showView(view) {
  const related = view.related.map((other) => html("li", {}, opener(other, VIEWS[other].title)));
  const { sides } = view, columns = sides.map((side) => sideColumn(side, view.title));
  const jumps = sides.map((side, place) => html("button", { class: "action", onclick: () => columns[place].scrollIntoView() }, html("bdi", {}, side.name)));
  const close = html("button", { class: "action", onclick: () => panel.close() }, "Close");
  panel.style.setProperty("--width", `${sides.length > 2 ? 1100 : sides.length > 1 ? 880 : 580}px`);
  panel.replaceChildren(
    html(
      "header", {},
      TRAIL.depth > 1 && html("button", { class: "action", onclick: TRAIL.back }, "Back"),
      html("h3", { id: "posts-title" }, html("bdi", {}, view.title)),
      close,
    ),
    html(
      "div", {},
      DATA.posts.forgetting && html("p", { class: "answer" }, DATA.posts.forgetting),
      view.note?.length && html("p", { class: "answer" }, view.note.map((piece) => (Array.isArray(piece) ? opener(piece[1], piece[0]) : piece))),
      formsRows(view),
      related.length && html("div", { class: "related" }, html("b", {}, "Strongest pairs"), rove(html("ul", { class: "chips" }, related))),
      sides.length > 1 && html("div", { class: "controls jumps" }, jumps),
      html("div", { class: "sides" }, columns),
      sides.some((side) => side.total || DATA.live) && html("p", { class: "note" }, `Times are in ${DATA.posts.timezone}.`),
    ),
  );
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
  close.focus();
}

const named = (side, name) => (name ? { ...side, name, period: side.name } : side);
const viewOf = (place) => ({ ...VIEWS[place], sides: VIEWS[place].sides.map((side, at) => named(sideOf(side), VIEWS[place].names?.[at])) });

// A side may give only its selection.
function madeView(title, given) {
  const sides = given.map((side) => (side.total ? side : { ...knownSide(side.selection), ...side }));
  return { title: title || sides[0].title || sides[0].name || "Posts", sides, related: [] };
}

// The number that a view counts, in its first side.
const totalOf = (place) => DATA.posts.sides[VIEWS[place].sides[0]][2];
const openView = (place) => TRAIL.open(viewOf(place));
const openPosts = (title, sides) => TRAIL.open(madeView(title, sides));

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-posts]");
  if (target) {
    event.preventDefault();
    openView(Number(target.dataset.posts));
  } else if (event.target === panel && event.clientX < panel.getBoundingClientRect().left) {
    panel.close();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("g[data-posts]") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    openView(Number(event.target.dataset.posts));
  }
});
