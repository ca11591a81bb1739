// Two selections side by side: their totals, their trends, and the words that tell them apart.
{
  // Past this ratio of their sizes, the smaller trend would lie flat on the axis.
  const MOST_ON_ONE_SCALE = 8, MOST_WORDS = 30;

  // Groups keep their colours, where each side is led by another value of one variable.
  function looksOf({ selection, versus }) {
    const [a, b] = [selection, versus].map(BENCH.valuesOf);
    const variable = [...a.keys()].find((name) => b.has(name) && !b.get(name).includes(a.get(name)[0]));
    const own = variable && [a, b].map((values, place) => lookOf(variable, values.get(variable)[0] || null, place));
    return own && own[0].colour !== own[1].colour ? own : [0, 1].map((place) => lookOf(null, null, place));
  }

  const isAgainstRest = ({ selection, versus }) => selection.query && versus.query === BENCH.negated(selection.query);
  const isSame = (a, b) => paramsOf(BENCH.tidy(a)) === paramsOf(BENCH.tidy(b));

  // The other posts within the same limits. Where no query can say that, it is a set that holds the selection.
  function restOf(selection, { base, posts, of }) {
    const { query, ...limits } = selection;
    if (query) return { ...limits, query: BENCH.negated(query) };
    return base && posts < of ? base : {};
  }

  function periodBefore({ from, to }) {
    const [first, last] = [from, to].map(BENCH.dayNumber);
    return { from: BENCH.isoOf(2 * first - last - 1), to: BENCH.isoOf(first - 1) };
  }

  BENCH.compareButton = (selection, total, overview) => BENCH.button("Compare with…", () => {
    const start = (versus) => { dialog.close(); BENCH.change({ versus }, { scroll: "top" }); };
    const way = (text, hint, versus) => html("li", {}, BENCH.button(text, () => start(versus)), html("small", {}, hint));
    const others = [...BENCH.valuesOf(selection)].flatMap(([name, chosen]) => {
      const { values = [], distinct } = overview.variables.find((variable) => variable.name === name) ?? {};
      const left = values.map(({ value }) => value ?? "").filter((value) => !chosen.includes(value));
      const versus = distinct > values.length ? BENCH.withValues(selection, name, []) : BENCH.withValues(selection, name, left);
      return left.length ? [way(`Any other ${name}`, BENCH.titleOf(versus), versus)] : [];
    });
    const before = selection.from > overview.first_day && selection.to && !selection.slice && { ...selection, ...periodBefore(selection) };
    const { query, ...limits } = selection;
    const dialog = formDialog({
      title: "Compare with", submit: "Compare",
      body: [
        html("ul", { class: "ways" }, !isSame(selection, {}) && way("The rest", query ? "The other posts within the same limits" : "The other posts", restOf(selection, total)), others, before && way("The days before", BENCH.titleOf(before), before)),
        html("label", { class: "field" }, "Another word, phrase or query", html("input", { name: "query", value: query ?? "", autocapitalize: "none", autocomplete: "off", onfocus: (event) => event.target.select() }), html("small", {}, "Each side then has limits of its own. To compare other days or groups, keep the query and change those.")),
      ],
      onSubmit: (form) => start({ ...limits, query: form.elements.query.value.trim() }),
    });
  }, { "data-focus": "compare" });

  // Each side is asked on its own, so that a query that cannot be read is told under its own field.
  BENCH.drawSides = async ({ selection, versus }, { ask }) => {
    const overview = await ask("overview"), sides = [["selection", selection], ["versus", versus]];
    const totals = await Promise.all(sides.map(([, side]) => ask("trend", { selection: side }).catch(BENCH.keepRefusal)));
    const card = ([key, side], place) => {
      const letter = "AB"[place], total = totals[place], isRefused = total instanceof Error, apply = (changed) => BENCH.change({ [key]: changed });
      const field = html("input", { type: "search", value: side.query ?? "", placeholder: "All posts", "aria-label": `The query of ${letter}`, "aria-invalid": String(isRefused), "data-focus": `query ${letter}`, autocapitalize: "none", spellcheck: "false" });
      return html(
        "div", { class: "side", style: `--colour: ${looksOf({ selection, versus })[place].colour}`, role: "group", "aria-label": `Selection ${letter}` },
        html("form", { class: "controls", onsubmit: (event) => { event.preventDefault(); apply({ ...side, query: field.value.trim() }); } }, html("b", { class: "badge" }, letter), field, html("button", { class: "action", "data-focus": `apply ${letter}` }, "Apply")),
        isRefused && BENCH.failure(total),
        BENCH.limits(side, overview, apply),
        !isRefused && [BENCH.totalSentence(total), BENCH.notes(total.notes), html("div", { class: "controls" }, BENCH.link(`Explore only ${letter}`, () => BENCH.change({ selection: side, versus: null }, { scroll: "top" })), BENCH.command(total))],
      );
    };
    return [
      html(
        "div", { class: "controls heading" }, html("h2", {}, "A comparison"),
        html("span", { class: "last" }, BENCH.button("Swap", () => BENCH.change({ selection: versus, versus: selection }), { "data-focus": "swap" }), " ", BENCH.button("Stop comparing", () => BENCH.change({ versus: null }, { scroll: "top" }))),
      ),
      html("div", { class: "two" }, sides.map(card)),
    ];
  };

  function trends(found, names, state) {
    const { view, selection, versus } = state, looks = looksOf(state);
    // The share of the rest would only mirror the other.
    const show = BENCH.showOf({ show: isAgainstRest(state) && "posts", ...view }, found.a, found.b), name = BENCH.trendName(show, found.every);
    const series = [found.a, found.b].map(({ points }, place) => ({ label: names[place], look: looks[place], points }));
    const peaks = series.map(({ points }) => points.reduce((most, point) => Math.max(most, point?.[show] ?? 0), 0));
    const isParted = Math.min(...peaks) > 0 && Math.max(...peaks) > MOST_ON_ONE_SCALE * Math.min(...peaks);
    const onDays = (from, to) => {
      // A side whose own days lie elsewhere keeps them.
      const narrowed = (side) => (side.from > to || side.to < from ? side : { ...side, from: side.from > from ? side.from : from, to: side.to < to ? side.to : to });
      BENCH.change({ selection: narrowed(selection), versus: narrowed(versus), view: { every: null } });
    };
    const chartOf = (some, height) => BENCH.chart({ name, periods: found.periods, series: some, show, onDays, height, isLimited: true });
    const panels = isParted ? series.map((each) => [each]) : [series], charts = panels.map((some) => chartOf(some, isParted ? 110 : 185));
    const shared = BENCH.sharedTitleOf(selection, versus);
    const saving = (some, chart) => saveControl(() => ({
      title: `${name}: ${some.map(({ label }) => label).join(" against ")}${shared && ` (${shared})`}`, upright: name, picture: chart.picture, draw: chart.drawnAt,
      legend: some.map(({ label, look }) => ({ name: label, colour: look.colour, dashes: look.dashes, line: true })),
      rows: some.flatMap(({ label, points }) => points.map((point, place) => ({
        selection: label, first_day: found.periods[place].first_day, last_day: found.periods[place].last_day, posts: point?.posts ?? null, of: point?.of ?? null, share: point?.share ?? null,
      }))),
    }));
    return [
      html("div", { class: "controls" }, html("h3", {}, name), BENCH.trendControls(show, found.every), isParted && html("span", { class: "quiet" }, "They differ so much that each has its own scale.")),
      panels.map((some, place) => [
        html("div", { class: "controls key legend" }, some.map(({ label, look }) => html("span", {}, BENCH.swatch(look), html("bdi", {}, label))), html("span", { class: "last" }, saving(some, charts[place]))),
        charts[place].node,
      ]),
      html("div", { class: "chart-foot" }, charts[0].key, BENCH.dragHint()),
    ];
  }

  function wordsTable({ words, relation }, place, names, looks) {
    const rows = words["ab"[place]], isRest = relation === ["b_in_a", "a_in_b"][place];
    const times = (value) => (value === null ? "∞" : value.toLocaleString("en-US", { minimumSignificantDigits: 2, maximumSignificantDigits: 2 }));
    const open = (row) => openPosts(BENCH.spaced(row.word), [{ selection: row.selection_a, name: names[0] }, { selection: row.selection_b, name: names[1] }]);
    const line = (row) => html(
      "tr", {},
      html("th", { scope: "row" }, BENCH.word(row.word, row.selection_a && row.selection_b && (() => open(row)), "Read its posts on both sides")),
      [[row.share_a, row.a], [row.share_b, row.b]].map(([share, posts], side) => html("td", { class: side === place ? "n" : "n quiet", title: counted(posts, "distinct post") }, BENCH.percent(share))),
      html("td", { class: "n", title: `95% interval: ${times(row.ratio_low)} to ${times(row.ratio_high)}` }, row.a && row.b ? `${times(row.ratio)}×` : "only here"),
      html("td", { class: "n quiet" }, row.q < 0.001 ? "<0.001" : row.q.toFixed(3)),
    );
    const head = (text, term = null) => html("th", { scope: "col", class: "n" }, text, term && BENCH.explain(term));
    return html(
      "div", { class: "side", style: `--colour: ${looks[place].colour}` },
      html("h4", {}, html("b", { class: "badge" }, "AB"[place]), " More usual here ", html("small", {}, html("bdi", {}, isRest ? `the rest of ${names[place]}` : names[place]))),
      rows.length ? html("div", { class: "scroll" }, html(
        "table", { class: "telling" },
        html("thead", {}, html("tr", {}, html("th", { scope: "col" }, "Word"), head("In A", "in A, in B"), head("In B"), head("Ratio", "ratio"), head("q", "q"))),
        rove(html("tbody", {}, rows.map(line)), "button"),
      )) : html("p", { class: "note" }, "No word is clearly more usual here."),
    );
  }

  BENCH.drawComparison = async (state, { ask }) => {
    const { selection, versus, view } = state;
    const totals = await Promise.all([selection, versus].map((side) => ask("trend", { selection: side }).catch(() => null)));
    if (totals.includes(null)) return null;
    if (isSame(selection, versus)) return html("p", { class: "empty" }, "A and B are the same. Change the query or a limit of one of them.");
    const asked = { a: selection, b: versus, every: BENCH.everyOf(view), limit: MOST_WORDS }, found = await ask("compare", asked);
    const names = BENCH.namesOf(selection, versus), listed = found.words.a.length + found.words.b.length;
    if (isAgainstRest(state)) names[1] = names[1].replace(versus.query, () => "the rest");
    const outcome = found.tested
      ? `${found.significant ? number(found.significant) : "None"} of the ${counted(found.tested, "word")} that were tested ${found.significant > 1 ? "differ" : "differs"} by more than chance. `
      : "No word is common enough here to be tested.";
    const aside = found.set_aside.length && `Left out, since the posts were chosen by them: ${found.set_aside.slice(0, 12).join(", ")}${found.set_aside.length > 12 ? " and others" : ""}.`;
    return [
      found.periods.length && trends(found, names, state),
      html("div", { class: "controls words-heading" }, html("h3", {}, "The words that tell them apart (keyness)"), found.tested && BENCH.csvButton("compare", asked), keepComparisonButton(selection, versus)),
      html("p", { class: "guide" }, found.overlap && [found.compared, " "], outcome, listed && listed < found.significant && `Here are the ${listed} clearest. `, listed && "A word opens its posts."),
      listed && html("div", { class: "two" }, [0, 1].map((place) => wordsTable(found, place, names, looksOf(state)))),
      BENCH.notes([aside, ...found.notes.filter((note) => !totals.some(({ notes }) => notes.includes(note))), found.tested && `The test: ${found.test}.`].filter(Boolean)),
    ];
  };
}
