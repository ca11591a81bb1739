// Puts the timeline together, and answers the pointer and the keys. The posts that it opens are those in view.
if (DATA.timeline) {
  const view = timelineView(), { drawMain, drawOverview } = timelineDrawing(view, openDays);
  const { LAST, sources, state, shown, sumOf, isCollected, burstOn, isNarrowed, baselineOn, who, postsOf, postsInView } = view;
  const { known, baseline, bursts } = DATA.timeline, OVERVIEW = 26;

  // `days` is a burst, or has `from` and `to`.
  function openDays(days) {
    if (CELLS && shown().length) openPosts("", [{ selection: CELLS.selectionOf(days, who()) }]);
  }

  function restack() {
    view.stack();
    chart.classList.toggle("by-community", state.communities.size > 0);
    ticked.replaceChildren(...state.layers.filter((layer) => "value" in layer).map(({ colour, name }) => keySwatch(colour, name)));
    draw();
  }

  function zoomTo(from, to) {
    const span = clamp(Math.round(to - from), 0, LAST);
    state.from = clamp(Math.round((from + to - span) / 2), 0, LAST - span);
    state.to = state.from + span;
    if (state.cursor < state.from || state.cursor > state.to) state.cursor = null;
    notice.textContent = menu.value = "";
    draw();
  }

  function zoomBy(factor) {
    const middle = (state.cursor ?? (state.from + state.to) / 2) + 0.5, days = Math.max(Math.floor((state.to + 1 - state.from) * factor), 1);
    const from = state.cursor === null ? Math.round(middle - days / 2) : Math.ceil(middle - 0.5 - (middle - 0.5 - state.from) * factor);
    zoomTo(from, from + days - 1);
  }

  function mark(from, to) {
    filled(marker, { x: axes.main.x(from), width: from === null ? 0 : Math.max(axes.main.x(to + 1) - axes.main.x(from), 1) }, []);
  }

  function point(day) {
    state.cursor = day;
    mark(day, day);
    if (day === null) {
      const { unnamed } = axes.main;
      const hint = unnamed ? `Zoom in for the names of ${counted(unnamed, "smaller burst")}.` : CELLS && axes.main.bursts ? "Drag to zoom, or click a burst for its posts." : "Drag to zoom.";
      readout.replaceChildren(html("b", {}, "Posts a day"), ` · ${number(postsInView())} in view${state.to - state.from < LAST ? `, of ${number(postsOf(0, LAST))}` : ""}. `, html("span", { class: "quiet" }, shown().length ? hint : "Tick a source."));
      return;
    }
    const parts = state.layers.filter((layer) => layer.posts[day]).map((layer) => `${layer.name} ${number(layer.posts[day])}`), burst = burstOn(day);
    const facts = [
      isCollected(day) ? counted(sumOf(state.layers, day), "post") : "not collected",
      state.layers.length > 1 && parts.slice(0, 4).join(", ") + (parts.length > 4 ? "…" : ""),
      baselineOn(day) !== null && `baseline ${number(baselineOn(day))}`,
      burst && (burst.aside ? "change in collection" : `burst: ${burst.name}`),
    ];
    readout.replaceChildren(html("b", {}, periodOfDays(day, day)), ` · ${facts.filter(Boolean).join(" · ")}`);
  }

  function draw() {
    const width = chart.clientWidth, span = state.to - state.from;
    if (!width) return;
    // The overview takes its room from the bars, so that no control moves under the pointer.
    overview.style.display = span === LAST ? "none" : "";
    axes.main = drawMain(main, width, Math.round(230 + width / 30) - (span === LAST ? 0 : OVERVIEW));
    main.append(filled(marker, { y: axes.main.top, height: axes.main.floor - axes.main.top }, []));
    axes.overview = drawOverview(overview, width, OVERVIEW);
    point(state.cursor);
    dates.showRange();
    buttons.closer.ariaDisabled = span === 0;
    buttons.further.ariaDisabled = buttons.whole.ariaDisabled = span === LAST;
    const posts = postsInView();
    read.textContent = posts ? `Read ${counted(posts, "post")}` : "No posts";
    read.ariaDisabled = !posts;
    figure.classList.toggle("narrowed", Boolean(isNarrowed()));
  }

  // Calls back with the first and the present day of a drag. Less than a few pixels is a click.
  function onDrag(name, node, moved, ended) {
    let start = null, isDragged = false;
    const dayOf = (clientX) => axes[name].dayAt(clientX - node.getBoundingClientRect().left);
    node.addEventListener("pointerdown", (event) => { [start, isDragged] = [event.clientX, false]; });
    node.addEventListener("pointermove", (event) => {
      if (!event.buttons) start = null;
      if (start === null || (!isDragged && Math.abs(event.clientX - start) < 6)) return;
      isDragged = true;
      node.setPointerCapture(event.pointerId);
      moved(dayOf(start), dayOf(event.clientX));
    });
    node.addEventListener("pointerup", (event) => {
      if (start !== null) ended(dayOf(start), dayOf(event.clientX), isDragged);
      start = null;
    });
    node.addEventListener("click", (event) => { if (isDragged) event.stopImmediatePropagation(); isDragged = false; }, { capture: true });
  }

  function onKey(event) {
    if (event.target !== main || event.ctrlKey || event.metaKey || event.altKey) return;
    const walk = (days) => {
      const day = clamp(state.cursor === null ? state.from : state.cursor + days, 0, LAST);
      const shift = day - clamp(day, state.from, state.to);
      if (shift) zoomTo(state.from + shift, state.to + shift);
      point(day);
    };
    const day = { from: state.cursor, to: state.cursor };
    const action = {
      ArrowLeft: () => walk(event.shiftKey ? -7 : -1), ArrowRight: () => walk(event.shiftKey ? 7 : 1),
      "+": () => zoomBy(0.5), "=": () => zoomBy(0.5), "-": () => zoomBy(2), 0: () => zoomTo(0, LAST),
      Enter: () => openDays(state.cursor === null ? state : (!event.shiftKey && burstOn(state.cursor)) || day),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  function zoomToBurst(event) {
    const burst = bursts[event.target.value];
    if (burst) zoomTo(Math.max(burst.from - 10, 0), Math.min(burst.to + 10, LAST));
    event.target.value = burst ? bursts.indexOf(burst) : "";
  }

  const button = (text, onclick, name = null) => html("button", { class: "action", onclick, "aria-label": name }, text);
  const axes = {}, figure = document.getElementById("timeline-figure");
  const dates = dateFields(view, zoomTo, (text) => { notice.textContent = text; });
  const buttons = {
    closer: button("+", () => zoomBy(0.5), "Zoom in"),
    further: button("−", () => zoomBy(2), "Zoom out"),
    whole: button("All days", () => zoomTo(0, LAST)),
  };
  const menu = html(
    "select", { "aria-label": "Zoom to a burst", onchange: zoomToBurst },
    html("option", { value: "" }, "Zoom to a burst"),
    bursts.map((burst, place) => html("option", { value: place }, burst.words.length ? `${burst.name} (${burst.period})` : burst.period)),
  );
  const read = filled(button("", () => postsInView() && openDays({ from: state.from, to: state.to })), { class: "action read" }, []);
  const marker = svg("rect", { fill: PALETTE.ink, opacity: 0.18, "pointer-events": "none" });
  const dayUnder = (event) => axes.main.dayAt(event.clientX - main.getBoundingClientRect().left);
  const main = svg("svg", {
    class: "main", tabindex: 0, role: "group", onkeydown: onKey,
    "aria-label": `Posts a day. The arrow keys go from day to day, and plus and minus zoom.${CELLS ? " Enter opens a burst's posts, and with Shift the day's." : ""}`,
    onpointermove: (event) => event.buttons || point(dayUnder(event)),
    onpointerleave: (event) => event.pointerType === "mouse" && point(null),
  });
  const overview = svg("svg", { class: "overview", "aria-hidden": "true" });
  const readout = html("p", { class: "readout", role: "status" }), notice = html("p", { class: "notice", role: "status" });
  const ticked = html("span", { class: "ticked" }), communities = CELLS?.communities.length ? communitySwitches(view, restack) : null;
  const chart = html(
    "div", { class: "chart scripted" },
    readout, main, overview,
    html(
      "div", { class: "controls range" },
      dates.node,
      Object.values(buttons),
      bursts.length && menu, communities?.toggle,
      html("span", { class: "uses" }, !DATA.inNotebook && saveControl(() => timelineForPaper(view, drawMain, figure)), CELLS && read),
    ),
    notice, communities?.fold,
    html(
      "div", { class: "controls key" }, sources.length > 1 && sources.map((source) => sourceSwitch(view, source, restack)), ticked,
      baseline.some((value) => value !== null) && keySwatch(PALETTE.baseline, "baseline", 2, { class: "of-all" }),
      bursts.some((burst) => !burst.aside) && keySwatch(PALETTE.burst, "burst"),
      bursts.some((burst) => burst.aside) && keySwatch(PALETTE.aside, "change in collection"),
      known.includes(0) && keySwatch(PALETTE.unknown, "not collected", 6),
    ),
  );
  const centreOn = (day) => zoomTo(day - (state.to - state.from) / 2, day + (state.to - state.from) / 2);
  onDrag("main", main, (a, b) => mark(Math.min(a, b), Math.max(a, b)), (a, b, isDragged) => (isDragged ? zoomTo(Math.min(a, b), Math.max(a, b)) : point(b)));
  onDrag("overview", overview, (_, day) => centreOn(day), (_, day) => centreOn(day));
  // A finger has no other way to read a day's count, so only a mouse opens it.
  main.addEventListener("click", (event) => {
    const day = dayUnder(event);
    if (event.pointerType === "mouse" && sumOf(state.layers, day)) openDays({ from: day, to: day });
  });
  figure.prepend(chart);
  Object.assign(state, view.openingDays());
  draw();
  onResize(chart, draw);
}
