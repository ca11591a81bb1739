// The panel that shows the posts behind a number.
const VIEWS = DATA.posts.views.map(([title, kind, sides, related]) => ({ title, kind, sides, related }));
const panel = document.getElementById("posts");
const trail = [];

function sideOf(place) {
  const [slice, total, units, options, sample] = DATA.posts.sides[place];
  const [name, period] = DATA.posts.slices[slice];
  return { name, period, total, units, options, sample };
}

function postItem([place, copies, ...marks]) {
  const [text, source, id, time, author, community] = DATA.posts.posts[place];
  // Marks count characters, and JavaScript's strings count halves of emoji.
  const letters = [...text];
  const pieces = [0, ...marks].map((start, run) => {
    const piece = letters.slice(start, marks[run]).join("");
    return run % 2 ? html("mark", {}, piece) : piece;
  });
  const facts = new Set([time, author, community, source, copies > 1 && `posted ${number(copies)} times`]);
  const about = [...facts].filter(Boolean).map((fact, index) => [index && " · ", html("bdi", {}, fact)]);
  return html("li", {}, html("blockquote", { dir: "auto" }, pieces), html("small", { title: `id ${id}` }, about));
}

function sideColumn(side, title) {
  const drawn = side.sample.length;
  const note = drawn < side.units ? `A random ${number(drawn)} of them, drawn with seed ${DATA.posts.seed}.` : "These are all.";
  return html(
    "section", {},
    html("h4", {}, side.name !== title && html("bdi", {}, side.name), " ", html("span", { class: "quiet" }, side.period)),
    html("p", { class: "total" }, side.total),
    side.units && [
      drawn && html("p", { class: "note" }, note),
      html("ol", {}, side.sample.map(postItem)),
      !DATA.inNotebook && html("pre", {}, html("span", { class: "quiet" }, "# to list them all\n"), `wordtide posts DIR ${side.options}`),
    ],
  );
}

// The other ways in which the posts write a view's word, or each word of its pair.
function formsRows(view) {
  const MOST = 12;
  const words = { word: [view.title], marker: [view.title], pair: view.title.split(/ [+→] /) }[view.kind] ?? [];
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

function showView() {
  const view = VIEWS[trail.at(-1)];
  const related = view.related.map((other) => html("li", {}, opener(other, VIEWS[other].title)));
  const sides = view.sides.map(sideOf), columns = sides.map((side) => sideColumn(side, view.title));
  const jumps = sides.map((side, place) => html("button", { class: "action", onclick: () => columns[place].scrollIntoView() }, html("bdi", {}, side.name)));
  const back = () => { trail.pop(); showView(); };
  const close = html("button", { class: "action", onclick: () => panel.close() }, "Close");
  panel.style.setProperty("--width", `${view.sides.length > 2 ? 1100 : view.sides.length > 1 ? 880 : 580}px`);
  panel.replaceChildren(
    html(
      "header", {},
      trail.length > 1 && html("button", { class: "action", onclick: back }, "Back"),
      html("h3", { id: "posts-title" }, html("bdi", {}, view.title)),
      close,
    ),
    html(
      "div", {},
      DATA.posts.forgetting && html("p", { class: "answer" }, DATA.posts.forgetting),
      formsRows(view),
      related.length && html("div", { class: "related" }, html("b", {}, "Strongest pairs"), rove(html("ul", { class: "chips" }, related))),
      sides.length > 1 && html("div", { class: "controls jumps" }, jumps),
      html("div", { class: "sides" }, columns),
      html("p", { class: "note" }, `Times are in ${DATA.posts.timezone}.`),
    ),
  );
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
  close.focus();
}

function openView(view) {
  if (!panel.open) trail.length = 0;
  trail.push(view);
  showView();
}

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
