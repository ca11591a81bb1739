// A selection's limits as chips, and the dialogs that add or change one.
{
  const MOST_BUTTONS = 4;

  // A limit is tried before the dialog closes, so that a refusal is told beside what was typed.
  function dialog(title, body, selectionOf, apply) {
    const onSubmit = async (form) => {
      const selection = BENCH.tidy(selectionOf(new FormData(form)));
      await BENCH.asked("trend", { selection: BENCH.tidy({ ...selection, query: "" }) });
      if (!opened.open) return;
      // Closing gives the focus back to the button, from which the new chip then takes it.
      opened.close();
      apply(selection);
    };
    const opened = formDialog({ title, body, submit: "Apply", onSubmit });
  }

  function askDays({ selection, overview, apply }) {
    const field = (label, name, value) => html("label", { class: "field" }, label, html("input", { type: "date", name, value: value ?? "" }));
    const body = [
      html("div", { class: "day-fields" }, field("First day", "from", selection.from ?? overview.first_day), field("Last day", "to", selection.to ?? overview.last_day)),
      html("p", { class: "note" }, `Both days are included. The study has ${BENCH.period(overview.first_day, overview.last_day)}, in ${overview.timezone}.`),
    ];
    dialog("Only these days", body, (form) => {
      const [from, to] = [form.get("from"), form.get("to")];
      if (from && to && from > to) throw new Error(`The first day, ${BENCH.day(from)}, is after the last, ${BENCH.day(to)}.`);
      return { ...selection, from, to };
    }, apply);
  }

  function ticks(type, rows) {
    const items = rows.map(({ value, text, posts, isTicked }) => html(
      "li", {}, html("label", {}, html("input", { type, name: "value", value, checked: isTicked && "" }), html("bdi", {}, text), posts !== undefined && html("small", {}, number(posts))),
    ));
    const filter = (event) => items.forEach((item, place) => { item.hidden = !searchable(rows[place].text).includes(searchable(event.target.value)); });
    return [rows.length > 10 && html("label", { class: "field" }, "Find in this list", html("input", { type: "search", oninput: filter })), html("ul", { class: "value-list" }, items)];
  }

  function askValues({ selection, overview, apply }, name) {
    const { values = [], distinct = 0 } = overview.variables.find((variable) => variable.name === name) ?? {};
    const chosen = BENCH.valuesOf(selection).get(name) ?? [], known = new Map(values.map(({ value, posts }) => [value ?? "", posts]));
    const rows = [...new Set([...chosen.filter((value) => !known.has(value)), ...known.keys()])]
      .map((value) => ({ value, text: value || "(no value)", posts: known.get(value), isTicked: chosen.includes(value) }));
    const body = [
      html("p", { class: "note" }, "Tick one or more. The numbers are posts in the whole study."),
      ticks("checkbox", rows),
      distinct > values.length && html("label", { class: "field" }, "Another value", html("input", { name: "typed" }), html("small", {}, `The list has the ${number(values.length)} largest of ${number(distinct)}.`)),
    ];
    dialog(`Only posts of this ${name}`, body, (form) => BENCH.withValues(selection, name, [...form.getAll("value"), ...[form.get("typed")?.trim()].filter(Boolean)]), apply);
  }

  function askSlice({ selection, overview, apply }) {
    const rows = overview.slices.map(({ name, posts }) => ({ value: name, text: BENCH.sliceTitle(name), posts, isTicked: name === (selection.slice ?? "all") }));
    const body = [html("p", { class: "note" }, "A slice is a named set of posts: a burst, or one that study.toml declares. The numbers are its posts."), ticks("radio", rows)];
    // A theme's number means another theme in another slice.
    const loosened = BENCH.limitsOf({ slice: "all", ...selection }).find((limit) => limit.key === "slice").without;
    dialog("Only this burst or slice", body, (form) => (form.get("value") === (selection.slice ?? "all") ? selection : { ...loosened, slice: form.get("value") }), apply);
  }

  function askMeasure({ selection, overview, apply }) {
    const rows = overview.measures.map((name) => ({ value: name, text: name, isTicked: name === selection.measure }));
    const body = [html("p", { class: "note" }, "A measure says yes or no of each post: a kept query, a word list, a domain, a theme or a model."), ticks("radio", rows)];
    dialog("Only posts of this measure", body, (form) => ({ ...selection, measure: form.get("value") }), apply);
  }

  const EDITORS = { days: askDays, slice: askSlice, measure: askMeasure, where: askValues };

  function chip(context, { key, variable, text, without }) {
    const edit = Object.hasOwn(EDITORS, key) && (() => EDITORS[key](context, variable)), name = html("bdi", {}, text);
    return html(
      "li", { class: "limit" },
      edit ? html("button", { onclick: edit, title: "Change this limit", "data-focus": `limit ${variable ?? key}` }, name) : html("span", {}, name),
      html("button", { class: "remove", "aria-label": `Remove the limit ${text}`, onclick: () => context.apply(without) }, "×"),
    );
  }

  // `apply` gets the changed selection.
  BENCH.limits = (selection, overview, apply) => {
    const context = { selection, overview, apply }, limits = BENCH.limitsOf(selection);
    const has = (key) => limits.some((limit) => limit.key === key), isOfKind = limits.some(({ key }) => !["days", "slice", "where", "with-seed"].includes(key));
    const adder = (text, key, onclick) => html("li", {}, html("button", { class: "adder", onclick, "aria-label": `Limit by ${text}`, "data-focus": `limit ${key}` }, "+ ", html("bdi", {}, text)));
    const variables = overview.variables.filter(({ name, values }) => values.length > 1 && !BENCH.valuesOf(selection).has(name));
    const [first, rest] = variables.length > MOST_BUTTONS ? [variables.slice(0, MOST_BUTTONS - 1), variables.slice(MOST_BUTTONS - 1)] : [variables, []];
    const other = () => {
      const onclick = (name) => () => { list.close(); askValues(context, name); };
      const list = formDialog({ title: "Limit by", submit: null, body: html("div", { class: "controls" }, rest.map(({ name }) => BENCH.button(html("bdi", {}, name), onclick(name)))) });
    };
    return html(
      "ul", { class: "limits", "aria-label": "Limits" },
      limits.length ? limits.map((limit) => chip(context, limit)) : html("li", { class: "quiet" }, "Limit by"),
      !has("days") && adder("days", "days", () => askDays(context)),
      !has("slice") && overview.slices.length > 1 && adder("burst or slice", "slice", () => askSlice(context)),
      first.map(({ name }) => adder(name, name, () => askValues(context, name))),
      rest.length && adder("another variable", "other", other),
      !isOfKind && overview.measures.length && adder("measure", "measure", () => askMeasure(context)),
    );
  };
}
