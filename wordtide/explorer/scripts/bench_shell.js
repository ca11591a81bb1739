// Puts the workbench in the report's place while the address names it, and draws its parts from that address.
{
  const root = document.documentElement, reportTitle = document.title;
  // A reload passes through the gate, so what must outlast it is kept for the tab.
  let shown = null, leftAt = keptInTab("report") ?? { hash: "", top: 0 }, focusInReport = null, tabNames = "";

  // An error is told once, by the total. The other parts then have nothing to add.
  const silent = () => null;
  const heading = BENCH.region({ class: "selection" }, silent), forms = BENCH.region({}, silent), actions = html("div", { class: "controls actions", tabindex: -1 });
  const total = BENCH.region({ class: "summary" }, (error) => {
    below.hidden = true;
    actions.replaceChildren();
    if (!BENCH.isRefusal(error) || !/\bquery\b/i.test(error.message)) return BENCH.failure(error);
    BENCH.query.tell(error.message);
    return null;
  });
  const trend = BENCH.region({ class: "trend" }), groups = BENCH.region({ class: "groups" }, silent), tab = BENCH.region({ id: "bench-tab", role: "tabpanel" });
  const sides = BENCH.region({}), comparison = BENCH.region({ class: "comparing" }), whole = BENCH.region({ class: "whole-view" });
  const tabs = html("div", { class: "tabs", role: "tablist", "aria-label": "Ways to read these posts", onkeydown: onTabKey });
  const below = html("div", {}, trend.node, groups.node, tabs, tab.node);
  const layouts = {
    one: html("div", {}, heading.node, total.node, forms.node, actions, below),
    two: html("div", {}, sides.node, comparison.node),
    whole: html("div", {}, html("div", { class: "controls" }, BENCH.link("← Back to these posts", () => BENCH.change({ view: { tab: null } }, { scroll: "top" }))), whole.node),
  };
  const bench = html("main", { id: "bench", tabindex: -1, "aria-label": "The explorer", hidden: "" }, BENCH.query.problem, html("p", { class: "eyebrow" }, "Exploring · ", document.querySelector("h1").textContent), Object.values(layouts));
  document.querySelector("main").after(bench);

  function onTabKey(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key], buttons = [...tabs.children];
    if (!step || event.altKey) return;
    const next = buttons.at((buttons.indexOf(event.target) + step) % buttons.length);
    next.focus();
    next.click();
  }

  function drawTab(region, { name, draw }, { selection, view }) {
    const prefix = `${name}.`;
    const own = Object.fromEntries(Object.entries(view).filter(([key]) => key.startsWith(prefix)).map(([key, value]) => [key.slice(prefix.length), value]));
    const set = (changes, options) => BENCH.change({ view: Object.fromEntries(Object.entries(changes).map(([key, value]) => [prefix + key, value])) }, options);
    return region.show([name, selection, own], (asking) => draw({ selection, own, set, ...asking }));
  }

  function headingOf(selection) {
    const words = [selection.word, selection.pair, selection.marker, selection.meaning].flat().filter(Boolean).map(BENCH.spaced).join(" + ");
    return selection.query ?? (words || (BENCH.limitsOf(selection).length ? "Posts" : "All posts"));
  }

  function drawOne(state) {
    const { selection, view } = state;
    const offered = BENCH.tabs.filter((each) => !each.isWhole && (each.name === view.tab || (each.isOffered?.(selection) ?? true))).sort((a, b) => (a.place ?? 9) - (b.place ?? 9));
    const chosen = offered.find(({ name }) => name === view.tab) ?? offered[0];
    heading.show(selection, async ({ ask }) => [
      html("h2", {}, html("bdi", {}, headingOf(selection))),
      BENCH.limits(selection, await ask("overview"), (changed) => BENCH.change({ selection: changed })),
    ]);
    total.show(selection, async (asking) => {
      BENCH.query.tell("");
      actions.inert = true;
      const drawn = await BENCH.drawTotal(selection, asking);
      if (asking.signal.aborted) return null;
      [below.hidden, actions.inert] = [!drawn.total.posts, false];
      BENCH.refill(actions, drawn.actions);
      return drawn.parts;
    });
    forms.show(selection, (asking) => BENCH.drawForms(selection, asking));
    const { by, every, show, hidden } = view;
    trend.show([selection, by, every, show, hidden], (asking) => BENCH.drawTrend(state, asking));
    groups.show([selection, by, view["groups.page"]], (asking) => BENCH.drawGroups(state, asking));
    if (tabNames !== String(offered.map(({ name }) => name))) {
      tabNames = String(offered.map(({ name }) => name));
      const onclick = (name, place) => () => BENCH.change({ view: { tab: place ? name : null } });
      BENCH.refill(tabs, offered.map(({ name, title }, place) => html("button", { role: "tab", id: `tab-${name}`, "aria-controls": "bench-tab", "data-focus": name, onclick: onclick(name, place) }, title)));
    }
    offered.forEach((each, place) => filled(tabs.children[place], { "aria-selected": String(each === chosen), tabindex: each === chosen ? 0 : -1 }, []));
    tab.node.setAttribute("aria-labelledby", `tab-${chosen.name}`);
    return drawTab(tab, chosen, state);
  }

  function drawTwo(state) {
    const { selection, versus, view } = state;
    sides.show([selection, versus], (asking) => BENCH.drawSides(state, asking));
    return comparison.show([selection, versus, view.every, view.show], (asking) => BENCH.drawComparison(state, asking));
  }

  BENCH.draw = () => {
    const { state } = BENCH, view = BENCH.tabs.find(({ name, isWhole }) => isWhole && name === state.view.tab);
    const layout = view ? "whole" : state.versus ? "two" : "one";
    for (const [name, node] of Object.entries(layouts)) node.hidden = name !== layout;
    if (layout !== "one") {
      total.clear();
      BENCH.query.tell("");
    }
    // A view may listen for keys until its signal says that it is gone.
    if (layout !== "whole") whole.clear();
    return view ? drawTab(whole, view, state) : state.versus ? drawTwo(state) : drawOne(state);
  };

  // Shows what an address names. Open posts lie over a page, which stays as it is.
  function follow(address) {
    const state = BENCH.stateAt(address), before = BENCH.state;
    if (address === shown) return null;
    if (state && !before && shown !== null) {
      keepInTab("report", leftAt = { hash: shown, top: scrollY });
      focusInReport = document.activeElement;
    }
    if (before) for (const dialog of all("dialog.form-dialog[open]")) dialog.close();
    keepInTab("shown", shown = address);
    BENCH.state = state;
    root.classList.toggle("exploring", Boolean(state));
    bench.hidden = !state;
    document.title = state ? `${[state.selection, state.versus].filter(Boolean).map(BENCH.titleOf).join(" against ")} · ${reportTitle}` : reportTitle;
    if (state) {
      if (!before || state.selection.query !== before.selection.query) BENCH.query.field.value = state.selection.query ?? "";
      return BENCH.draw();
    }
    whole.clear();
    if (before && address === leftAt.hash) {
      scrollTo(0, leftAt.top);
      if (focusInReport !== SEARCH.field) focusInReport?.focus({ preventScroll: true });
    }
    return null;
  }

  const isFocusLost = () => document.activeElement === document.body || !document.activeElement?.checkVisibility();
  const isAtPosts = () => location.hash.startsWith("#posts?");

  // `scroll` is "top" or "tabs". `replace` leaves no step for Back.
  BENCH.go = (state, { replace = false, scroll = null } = {}) => {
    const address = BENCH.addressOf(state), isEntering = !BENCH.state || isAtPosts();
    // Back comes to the open posts again, and must know what lay under them.
    if (isAtPosts()) history.replaceState({ ...history.state, under: shown }, "");
    panel.close();
    if (address !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", address);
    const drawn = address === shown ? BENCH.draw() : follow(address);
    if (isEntering || scroll === "top") scrollTo(0, 0);
    if (scroll === "tabs") drawn.then(() => shown === address && tabs.scrollIntoView());
    if (isEntering && !matchMedia("(pointer: coarse)").matches) BENCH.query.field.focus({ preventScroll: true });
    else if (isFocusLost()) bench.focus({ preventScroll: true });
  };

  BENCH.leave = () => {
    history.pushState(null, "", location.pathname + location.search + leftAt.hash);
    follow(leftAt.hash);
    if (isFocusLost()) document.getElementById("jump").focus({ preventScroll: true });
  };

  const underPosts = () => history.state?.under ?? shown ?? (history.state?.depth && keptInTab("shown")) ?? "";
  const followHistory = () => follow(isAtPosts() ? underPosts() : location.hash);
  addEventListener("popstate", followHistory);
  // The report's own links and menu may change the address too.
  addEventListener("hashchange", followHistory);

  // The workbench counts posts with their copies. Only for a pair does `distinct` change which those are.
  SIDE_ACTIONS.push((selection) => BENCH.button("Explore these posts", () => explore({ ...selection, distinct: selection.pair && selection.distinct }), { class: "action save" }));
  // Asking starts the server's warming. An error is told by the first part that needs the answer.
  BENCH.asked("overview", {}).catch(() => {});
  // By then the later scripts have added their tabs and actions.
  queueMicrotask(followHistory);
}
