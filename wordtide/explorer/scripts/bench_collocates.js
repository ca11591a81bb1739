// The words that stand near a selection's hits.
{
  const SIDES = [["both", "Both sides"], ["left", "Before"], ["right", "After"]], WINDOWS = [1, 2, 3, 4, 5, 7, 10, 15, 20];
  const SORTS = [["log_dice", "Closest (logDice)"], ["log_likelihood", "Surest (log-likelihood)"], ["texts", "Commonest"]];
  const oneOf = (options, given) => (options.find(([value]) => value === given) ?? options[0])[0];

  function tableOf({ rows, sort }, set) {
    const largest = Math.max(...rows.map((row) => row[sort])), score = (value, digits) => value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
    const hasAuthors = rows.some((row) => row.authors);
    const open = (row) => BENCH.change({ selection: row.selection, view: { tab: null } }, { scroll: "tabs" });
    const head = (text, value, term, classes = "n") => BENCH.sortingHead(text, sort === value, () => set({ sort: value }), { term, class: classes });
    const plain = (text, classes = "n roomy") => html("th", { scope: "col", class: classes }, text);
    const line = (row) => html(
      "tr", {},
      html("th", { scope: "row" }, BENCH.word(row.word, row.selection && (() => open(row)), "Open its concordance")),
      html("td", { class: "roomy meter" }, html("i", { style: `width: ${Math.max((100 * row[sort]) / largest, 0)}%` })),
      html("td", { class: "n" }, score(row.log_dice, 1)),
      html("td", { class: sort === "log_likelihood" ? "n" : "n roomy" }, score(row.log_likelihood, 0)),
      html("td", { class: "n" }, number(row.texts)),
      [row.left, row.right, ...(hasAuthors ? [row.authors] : [])].map((count) => html("td", { class: "n roomy quiet" }, number(count))),
      html("td", { class: "n opens" }, row.selection ? number(row.posts) : "–"),
    );
    return html("div", { class: "scroll" }, html(
      "table", { class: "collocates" },
      html("thead", {}, html(
        "tr", {}, html("th", { scope: "col" }, "Word", BENCH.explain("collocate")), html("td", { class: "roomy" }),
        head("logDice", "log_dice", "logDice"), head("Log-likelihood", "log_likelihood", "log-likelihood", sort === "log_likelihood" ? "n" : "n roomy"), head("Texts", "texts", "distinct text"),
        plain("Before"), plain("After"), hasAuthors && plain("Authors"), plain("Posts", "n"),
      )),
      rove(html("tbody", {}, rows.map(line)), "button"),
    ));
  }

  BENCH.tabs.push({
    name: "collocates", title: "Collocates", place: 2,
    async draw({ selection, own, set, ask }) {
      const asked = { selection, side: oneOf(SIDES, own.side), sort: oneOf(SORTS, own.sort), ...(/^([1-9]|1\d|20)$/.test(own.window) && { window: Number(own.window) }) };
      const found = await ask("collocates", asked);
      if (!found.texts) return [!found.notes.length && html("p", { class: "note" }, "Collocates are the words that stand near a word. Search for one at the top."), BENCH.notes(found.notes)];
      const windows = [...new Set([...WINDOWS, found.window])].sort((a, b) => a - b).map((size) => [size, counted(size, "word")]);
      return [
        html("p", { class: "note" }, `The words that stand near your matches, in ${counted(found.texts, "distinct text")}. A template counts once. A word opens its concordance, with the copies counted again.`),
        html(
          "div", { class: "controls" },
          BENCH.choice("Sort", "sort", SORTS, found.sort, (sort) => set({ sort })),
          html("span", { class: "with-term" }, BENCH.choice("Window", "window", windows, found.window, (window) => set({ window })), BENCH.explain("window")),
          BENCH.switches("Side", SIDES, found.side, (side) => set({ side: side === "both" ? null : side })),
          found.rows.length && BENCH.csvButton("collocates", asked),
        ),
        found.rows.length ? tableOf(found, set) : html("p", { class: "empty" }, "No word stands near these matches often enough to list. Try a wider window, or fewer limits."),
        BENCH.notes(found.notes),
      ];
    },
  });
}
