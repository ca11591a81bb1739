// The concordance: each hit on a line of its own, with the hits in one column.
{
  const SIZE = 50;
  const SORTS = [
    ["random", "At random"], ["left", "Words before"], ["hit", "The match"], ["right", "Words after"],
    ["time", "Earliest first"], ["latest", "Latest first"], ["author", "Author"], ["community", "Community"],
  ];

  BENCH.concordanceAsked = (selection, own = {}) => ({
    selection, sort: SORTS.find(([value]) => value === own.sort)?.[0] ?? "random", fold: own.copies !== "shown", offset: BENCH.pageOf(own, SIZE).offset, limit: SIZE,
  });

  function lineOf(row, speaker, hasHits) {
    const opener = html("button", { class: hasHits && row.hit ? "hit" : null, "aria-expanded": "false", title: "Read the whole post", dir: row.dir }, hasHits ? row.hit || "¶ " : row.left + row.right);
    // A line reads on without a gap, and its hit starts at the seam of two cells. A right-to-left line is mirrored.
    const [left, right] = [[row.left, row.at[0] - row.left.length], [row.right, row.at[1]]].map(([text, start]) => BENCH.marked(text, row.marks, (piece) => html("b", {}, piece), start));
    const halves = row.dir === "rtl" ? [[opener, right], left] : [left, [opener, right]];
    const context = (half, place) => html("td", { class: place ? "after" : "before" }, html("div", {}, html("span", { dir: row.dir }, half)));
    const line = html(
      "tr", { class: "line", onclick: toggle },
      html("td", { class: "roomy about" }, BENCH.day(row.posted_at.slice(0, 10))),
      speaker && html("td", { class: "roomy about speaker" }, html("div", {}, html("bdi", {}, row[speaker]))),
      hasHits ? halves.map(context) : html("td", { class: "opening" }, opener),
      html("td", { class: "about n copies", title: row.copies > 1 && `Posted ${number(row.copies)} times` }, row.copies > 1 && `×${number(row.copies)}`),
    );
    let whole = null;

    function toggle(event) {
      // Selecting words to copy is no wish to open the post.
      if (event.target !== opener && !getSelection().isCollapsed) return;
      const span = [...line.cells].filter((cell) => cell.offsetParent).length;
      whole?.remove();
      whole = whole ? null : html("tr", { class: "whole" }, html("td", { colspan: span }, BENCH.post(row)));
      if (whole) line.after(whole);
      opener.ariaExpanded = String(Boolean(whole));
    }
    return line;
  }

  function tableOf(rows, sort, sortBy) {
    const hasHits = rows.some((row) => row.hit), speakers = sort === "community" ? ["community"] : ["author", "community"];
    const speaker = speakers.find((name) => rows.some((row) => row[name]));
    const head = (text, value, classes) => BENCH.sortingHead(text, sort === value, () => sortBy(sort === value ? "random" : value), { order: "ascending", class: classes });
    const sorter = (text, value) => html("button", { class: sort === value ? "sort sorted" : "sort", "data-focus": `head ${text}`, onclick: () => sortBy(sort === value ? "random" : value) }, html("b", {}, text));
    const rest = html("th", { scope: "col", class: "after", "aria-sort": ["hit", "right"].includes(sort) && "ascending" }, sorter("Match", "hit"), sorter("After", "right"));
    return html(
      "table", { class: "concordance" },
      html("thead", {}, html(
        "tr", {},
        BENCH.sortingHead("Day", ["time", "latest"].includes(sort), () => sortBy(sort === "time" ? "latest" : "time"), { order: sort === "time" ? "ascending" : "descending", class: "roomy" }),
        speaker && head(speaker === "author" ? "Author" : "Community", speaker, "roomy"),
        hasHits ? [head("Before", "left", "before"), rest] : html("th", { scope: "col" }, "Start of the post"),
        html("td"),
      )),
      rove(html("tbody", {}, rows.map((row) => lineOf(row, speaker, hasHits))), "button"),
    );
  }

  BENCH.tabs.push({
    name: "concordance", title: "Concordance", place: 1,
    async draw({ selection, own, set, ask }) {
      const asked = BENCH.concordanceAsked(selection, own), found = await ask("concordance", asked), { sort, fold } = asked;
      const sortBy = (value) => set({ sort: value === "random" ? null : value, page: null });
      const what = found.forms.length ? `${number(found.hits)} ${found.hits === 1 ? "match" : "matches"} in ${counted(found.posts, "post")}, with the words around them.` : `No word is searched for, so each of the ${counted(found.posts, "post")} has one line.`;
      const folded = fold && found.lines < Math.max(found.hits, found.posts) && ` With copies folded, that makes ${counted(found.lines, "line")}.`;
      const folding = html("input", { type: "checkbox", checked: fold && "", "data-focus": "fold", onchange: () => set({ copies: fold ? "shown" : null, page: null }) });
      return [
        html("p", { class: "note" }, what, folded, " A line opens its post."),
        html(
          "div", { class: "controls" }, BENCH.choice("Sort", "sort", SORTS, sort, sortBy),
          html("span", { class: "with-term" }, html("label", {}, folding, "Fold copies"), BENCH.explain("copies")), BENCH.csvButton("concordance", { selection, sort, fold }),
        ),
        found.rows.length && tableOf(found.rows, sort, sortBy),
        BENCH.pager(BENCH.pageOf(own, SIZE).page, SIZE, found.lines, set),
        BENCH.notes(found.notes),
      ];
    },
  });
}
