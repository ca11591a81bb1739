// What stands above the trend: a selection's total, its forms, and what can be done with it.
{
  const MOST_FORMS = 8, PLAIN_WORDS = /^[\p{L}\p{N}'’#@-]+( +[\p{L}\p{N}'’#@-]+)+$/u;

  BENCH.totalSentence = ({ posts, of, share, authors, share_of: named }) => {
    const whole = named.replace(/^(all|the|those) /, (start) => `${start}${number(of)} `);
    if (!posts) return html("p", { class: "sum", role: "status" }, html("b", { "data-total": 0 }, of ? "No match" : "No post"), of ? ` in ${whole}.` : " is within these limits.");
    return html(
      "p", { class: "sum", role: "status" },
      html("b", { "data-total": posts }, counted(posts, "post")), authors && ` by ${counted(authors, "author")}`,
      posts < of ? [". That is ", html("b", {}, BENCH.percent(share)), ` of ${whole}.`] : ".",
    );
  };

  function showCommand(command) {
    const text = html("pre", { class: "command" }, command);
    const copy = BENCH.button("Copy", () => {
      getSelection().selectAllChildren(text);
      copy.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
    });
    const guide = html("p", {}, "This lists the same posts, where DIR is the study's folder. With ", html("code", {}, "--count"), " it prints only their number.");
    formDialog({ title: "The same posts at the command line", submit: null, body: [guide, text, copy] });
  }

  BENCH.command = (total) => {
    const command = `wordtide posts DIR ${total.command}`;
    return BENCH.link(html("code", {}, command), () => showCommand(command), { class: "link as-command", title: "The command that lists these posts. Click to copy it." });
  };

  const tryQuery = (selection, query) => BENCH.link(html("bdi", {}, query), () => BENCH.change({ selection: { ...selection, query } }));

  function hints(selection, total, overview) {
    const { query } = selection, isPlain = PLAIN_WORDS.test(query ?? "") && !/\b(AND|OR|NOT)\b/.test(query);
    const ways = total.posts ? [] : [
      query && BENCH.limitsOf(selection).length && BENCH.link("the whole study", () => BENCH.change({ selection: { query } })),
      total.of && /^\p{L}{4,}$/u.test(query ?? "") && [tryQuery(selection, `${query.slice(0, Math.max(query.length - 2, 4))}*`), ", for any word that starts so"],
    ].filter(Boolean);
    return [
      isPlain && html("p", { class: "note" }, "This finds the posts that have all these words, anywhere. For the words in a row, try ", tryQuery(selection, `"${query}"`), "."),
      !total.posts && html("p", { class: "empty" }, query && total.of ? "Check the spelling" : "Remove a limit", ways.map((way) => [", or try ", way]), "."),
      !query && !BENCH.limitsOf(selection).length && overview.suggestions.length && html(
        "div", { class: "forms" }, html("span", { class: "quiet" }, "Type any word above, or try"), overview.suggestions.map((word) => tryQuery(selection, word)),
      ),
    ];
  }

  BENCH.drawTotal = async (selection, { ask }) => {
    const [overview, total] = await Promise.all([ask("overview"), ask("trend", { selection })]);
    return {
      total,
      parts: [BENCH.totalSentence(total), hints(selection, total, overview), BENCH.notes(total.notes)],
      actions: total.posts && [BENCH.compareButton(selection, total, overview), SELECTION_ACTIONS.map((action) => action(selection, total.posts)), BENCH.command(total)],
    };
  };

  BENCH.drawForms = async (selection, { ask }) => {
    const { forms: byHits, forms_left_out: leftOut } = await ask("concordance", BENCH.concordanceAsked(selection));
    const forms = byHits.toSorted((a, b) => b.posts - a.posts);
    const item = ({ form, posts, selection: own }) => html(
      "span", { class: "form" }, own && forms.length > 1 ? BENCH.link(html("bdi", {}, form), () => BENCH.change({ selection: own }), { title: "Keep only this form" }) : html("bdi", {}, form), " ", html("small", {}, number(posts)),
    );
    // A word's forms are few: "quarantine" finds "quarantines" but not "quarantined".
    const stem = /^[a-z]{4,}$/i.test(selection.query ?? "") && selection.query.replace(/(?<=....)[esy]$/, "");
    const more = BENCH.link(`${number(forms.length + leftOut - MOST_FORMS)} more`, () => {
      const rest = forms.slice(MOST_FORMS).map(item);
      more.replaceWith(...rest, leftOut ? html("small", {}, `and ${counted(leftOut, "rarer form")}`) : "");
      rest[0].querySelector("button")?.focus();
    });
    return forms.length && html("div", { class: "forms" }, html("span", { class: "quiet" }, "Written as", BENCH.explain("form")), forms.slice(0, MOST_FORMS).map(item), forms.length > MOST_FORMS && more, stem && html("span", { class: "quiet" }, "For other endings, try ", tryQuery(selection, `${stem}*`)));
  };
}
