// Unticking a domain's words, and saving the choices as review.toml.
// A file knows review.toml only as it was at the last run, so the browser remembers each choice made since.
// The explorer writes each save to the study, and needs no such memory.
{
  const HEAD = `# Your review of each seed's domain. It belongs beside study.toml, and you can edit it.
# drop: words to take out. keep: words that stay, whatever the cascade finds.
# seen: the domain as you reviewed it. The report marks any other word as new.
`;
  const STORE = `wordtide review ${location.pathname}`;
  const banner = document.getElementById("unsaved");
  const reviews = all("article.domain").map((article, place) => ({
    ...DATA.domains.domains[place], article, ticks: all(".ticks input:enabled", article),
  }));

  // The entries of review.toml at the last run, which another tab may know better than this one.
  let asRun = DATA.domains?.saved;

  // What review.toml said at the last run: a word's list, or without a word the seed's `seen`.
  function runWith(seed, word) {
    const lists = new Map(asRun).get(seed) ?? {};
    return word === null ? lists.seen ?? null : ["drop", "keep"].find((list) => lists[list]?.includes(word)) ?? null;
  }

  const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

  // Each is { seed, word, from, to, saved }: what the last run had, what is chosen, and what was last saved.
  let choices = [];

  function recall() {
    if (DATA.live) return;
    try {
      ({ asRun, choices } = JSON.parse(localStorage.getItem(STORE)) ?? { asRun, choices });
    } catch { /* The browser keeps nothing, and the choices last as long as the page. */ }
  }

  function change(edit) {
    recall();
    edit();
    // Once review.toml says something new about a word, that holds.
    choices = choices.filter((it) => same(it.from, runWith(it.seed, it.word)) && !(same(it.from, it.to) && same(it.from, it.saved)));
    try {
      if (!DATA.live) localStorage.setItem(STORE, JSON.stringify({ asRun, choices }));
    } catch { /* As above. */ }
    show();
  }

  const choiceOn = (seed, word) => choices.find((it) => it.seed === seed && it.word === word);

  function choose(seed, word, to) {
    const from = runWith(seed, word);
    if (!choiceOn(seed, word)) choices.push({ seed, word, from, saved: from });
    choiceOn(seed, word).to = to;
  }

  function chosenLists() {
    const file = new Map(structuredClone(asRun));
    for (const { seed, word, to } of choices) {
      const lists = file.get(seed) ?? { drop: [], keep: [] };
      if (word === null) lists.seen = to;
      else for (const list of ["drop", "keep"]) lists[list] = [...lists[list].filter((it) => it !== word), ...(to === list ? [word] : [])].sort();
      file.set(seed, lists);
    }
    return file;
  }

  // A JSON string is a TOML string too.
  function listed(words) {
    const lines = [""];
    for (const entry of words.map((word) => `${JSON.stringify(word)},`)) {
      if (lines.at(-1).length + entry.length > 96) lines.push("");
      lines[lines.length - 1] += ` ${entry}`;
    }
    return words.length ? `[\n${lines.map((line) => ` ${line}\n`).join("")}]` : "[]";
  }

  const unsaved = () => choices.filter((it) => it.to !== it.saved && it.word !== null);

  // A domain that was neither changed nor saved keeps the entry that it had, and so its marks of new words.
  const reviewed = (pressed) => reviews.filter((it) => it === pressed || unsaved().some(({ seed }) => seed === it.seed));

  function seenIn(review) {
    const dropped = new Set(chosenLists().get(review.seed)?.drop);
    return review.words.map(([word]) => word).filter((word) => !dropped.has(word)).sort();
  }

  const saveChoices = (pressed) => (DATA.live ? saveInStudy(pressed) : change(() => saveAsFile(pressed)));

  async function saveInStudy(pressed) {
    const sent = unsaved().map((choice) => [choice, choice.to]);
    const domains = reviewed(pressed).map((review) => {
      const chosen = (list) => sent.filter(([{ seed }, to]) => seed === review.seed && to === list).map(([{ word }]) => word);
      return { seed: review.seed, keep: chosen("keep"), drop: chosen("drop"), neither: chosen(null), seen: seenIn(review) };
    });
    try {
      await save("review_domains", { domains });
      change(() => { for (const [choice, to] of sent) choice.saved = to; });
    } catch (error) {
      formDialog({ title: "The review was not saved", body: html("p", { class: "problem" }, error.message), submit: null });
    }
  }

  function saveAsFile(pressed) {
    for (const review of reviewed(pressed)) choose(review.seed, null, seenIn(review));
    for (const choice of choices) choice.saved = choice.to;
    const tables = [...chosenLists()].map(([seed, lists]) => {
      const lines = Object.entries(lists).filter(([, words]) => words).map(([key, words]) => `${key} = ${listed(words)}\n`);
      return `\n[domains.${/^[\w-]+$/.test(seed) ? seed : JSON.stringify(seed)}]\n${lines.join("")}`;
    });
    saveFile("review.toml", new Blob([HEAD, ...tables], { type: "application/toml" }));
  }

  const isTicked = (tick, list) => (list ? list === "keep" : tick.defaultChecked);

  function show() {
    for (const { seed, ticks } of reviews) {
      for (const tick of ticks) {
        const choice = choiceOn(seed, tick.value);
        tick.checked = isTicked(tick, choice ? choice.to : runWith(seed, tick.value));
      }
    }
    const waiting = (DATA.live ? unsaved() : choices.filter((it) => it.word !== null)).length;
    banner.hidden = !waiting;
    banner.replaceChildren(
      unsaved().length ? `${counted(unsaved().length, "change")} not saved` : `${counted(waiting, "saved change")} not yet in a run`,
      html("button", { class: "action save", onclick: () => saveChoices() }, DATA.live ? "Save the review" : "Save review.toml"),
      html("button", { class: "action", onclick: () => change(() => { choices = []; }) }, "Discard"),
    );
  }

  for (const review of reviews) {
    review.article.querySelector(".save")?.addEventListener("click", () => saveChoices(review));
    for (const tick of review.ticks) {
      tick.addEventListener("change", () => change(() => {
        const from = runWith(review.seed, tick.value);
        choose(review.seed, tick.value, tick.checked === isTicked(tick, from) ? from : tick.checked ? "keep" : "drop");
      }));
    }
  }
  if (reviews.some((it) => it.ticks.length)) {
    change(() => { asRun = DATA.domains.saved; });
    addEventListener("storage", () => { recall(); show(); });
    addEventListener("beforeunload", (event) => { if (unsaved().length) event.preventDefault(); });
  }
}
