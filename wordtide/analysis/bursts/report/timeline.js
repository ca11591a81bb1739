// The timeline, with zoom and a switch for each source and community. The posts that it opens are those in view.
if (DATA.timeline) {
  const { known, baseline, bursts } = DATA.timeline;
  const sources = DATA.timeline.sources.map((source, place) => ({ ...source, colour: lookOf("source", source.members.length > 1 ? null : source.members[0], place).colour }));
  const LAST = known.length - 1, TICK_ROOM = 64, DATES = 36, OVERVIEW = 26, LABEL_SIZE = 11.5, MOST_LISTED = 24;
  // No community is ticked until some are wanted alone.
  const state = { from: 0, to: LAST, cursor: null, hidden: new Set(), communities: new Set() };
  // What is stacked: the ticked sources, or the ticked communities within them.
  let layers = sources;

  const daysOf = (from, to) => Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
  const shown = () => sources.filter((source) => !state.hidden.has(source));
  const sumOf = (some, day) => some.reduce((sum, layer) => sum + (layer.posts[day] ?? 0), 0);
  const isCollected = (day) => known[day] && shown().some((source) => source.posts[day] !== null);
  const burstOn = (day) => bursts.find((burst) => burst.from <= day && day <= burst.to);
  const isNarrowed = () => state.hidden.size || state.communities.size;
  // It is the baseline of all posts together.
  const baselineOn = (day) => (isNarrowed() ? null : baseline[day]);
  const label = (x, y, text, more = {}) => svg("text", { x, y, "font-size": 12, fill: PALETTE.muted, ...more }, text);
  const who = () => ({
    source: state.hidden.size ? shown().flatMap(({ members }) => members) : [],
    community: (CELLS?.communities ?? []).map(([value]) => value).filter((value) => state.communities.has(value)),
  });

  // `days` is a burst, or has `from` and `to`.
  function openDays(days) {
    if (CELLS && shown().length) openPosts("", [{ selection: CELLS.selectionOf(days, who()) }]);
  }

  function restack() {
    const { source, community } = who(), names = new Map(CELLS?.communities);
    const layerOf = (value, place) => ({ value, name: names.get(value), colour: lookOf("community", value || null, place).colour, posts: CELLS.daily({ source, community: [value] }) });
    layers = community.length && shown().length ? community.map(layerOf) : shown();
    chart.classList.toggle("by-community", community.length > 0);
    ticked.replaceChildren(...layers.filter((layer) => "value" in layer).map(({ colour, name }) => swatch(colour, name)));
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

  // A panel's scale, and the bars that it draws.
  function axisOf(from, to, left, right) {
    const step = (right - left) / (to - from + 1);
    const x = (day) => left + (clamp(day, from, to + 1) - from) * step;
    const days = daysOf(from, to);
    function bars(some, floor, scale, colour) {
      const d = days.map((day) => `V${(floor - sumOf(some, day) * scale).toFixed(1)}H${x(day + 1).toFixed(2)}`).join("");
      return svg("path", { d: `M${left} ${floor}${d}V${floor}Z`, fill: colour, stroke: colour, "stroke-width": step < 2 ? 0.4 : 0, "pointer-events": "none" });
    }
    return { x, step, days, bars, dayAt: (pixel) => clamp(from + Math.floor((pixel - left) / step), from, to) };
  }

  const burstName = (burst) => burst.name + (burst.aside ? " (a change in collection)" : burst.open ? " (still open)" : "");

  function burstBands(axis, { labels, height: top }, placed, floor) {
    return placed.map((it) => {
      // A little narrower than its days, so that two bursts in a row stay apart.
      const { burst, middle } = it, span = Math.max(axis.x(burst.to + 1) - axis.x(burst.from) - 1.5, 3), x = middle - span / 2;
      const ink = burst.aside ? PALETTE.muted : PALETTE.burstEdge, name = labels.get(it);
      const total = !isNarrowed() ? burst.posts : CELLS && shown().length ? CELLS.total(burst, who()) : postsOf(burst.from, burst.to);
      const open = (event) => { event.preventDefault(); event.stopPropagation(); openDays(burst); };
      return svg(
        "g", CELLS ? { "data-posts": burst.view ?? "", onclick: open, onkeydown: (event) => ["Enter", " "].includes(event.key) && open(event) } : {},
        svg("title", {}, `${burstName(burst)}${burst.words.length ? `, ${burst.period}` : ""}: ${counted(total, "post")}`),
        svg("rect", { x, y: top, width: span, height: floor - top, fill: burst.aside ? PALETTE.aside : PALETTE.burst }),
        svg("rect", { x, y: top - 2, width: span, height: 2, fill: ink }),
        name && [
          svg("rect", { class: "unsaved", x: name.x - name.width / 2, y: name.head, width: name.width, height: Math.max(name.foot - name.head, 24), fill: "transparent" }),
          svg("path", { d: `M${name.x} ${name.foot}V${name.bend}L${clamp(name.x, x, x + span)} ${top - 2}`, fill: "none", stroke: ink, "stroke-width": 0.7 }),
          name.lines.map(({ text, y }) => label(name.x, y, text, { fill: ink, "font-size": LABEL_SIZE, "font-weight": "bold", "text-anchor": "middle" })),
        ],
      );
    });
  }

  // Where days are too narrow to tell apart, by week: the weekday pattern would only blot out the bars.
  function baselinePath(axis, floor, scale) {
    const run = axis.step < 5 ? 7 : 1;
    let d = "", isBroken = true;
    for (let start = 0; start < axis.days.length; start += run) {
      const values = axis.days.slice(start, start + run).map(baselineOn);
      const mean = values.includes(null) ? null : values.reduce((a, b) => a + b) / values.length;
      if (mean !== null) d += `${isBroken ? "M" : "L"}${axis.x(axis.days[start] + values.length / 2)} ${floor - mean * scale}`;
      if (mean !== null && axis.days.length === 1) d += `H${axis.x(state.from)}H${axis.x(state.to + 1)}`;
      isBroken = mean === null;
    }
    return svg("path", { d, fill: "none", stroke: PALETTE.baseline, "stroke-width": 1.4, "pointer-events": "none" });
  }

  // Draws into `picture`, and gives the scale with the top and the floor of the bars.
  function drawMain(picture, width, height) {
    const highest = daysOf(state.from, state.to).reduce((most, day) => Math.max(most, sumOf(layers, day), baselineOn(day)), 1);
    const left = 10 + 7 * number(Math.ceil(highest)).length, axis = axisOf(state.from, state.to, left, width - 2);
    const placed = bursts.filter((burst) => burst.to >= state.from && burst.from <= state.to).map((burst) => ({
      burst, middle: (axis.x(burst.from) + axis.x(burst.to + 1)) / 2,
      words: burst.aside ? ["collection changed"] : burst.words.length ? burst.words : [burst.period.replace(/ \d{4}$/, "")],
      posts: burst.aside ? 0 : burst.posts,
    }));
    const names = burstLabels(placed, width, LABEL_SIZE), top = names.height, floor = height - DATES, scale = (floor - top) / highest / 1.05;
    const power = 10 ** Math.max(Math.floor(Math.log10(highest / 5)), 0);
    const step = [1, 2, 5, 10].map((it) => it * power).find((it) => highest / it <= 5);
    const unknown = axis.days.filter((day) => !isCollected(day));
    picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
    picture.replaceChildren(
      rove(svg("g", { class: "bursts" }, burstBands(axis, names, placed, floor))),
      svg("g", { "pointer-events": "none" },
        daysOf(0, Math.floor(highest / step)).map((mark) => [
          svg("path", { d: `M${left} ${floor - mark * step * scale}H${width}`, stroke: mark ? PALETTE.rule : PALETTE.muted, "stroke-width": 0.7 }),
          label(left - 6, floor - mark * step * scale + 4, number(mark * step), { "text-anchor": "end" }),
        ]),
        // Each layer is painted over the sum of itself and those above it.
        layers.map((layer, place) => axis.bars(layers.slice(0, place + 1), floor, scale, layer.colour)).reverse(),
        svg("path", { d: unknown.map((day) => `M${axis.x(day)} ${floor}H${axis.x(day + 1)}`).join(""), stroke: PALETTE.unknown, "stroke-width": 6 }),
        baselinePath(axis, floor, scale),
        ticksOf(axis.days, (width - left) / TICK_ROOM).map(([day, lines]) => [
          svg("path", { d: `M${axis.x(day + 0.5)} ${floor}v4`, stroke: PALETTE.muted }),
          lines.map((line, row) => label(clamp(axis.x(day + 0.5), 20, width - 20), floor + 17 + 14 * row, line, { "text-anchor": "middle" })),
        ]),
      ),
    );
    return { ...axis, top, floor, bursts: placed.length, unnamed: placed.length - names.labels.size };
  }

  function drawOverview(width) {
    const axis = axisOf(0, LAST, 1, width - 1);
    const highest = axis.days.reduce((most, day) => Math.max(most, sumOf(layers, day)), 1);
    const x = axis.x(state.from), span = Math.max(axis.x(state.to + 1) - x, 3);
    overview.setAttribute("viewBox", `0 0 ${width} ${OVERVIEW}`);
    overview.replaceChildren(
      axis.bars(layers, OVERVIEW - 2, (OVERVIEW - 5) / highest, PALETTE.unknown),
      svg("rect", { x, y: 1, width: span, height: OVERVIEW - 2, fill: PALETTE.ink, "fill-opacity": 0.06, stroke: PALETTE.muted }),
    );
    return axis;
  }

  function mark(from, to) {
    filled(marker, { x: axes.main.x(from), width: from === null ? 0 : Math.max(axes.main.x(to + 1) - axes.main.x(from), 1) }, []);
  }

  const postsOf = (from, to) => daysOf(from, to).reduce((sum, day) => sum + sumOf(layers, day), 0);
  const postsInView = () => postsOf(state.from, state.to);

  // A few stray posts years before the rest would squeeze all that happened into a corner.
  function openingDays() {
    const STRAY = 0.005, AT_MOST = 0.6, stray = STRAY * postsOf(0, LAST);
    const edge = (days) => { let sum = 0; return days.find((day) => (sum += sumOf(layers, day)) > stray) ?? days[0]; };
    const from = Math.min(edge(daysOf(0, LAST)), bursts[0]?.from ?? LAST), to = Math.max(edge(daysOf(0, LAST).reverse()), bursts.at(-1)?.to ?? 0);
    const margin = Math.max(14, Math.round((to - from) / 12)), days = { from: Math.max(from - margin, 0), to: Math.min(to + margin, LAST) };
    return days.to - days.from < AT_MOST * LAST ? days : {};
  }

  // What is in view, for a paper: each layer's posts a day, which are unknown where none were collected.
  function figureInView() {
    const variable = state.communities.size ? "community" : "source", days = daysOf(state.from, state.to);
    const inView = bursts.filter((burst) => burst.to >= state.from && burst.from <= state.to);
    const hasBaseline = days.some((day) => baselineOn(day) !== null);
    const draw = (width) => { const picture = svg("svg"); drawMain(picture, width, Math.round(200 + width / 10)); return picture; };
    const only = Object.entries(who()).filter(([, values]) => values.length)
      .map(([name]) => `Only the ${name === "source" ? "sources" : "communities"}: ${(name === "source" ? shown() : layers).map((layer) => layer.name).join(", ")}.`);
    const caption = figure.querySelector("figcaption").innerText.replace(/\s+/g, " ").trim();
    return {
      title: `Posts a day, ${periodOfDays(state.from, state.to)}`, picture: main, draw, note: [caption, ...only].join(" "),
      legend: [
        ...(layers.length > 1 || isNarrowed() ? layers : []),
        hasBaseline && { name: "baseline", colour: PALETTE.baseline, line: true },
        inView.some((burst) => !burst.aside) && { name: "burst", colour: PALETTE.burst },
        inView.some((burst) => burst.aside) && { name: "change in collection", colour: PALETTE.aside },
        !days.every(isCollected) && { name: "not collected", colour: PALETTE.unknown },
      ].filter(Boolean),
      rows: days.flatMap((day) => layers.map((layer) => ({
        day: isoOfDay(day), [variable]: layer.name, posts: isCollected(day) ? layer.posts[day] : null,
        ...(hasBaseline && { baseline_of_all: baselineOn(day) }), burst: burstOn(day) ? burstName(burstOn(day)) : null,
      }))),
    };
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
    const parts = layers.filter((layer) => layer.posts[day]).map((layer) => `${layer.name} ${number(layer.posts[day])}`), burst = burstOn(day);
    const facts = [
      isCollected(day) ? counted(sumOf(layers, day), "post") : "not collected",
      layers.length > 1 && parts.slice(0, 4).join(", ") + (parts.length > 4 ? "…" : ""),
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
    axes.main = drawMain(main, width, Math.round(215 + width / 40) - (span === LAST ? 0 : OVERVIEW));
    main.append(filled(marker, { y: axes.main.top, height: axes.main.floor - axes.main.top }, []));
    axes.overview = drawOverview(width);
    point(state.cursor);
    for (const [end, field] of Object.entries(fields)) if (field !== typing?.field) field.value = isoOfDay(state[end]);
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

  // A typed day is always taken, as near as the timeline reaches, and whatever else had to change is said.
  // A field tells of each half-typed date too, so each is set against the range from before the typing began.
  function takeDay(end, field, isDone) {
    typing ??= { field, from: state.from, to: state.to };
    const typed = dayOfIso(field.value), day = clamp(typed, 0, LAST), told = [];
    if (!isDone && !(field.value >= "1000")) return;
    const ends = { from: typing.from, to: typing.to, [end]: Number.isNaN(typed) ? typing[end] : day };
    if (Number.isNaN(typed)) told.push(`That is no whole date, so the ${end === "from" ? "first" : "last"} day stays ${periodOfDays(ends[end], ends[end])}.`);
    else if (typed !== day) told.push(`The posts ${day || typed > 0 ? "end" : "begin"} on ${periodOfDays(day, day)}.`);
    if (ends.from > ends.to) {
      Object.assign(ends, end === "from" ? { to: LAST } : { from: 0 });
      told.push(end === "from" ? `That is after the last day, which is now ${periodOfDays(LAST, LAST)}.` : `That is before the first day, which is now ${periodOfDays(0, 0)}.`);
    }
    if (isDone) typing = null;
    zoomTo(ends.from, ends.to);
    notice.textContent = told.join(" ");
  }

  function dateField(end) {
    const field = html("input", { type: "date", min: isoOfDay(0), max: isoOfDay(LAST), "aria-label": end === "from" ? "First day" : "Last day" });
    const finish = () => (typing || !field.value) && takeDay(end, field, true);
    return filled(field, { onchange: () => takeDay(end, field, field !== document.activeElement), onblur: finish, onkeydown: (event) => event.key === "Enter" && finish() }, []);
  }

  function sourceSwitch(source) {
    const onchange = (event) => { state.hidden[event.target.checked ? "delete" : "add"](source); restack(); };
    return html("label", { class: "source" }, sources.length > 1 && html("input", { type: "checkbox", checked: "", onchange }), swatch(source.colour, source.name));
  }

  // A study can have thousands, so the list has the largest, and a field finds the others.
  function communitySwitches() {
    const { communities, unswitched } = CELLS;
    const everyone = html("input", { type: "checkbox", checked: "", onchange: () => { state.communities.clear(); changed(); } });
    const switches = communities.map(([value, name]) => {
      const onchange = (event) => { state.communities[event.target.checked ? "add" : "delete"](value); changed(); };
      const box = html("input", { type: "checkbox", onchange });
      return { value, box, way: searchable(name), node: html("label", {}, box, html("bdi", {}, name)) };
    });
    const field = communities.length > MOST_LISTED && html("input", { type: "search", placeholder: "Find a community", "aria-label": "Find a community", oninput: list });
    const rest = html("p", { class: "note" }), boxes = html("div", { class: "switches" }, html("label", {}, everyone, "All communities"), switches.map(({ node }) => node));
    const fold = html("div", { class: "communities", id: "timeline-communities", role: "group", "aria-label": "Communities", hidden: "" }, field, boxes, rest);
    const toggle = button("Communities", () => { toggle.ariaExpanded = fold.hidden; fold.hidden = !fold.hidden; });

    function list() {
      const wanted = searchable(field ? field.value.replace(/^\s*\/?r\//i, "") : "");
      const found = switches.filter(({ way }) => way.includes(wanted)), listed = found.slice(0, MOST_LISTED);
      for (const it of switches) it.node.hidden = !listed.includes(it) && !it.box.checked;
      rest.textContent = [
        !found.length && "None with a switch has that name.",
        found.length > listed.length && `Type to find ${number(found.length - listed.length)} more.`,
        unswitched && `Smaller ones (${number(unswitched)}) count under “All communities”, and ${DATA.live ? "Explore" : "the command “wordtide explore”"} shows each alone.`,
      ].filter(Boolean).join(" ");
    }

    function changed() {
      for (const { value, box } of switches) box.checked = state.communities.has(value);
      everyone.checked = !state.communities.size;
      toggle.textContent = everyone.checked ? "Communities" : `Communities: ${state.communities.size}`;
      restack();
    }

    list();
    return { fold, toggle: filled(toggle, { "aria-expanded": "false", "aria-controls": fold.id }, []) };
  }

  function zoomToBurst(event) {
    const burst = bursts[event.target.value];
    if (burst) zoomTo(Math.max(burst.from - 10, 0), Math.min(burst.to + 10, LAST));
    event.target.value = burst ? bursts.indexOf(burst) : "";
  }

  const swatch = (colour, name, height = 11, more = {}) => html("span", more, html("i", { style: `background: ${colour}; height: ${height}px` }), html("bdi", {}, name));
  const button = (text, onclick, name = null) => html("button", { class: "action", onclick, "aria-label": name }, text);
  const axes = {}, figure = document.getElementById("timeline-figure");
  // The field that is being typed in, with the range from before that.
  let typing = null;
  const fields = { from: dateField("from"), to: dateField("to") };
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
  const ticked = html("span", { class: "ticked" }), communities = CELLS?.communities.length ? communitySwitches() : null;
  const chart = html(
    "div", { class: "chart scripted" },
    readout, main, overview,
    html(
      "div", { class: "controls range" },
      html("span", { class: "dates" }, fields.from, " to ", fields.to),
      Object.values(buttons),
      bursts.length && menu, communities?.toggle,
      html("span", { class: "uses" }, !DATA.inNotebook && saveControl(figureInView), CELLS && read),
    ),
    notice, communities?.fold,
    html(
      "div", { class: "controls key" }, sources.length > 1 && sources.map(sourceSwitch), ticked,
      baseline.some((value) => value !== null) && swatch(PALETTE.baseline, "baseline", 2, { class: "of-all" }),
      bursts.some((burst) => !burst.aside) && swatch(PALETTE.burst, "burst"),
      bursts.some((burst) => burst.aside) && swatch(PALETTE.aside, "change in collection"),
      known.includes(0) && swatch(PALETTE.unknown, "not collected", 6),
    ),
  );
  const centreOn = (day) => zoomTo(day - (state.to - state.from) / 2, day + (state.to - state.from) / 2);
  onDrag("main", main, (a, b) => mark(Math.min(a, b), Math.max(a, b)), (a, b, isDragged) => (isDragged ? zoomTo(Math.min(a, b), Math.max(a, b)) : point(b)));
  onDrag("overview", overview, (_, day) => centreOn(day), (_, day) => centreOn(day));
  // A finger has no other way to read a day's count, so only a mouse opens it.
  main.addEventListener("click", (event) => {
    const day = dayUnder(event);
    if (event.pointerType === "mouse" && sumOf(layers, day)) openDays({ from: day, to: day });
  });
  figure.prepend(chart);
  Object.assign(state, openingDays());
  draw();
  onResize(chart, draw);
}
