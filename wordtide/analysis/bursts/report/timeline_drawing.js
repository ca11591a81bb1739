// Draws the timeline's view. A burst's band calls `openDays`.
function timelineDrawing(view, openDays) {
  const { LAST, state, daysOf, shown, sumOf, isCollected, burstName, isNarrowed, baselineOn, who, postsOf } = view, { bursts } = DATA.timeline;
  const TICK_ROOM = 64, DATES = 36, LABEL_SIZE = 11.5;
  const label = (x, y, text, more = {}) => svg("text", { x, y, "font-size": 12, fill: PALETTE.muted, ...more }, text);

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
    const highest = daysOf(state.from, state.to).reduce((most, day) => Math.max(most, sumOf(state.layers, day), baselineOn(day)), 1);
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
        state.layers.map((layer, place) => axis.bars(state.layers.slice(0, place + 1), floor, scale, layer.colour)).reverse(),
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

  function drawOverview(overview, width, height) {
    const axis = axisOf(0, LAST, 1, width - 1);
    const highest = axis.days.reduce((most, day) => Math.max(most, sumOf(state.layers, day)), 1);
    const x = axis.x(state.from), span = Math.max(axis.x(state.to + 1) - x, 3);
    overview.setAttribute("viewBox", `0 0 ${width} ${height}`);
    overview.replaceChildren(
      axis.bars(state.layers, height - 2, (height - 5) / highest, PALETTE.unknown),
      svg("rect", { x, y: 1, width: span, height: height - 2, fill: PALETTE.ink, "fill-opacity": 0.06, stroke: PALETTE.muted }),
    );
    return axis;
  }

  return { drawMain, drawOverview };
}
