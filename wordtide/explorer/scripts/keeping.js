// The dialogs that keep a selection or a comparison in study.toml, and that exclude a template.

// First asks what would be saved. `fill` makes of that the dialog's content, and says whether there is anything to save.
function previewDialog({ title, submit, preview, fill, onSubmit }) {
  const body = html("div", { "aria-live": "polite" }, html("p", { class: "quiet" }, "Counting the posts…"));
  const dialog = formDialog({ title, body, submit, onSubmit });
  const button = dialog.querySelector(".save");
  button.hidden = button.disabled = true;
  preview.then((found) => {
    const [content, canBeSaved] = fill(found);
    body.replaceChildren(html("div", {}, content));
    button.hidden = button.disabled = !canBeSaved;
    body.querySelector("input")?.focus();
    body.querySelector("input")?.select();
  }, (error) => body.replaceChildren(html("p", { class: "problem" }, error.message)));
}

// A field for a table's name, above the lines that study.toml gains.
function namedTable(label, key, table, { name, lines, told, is_exact }) {
  const heading = (given) => `[${table}.${/^[\w-]+$/.test(given) ? given : JSON.stringify(given)}]\n`;
  const written = lines && html("pre", {}, heading(name) + lines);
  const oninput = ({ target }) => written && (written.textContent = heading(target.value.trim()) + lines);
  return [
    html("label", { class: "field" }, label, html("input", { name: key, value: name, required: "", maxlength: 60, autocomplete: "off", autocapitalize: "off", spellcheck: "false", oninput })),
    written,
    told && html("p", { class: is_exact ? "exact" : "inexact" }, told),
  ];
}

function keepComparisonButton(a, b) {
  const open = () => previewDialog({
    title: "Keep this comparison",
    submit: "Keep it",
    preview: ask("keeping_comparison", { a, b }),
    fill: ({ name, sides, shared }) => [[
      html("p", {}, "Each refresh then tests which words and word pairs differ between the two sides, and the report shows them. A side that is no slice yet is saved as one."),
      shared && html("p", { class: "inexact" }, `${counted(shared, "post")} ${shared === 1 ? "is" : "are"} on both sides. The report tests the sides whole, so its words can differ from those shown here. To part the sides, add NOT to a query.`),
      namedTable("Name of the comparison", "name", "comparisons", { name }),
      sides.map((side, place) => (side.lines === undefined
        ? html("p", {}, `The ${place ? "second" : "first"} side is the slice `, html("b", {}, html("bdi", {}, side.name)), ".")
        : namedTable(`Name of the ${place ? "second" : "first"} side`, `slice_${"ab"[place]}`, "slices", side))),
    ], true],
    onSubmit: (form) => save("keep_comparison", { a, b, ...Object.fromEntries(new FormData(form)) }),
  });
  return CAN_SAVE ? html("button", { class: "action", onclick: open }, "Keep this comparison") : null;
}

{
  const GUIDES = {
    measure: "A measure says yes or no of every post of the study. The report then gives its share over time and by group, with intervals and tests.",
    slice: "A slice is a named set of posts. It gets its own word counts and pairs, and can be one side of a comparison.",
  };

  const keepButton = (noun, selection) => html("button", {
    class: "action",
    onclick: () => previewDialog({
      title: `Keep as a ${noun}`,
      submit: "Keep it",
      preview: ask("keeping", { noun, selection }),
      fill: (found) => [[html("p", {}, GUIDES[noun]), namedTable("Name", "name", `${noun}s`, found)], true],
      onSubmit: (form) => save("keep", { noun, selection, name: form.elements.name.value }),
    }),
  }, `Keep as a ${noun}`);

  const has = (selection, ...keys) => keys.some((key) => String(selection[key] ?? "").trim());
  if (CAN_SAVE) SELECTION_ACTIONS.push(
    (selection, total) => (total && has(selection, "query", "word", "marker", "theme", "domain") ? keepButton("measure", selection) : null),
    (selection, total) => (total && has(selection, "query", "word", "marker", "measure", "where", "from", "to") && !has(selection, "theme", "domain", "branch", "pair") ? keepButton("slice", selection) : null),
  );

  // A phrase can stand outside its template too, so each can be left out.
  function excludeDialog(offered) {
    let phrases = offered;
    const [count, drawn] = [html("p", { class: "inexact", role: "status" }), html("div")];
    const tell = ({ going, posts, examples }) => {
      count.replaceChildren(html("b", {}, `${counted(going, "post")} would go`), `, of the ${number(posts)} that the study counts.`);
      const quoted = (pieces) => html("blockquote", { dir: "auto" }, pieces.map(([piece, isMarked]) => (isMarked ? html("mark", {}, piece) : piece)));
      drawn.replaceChildren(html("div", {}, going && html("p", { class: "note" }, "Some of them, at random:"), examples.map(quoted)));
    };
    const recount = () => {
      const asked = phrases = offered.filter((_, place) => ticks[place].checked);
      count.textContent = asked.length ? "Counting the posts…" : "Tick a phrase.";
      drawn.replaceChildren();
      if (asked.length) ask("excluding", { phrases }).then((found) => asked === phrases && tell(found), (error) => { count.textContent = error.message; });
    };
    const ticks = offered.map(() => html("input", { type: "checkbox", checked: "", onchange: recount }));
    previewDialog({
      title: "Exclude this template",
      submit: "Exclude them",
      preview: ask("excluding", { phrases }),
      fill: (found) => {
        if (!found.going) return [html("p", {}, "No post that the study counts holds these words: they are excluded already, or outside its query."), false];
        tell(found);
        return [[
          html("p", {}, "The posts with any of these phrases are left out of every count, burst and theme. Your files are not changed, and taking the phrases out of study.toml brings the posts back."),
          html("div", { class: "controls phrases" }, offered.map((phrase, place) => html("label", {}, ticks[place], html("bdi", {}, phrase)))),
          count, drawn,
        ], true];
      },
      onSubmit: () => (phrases.length ? save("exclude", { phrases }) : Promise.reject(new Error("Tick at least one phrase."))),
    });
  }

  for (const place of CAN_SAVE ? all("[data-exclude]") : []) {
    place.append(html("button", { class: "action", onclick: () => excludeDialog(JSON.parse(place.dataset.exclude)) }, "Exclude its posts"));
  }
}
