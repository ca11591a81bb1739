// The workbench's tab that draws any word's domain, and keeps the word as a seed.
{
  const spacedOut = (word) => word.replaceAll("_", " ");
  // In quotes a word would find only that form.
  const asTerm = (word) => (/[\s_]/.test(word) ? `"${spacedOut(word)}"` : word);

  // A frozen result takes no review.
  if (!CAN_SAVE) {
    for (const node of all("article.domain :is(.saving, .reviewing)")) node.remove();
    for (const tick of all("article.domain .ticks input")) tick.disabled = true;
  }

  // A query of one word or phrase names its own seed.
  function seedOf(selection) {
    const typed = String(selection.domain ?? selection.word ?? selection.marker ?? selection.query ?? "").trim();
    return /^("[^"*]+"|[^\s"()*]+)$/.test(typed) ? typed.replaceAll('"', "") : "";
  }

  function keepButton({ seed, is_followed, could_be_followed }) {
    const onclick = () => formDialog({
      title: "Keep as a seed",
      submit: "Keep it",
      body: html(
        "div", {},
        html("p", {}, "The report then has the domain of “", html("bdi", {}, seed), "”, with its posts and its course by day, and you can review its words."),
        is_followed && html("p", {}, "This study's timeline counts the posts that hold a seed, so it gains this word's posts, and its bursts can change."),
        could_be_followed && html("label", {}, html("input", { type: "checkbox", name: "follow" }), " Also narrow the timeline and the bursts to the posts with this word"),
      ),
      onSubmit: (form) => save("keep_seed", { seed, is_followed: Boolean(form.elements.follow?.checked) }),
    });
    return html("button", { class: "action save", onclick }, "Keep as a seed");
  }

  function drawn(found) {
    const open = (word) => explore({ query: [...new Set([found.seed, spacedOut(word)])].map(asTerm).join(" AND ") });
    const onclick = ({ target }) => target.closest("[data-word]") && open(target.closest("[data-word]").dataset.word);
    const chip = ({ word, is_stable }) => html("li", { class: !is_stable && "unstable" }, html("button", { class: "domain-word", onclick: () => open(word) }, html("bdi", {}, spacedOut(word))));
    return [
      html("p", { class: "domain-size" }, `${counted(found.words, "word")} in ${counted(found.subthemes.length, "subtheme")}`, BENCH.explain("subtheme"), `. ${found.basis}`),
      found.phrases.length && html("p", { class: "note" }, "A seed is never joined into a phrase, as this word now is in “", html("bdi", {}, found.phrases.slice(0, 3).join("”, “")), "”. So its domain can change once you keep it."),
      found.other_senses.length && html("p", { class: "note" }, "The word has other uses here, which are left out: ", html("bdi", {}, found.other_senses.map((words) => words.join(", ")).join("; ")), "."),
      found.pictures.length && html(
        "figure", { class: "network haloed drawn-domain", onclick }, found.pictures.map(pictureOf),
        html("figcaption", {}, `The ${found.drawn} strongest words, and their strongest links. Click a word for the posts that hold it and the seed. Hollow or grey words are unstable`, BENCH.explain("unstable word"), ". Distance is no measure."),
      ),
      found.subthemes.map(({ number: place, colour, words }) => html(
        "div", { class: "subtheme", style: `--colour: ${colour}` },
        html("p", {}, html("span", { class: "badge" }, String(place)), " ", html("span", { class: "quiet" }, counted(words.length, "word"))),
        rove(html("ul", { class: "chips" }, words.map(chip))),
      )),
    ];
  }

  BENCH.tabs.push({
    name: "domain",
    title: "Domain",
    async draw({ selection, own, set, ask }) {
      const seed = own.seed ?? seedOf(selection);
      const field = html("input", { type: "search", value: seed, "aria-label": "The seed word", placeholder: "A word or phrase", autocomplete: "off", "data-focus": "seed" });
      const onsubmit = (event) => { event.preventDefault(); set({ seed: field.value.trim() || null }); };
      const form = html("form", { class: "controls", onsubmit }, field, html("button", { class: "action" }, "Draw its domain"));
      const head = [html("p", { class: "note" }, "A word's domain is the words that keep company with it: they are far more common in its posts than elsewhere. It is a proposal, so read the posts before you rely on it."), form];
      if (!seed) return head;
      let found;
      try {
        found = await ask("domain", { seed });
      } catch (error) {
        if (error.name === "AbortError") throw error;
        return [...head, html("p", { class: "problem", role: "alert" }, error.message)];
      }
      if (found.is_kept) form.append(html("a", { href: "#domains" }, "It is a seed: see it in the report"));
      else if (CAN_SAVE && !found.is_unusable) form.append(filled(keepButton(found), { type: "button" }, []));
      if (!found.reason) return [...head, html("div", {}, drawn(found))];
      const similar = (found.similar ?? []).map((word) => [" ", html("button", { class: "action", onclick: () => set({ seed: word }) }, html("bdi", {}, word))]);
      return [...head, html("p", { class: "answer" }, found.reason, similar.length && " Did you mean:", similar)];
    },
  });
}
