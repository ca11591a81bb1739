// The bar that tells of a refresh, of newer results, and of tables that are behind the study's files.
{
  let saved = keptInTab("saved"), dismissed = null, lastSave = null, timer = 0, turn = 0;

  const text = html("p", { role: "status" }), meter = html("progress", { "aria-label": "The refresh", hidden: "" });
  const buttons = html("div", { class: "controls" });
  const bar = html("aside", { id: "status", "aria-label": "The state of the results", hidden: "" }, text, meter, buttons);
  document.body.append(bar);
  new ResizeObserver(() => document.documentElement.style.setProperty("--status-height", `${bar.offsetHeight}px`)).observe(bar);

  // A new seed or an exclusion fits the themes anew.
  const lost = all(".lost-name").length;
  const lostNames = lost && `${lost === 1 ? "A name or merge fits" : `${lost} names or merges fit`} no theme now. The part on themes says why.`;

  function setSaved(value) {
    keepInTab("saved", saved = value);
    dismissed = null;
    look();
  }

  const started = (path, more = {}) => SERVER.post(path).then((told) => setSaved({ ...told, ...more }), (error) => setSaved({ told: error.message, failed: true }));
  const ACTIONS = {
    // The results may end as they were, while the page still shows the ticks of an undone review.
    Undo: () => started(`undo/${lastSave.id}`, { reopens: true }),
    "Refresh now": () => started("refresh"),
    "Try again": () => SERVER.post("refresh").then(() => setSaved({ ...saved, awaited: true }), look),
    "Show them": () => SERVER.reopen(),
    Dismiss: () => {
      dismissed = text.textContent;
      keepInTab("saved", saved = null);
      bar.hidden = true;
    },
  };

  function show(tone, sentences, actions = [], refresh = null) {
    const told = sentences.filter(Boolean).join(" "), names = actions.filter(Boolean);
    bar.hidden = !told || told === dismissed;
    bar.className = tone;
    if (text.textContent !== told) text.textContent = told;
    meter.hidden = !refresh;
    if (refresh) SERVER.showProgress(meter, refresh);
    // Buttons that stay keep their focus.
    if (buttons.textContent !== names.join("")) buttons.replaceChildren(...names.map((name) => html("button", { class: "action", onclick: ACTIONS[name] }, name)));
  }

  // Returns whether something is under way.
  function tell({ results, is_drawn, erasure, behind, is_being_written, problem, refresh, saves, undoable }) {
    // Another tab may have undone it.
    if (saved?.id && !saves.includes(saved.id)) keepInTab("saved", saved = null);
    const isNewer = results && results !== SERVER.shown.results, undo = undoable && saved?.id === undoable.id && "Undo";
    lastSave = undoable;
    if (erasure !== SERVER.shown.erasure) {
      // This page may quote posts that have been erased.
      document.body.replaceChildren();
      SERVER.reopen();
      return false;
    }
    if (refresh.running) {
      show("", [saved?.told, SERVER.progressText(refresh)], [undo], refresh);
      return true;
    }
    if (saved?.awaited && (isNewer || saved.reopens) && !refresh.failure) {
      // A form that is being filled in, or a review that is being ticked, is not taken away.
      const isAtWork = document.querySelector("dialog.form-dialog[open], #unsaved:not([hidden])");
      if (!is_drawn || isAtWork) {
        const why = is_drawn ? "The new results open once you have saved or left what you are doing." : "Drawing the new results.";
        show("", [saved.told, why], [undo], is_drawn ? null : {});
        return true;
      }
      keepInTab("saved", { ...saved, awaited: false });
      SERVER.reopen();
      return null;
    }
    if (saved?.awaited) keepInTab("saved", saved = { ...saved, awaited: false });
    const earlier = "This page shows the results from before.";
    // Any tab offers the way out of a failure, and save by save, since an earlier one may be the cause.
    if (refresh.failure) show("failed", [!undo && saved?.told, `The refresh failed. ${refresh.failure}`, earlier, undoable && `Undo takes back the last change: ${undoable.told}`], [undoable && "Undo", isNewer && "Show them", "Try again", "Dismiss"]);
    else if (saved?.failed) show("failed", [saved.told], ["Dismiss"]);
    else if (isNewer) show("notice", ["There are newer results than this page shows."], ["Show them", "Dismiss"]);
    else if (problem) show("failed", [problem, earlier], ["Dismiss"]);
    else if (is_being_written) show("notice", ["A run of this study is under way.", earlier], ["Dismiss"]);
    else if (behind) show("notice", [`These results are out of date: ${behind}.`], ["Refresh now", "Dismiss"]);
    else show("", saved ? [saved.told, "The results are up to date.", lostNames] : [], [undo, "Dismiss"]);
    return false;
  }

  async function look() {
    const mine = ++turn;
    clearTimeout(timer);
    const status = await SERVER.post("status").catch((error) => error);
    if (mine !== turn) return;
    const isBusy = status instanceof Error ? show("failed", [status.message], ["Dismiss"]) : tell(status);
    if (isBusy !== null) timer = setTimeout(look, isBusy ? 600 : document.hidden ? 15000 : 3000);
  }

  document.addEventListener("saved", ({ detail }) => setSaved(detail));
  document.addEventListener("visibilitychange", () => document.hidden || look());
  look();

  // A reload passes through the gate, so the browser cannot restore the place itself.
  addEventListener("pagehide", () => keepInTab("place", { hash: location.hash, top: scrollY }));
  const place = keptInTab("place");
  if (place?.top && place.hash === location.hash) {
    // What the address opens may still be on its way.
    const growing = new ResizeObserver(() => scrollTo(0, place.top));
    growing.observe(document.body);
    for (const type of ["wheel", "pointerdown", "keydown", "hashchange"]) addEventListener(type, () => growing.disconnect(), { once: true });
    setTimeout(() => growing.disconnect(), 2500);
  }
}
