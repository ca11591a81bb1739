// The chart of a trend. Its axis is in days, so a short month or a part of a week is as wide as it is long.
{
  const FOOT = 34, NAME_SIZE = 11, THIN = 30, TICK_ROOM = 62, MOST_BANDS = 4;
  const label = (x, y, text, more = {}) => svg("text", { x, y, "font-size": 12, fill: PALETTE.muted, ...more }, text);
  const dashesOf = ({ dashes }, width) => (dashes.length ? dashes.map((dash) => dash * width).join(" ") : null);

  BENCH.isMostlyThin = ({ points }) => points.filter((point) => point?.of >= THIN).length * 2 < points.filter((point) => point?.of).length;

  BENCH.swatch = (look) => svg(
    "svg", { class: "swatch", viewBox: "0 0 24 10", "aria-hidden": "true" },
    svg("path", { d: "M0 5H24", stroke: look.colour, "stroke-width": 2.5, "stroke-dasharray": dashesOf(look, 2) }),
  );

  // Runs of neighbours that pass a test, as lists of places.
  function runsOf(items, passes) {
    const runs = [];
    items.forEach((item, place) => {
      if (!passes(item, place)) return;
      if (runs.at(-1)?.at(-1) === place - 1) runs.at(-1).push(place);
      else runs.push([place]);
    });
    return runs;
  }

  // What a chart shows, apart from its size.
  function modelOf({ periods, series, show }) {
    const spans = periods.map((period) => [BENCH.dayNumber(period.first_day), BENCH.dayNumber(period.last_day) + 1]);
    const valueOf = (point) => (point && (show === "posts" || point.of) ? point[show] : null);
    const points = series.flatMap((each) => each.points).filter((point) => valueOf(point) !== null);
    const isThin = (point) => show === "share" && point.of < THIN, isFirm = (point) => valueOf(point) !== null && !isThin(point);
    const highestOf = (some) => some.reduce((most, point) => Math.max(most, valueOf(point)), 0);
    const highest = highestOf(points.filter(isFirm)) || highestOf(points) || (show === "posts" ? 1 : 0.01);
    const gaps = runsOf(periods, (_, place) => series.length && series.every((each) => each.points[place] === null));
    const bursts = BENCH.bursts.filter((burst) => !burst.aside && burst.to >= spans[0][0] && burst.from < spans.at(-1)[1]);
    // A band that is mostly off the scale would only be a grey wall.
    const fits = (bounded) => bounded.filter((point) => point.high <= 1.5 * highest).length * 2 > bounded.length;
    const banded = show === "share" && series.length <= MOST_BANDS ? series.map((each) => each.points).filter((own) => fits(own.filter((point) => isFirm(point) && typeof point.low === "number"))) : [];
    return { periods, series, show, spans, valueOf, isFirm, highest, gaps, bursts, banded, hasThin: points.some(isThin) };
  }

  function frameOf({ spans, show, highest, bursts }, width, height) {
    const power = 10 ** Math.floor(Math.log10(highest / 5));
    const step = Math.max([1, 2, 5, 10].map((each) => each * power).find((each) => highest / each <= 5.2), show === "posts" ? 1 : 0);
    const ceiling = show === "share" ? Math.min(highest * 1.15, 1) : highest * 1.05;
    const levels = Array.from({ length: Math.floor(ceiling / step + 1e-9) + 1 }, (_, mark) => mark * step)
      .map((value) => ({ value, text: show === "posts" ? number(value) : `${Number((100 * value).toPrecision(6))}%` }));
    const left = 12 + 7 * Math.max(...levels.map(({ text }) => text.length), 3), [first, end] = [spans[0][0], spans.at(-1)[1]];
    const x = (day) => left + ((clamp(day, first, end) - first) / (end - first)) * (width - left - 2);
    const named = bursts.map((burst) => ({ burst, posts: burst.posts, middle: (x(burst.from) + x(burst.to + 1)) / 2, words: burst.words.length ? burst.words : [burst.period.replace(/ \d{4}$/, "")] }));
    const names = { ...burstLabels(named, width, NAME_SIZE), bursts: named }, top = names.height, floor = top + height;
    const y = (value) => floor - (Math.min(value, ceiling) / ceiling) * height;
    const middle = (place) => (x(spans[place][0]) + x(spans[place][1])) / 2;
    const box = (from, to, more) => svg("rect", { x: x(from), y: top, width: Math.max(x(to) - x(from), 1), height, ...more });
    return { width, left, top, names, floor, ceiling, levels, first, end, x, y, middle, box, placeAt: (pixel) => Math.max(spans.findLastIndex(([day]) => x(day) <= pixel), 0) };
  }

  function burstMarks({ names, box, top, x }) {
    return names.bursts.map((named) => {
      const { from, to } = named.burst, name = names.labels.get(named), ink = PALETTE.burstEdge;
      // A little narrower than its days, so that two bursts in a row stay apart.
      const width = Math.max(x(to + 1) - x(from) - 1.5, 2);
      return [
        box(from, to + 1, { width, fill: PALETTE.burst, class: "burst" }),
        box(from, to + 1, { width, fill: ink, y: top - 2, height: 2 }),
        name && [
          svg("path", { d: `M${name.x} ${name.foot}V${name.bend}L${clamp(name.x, x(from), x(from) + width)} ${top - 2}`, fill: "none", stroke: ink, "stroke-width": 0.7 }),
          name.lines.map(({ text, y }) => label(name.x, y, text, { fill: ink, "font-size": NAME_SIZE, "text-anchor": "middle" })),
        ],
      ];
    });
  }

  function bars({ periods, spans }, { x, y, floor }, { points, look }) {
    return [false, true].map((isPartial) => {
      const d = points.map((point, place) => {
        if (!point?.posts || periods[place].is_partial !== isPartial) return "";
        const [from, to] = spans[place].map(x), gap = to - from > 4 ? Math.min((to - from) / 10, 6) : 0;
        return `M${from + gap} ${floor}V${Math.min(y(point.posts), floor - 1)}H${to - gap}V${floor}Z`;
      }).join("");
      return svg("path", { d, fill: look.colour, opacity: isPartial ? 0.45 : 1 });
    });
  }

  function line({ periods, valueOf, isFirm, banded }, { y, middle, ceiling, width }, { points, look }) {
    const at = (place, value = valueOf(points[place])) => `${middle(place).toFixed(1)} ${y(value).toFixed(1)}`;
    const runs = runsOf(points, isFirm), drawn = runsOf(points, (point) => valueOf(point) !== null), stroke = width / points.length < 3 ? 1.2 : 2;
    const alone = new Set([...runs, ...drawn].filter((run) => run.length === 1).flat()), isMarked = (place) => alone.has(place) || width / points.length > 24;
    const path = (some, more) => svg("path", {
      d: some.map((run) => `M${run.map((place) => at(place)).join("L")}`).join(""), fill: "none", stroke: look.colour, "stroke-width": stroke, "stroke-dasharray": dashesOf(look, stroke), ...more,
    });
    const bands = banded.includes(points) ? runsOf(points, (point) => isFirm(point) && typeof point.low === "number") : [];
    // A period with no neighbour has no width between middles, so its interval is a bar.
    const bar = (place) => `M${at(place, points[place].high)}m-3 0h6V${y(points[place].low).toFixed(1)}h-6Z`;
    const band = (run) => run.length === 1 ? bar(run[0]) : `M${[...run.map((place) => at(place, points[place].high)), ...run.toReversed().map((place) => at(place, points[place].low))].join("L")}Z`;
    const marker = (point, place) => {
      if (valueOf(point) === null) return null;
      const hollow = { fill: "white", stroke: look.colour, "stroke-width": 1.2 };
      if (valueOf(point) > ceiling) return svg("path", { d: `M${at(place)}l4 7h-8z`, ...hollow });
      if (!isFirm(point)) return isMarked(place) && svg("circle", { cx: middle(place), cy: y(valueOf(point)), r: 2.5, ...hollow });
      if (periods[place].is_partial) return svg("path", { d: `M${at(place)}m-3 -3h6v6h-6z`, ...hollow });
      return isMarked(place) && svg("circle", { cx: middle(place), cy: y(valueOf(point)), r: 2.5, fill: look.colour });
    };
    return [
      svg("path", { d: bands.map(band).join(""), fill: look.colour, opacity: 0.13, class: "band" }),
      drawn.flat().length > runs.flat().length && path(drawn, { "stroke-width": 1, "stroke-opacity": 0.45, "stroke-dasharray": null }),
      path(runs, { class: "line" }),
      points.map(marker),
    ];
  }

  const hasBars = ({ show, series }) => show === "posts" && series.length === 1;

  function marksOf(model, frame) {
    const { x, y, left, floor, width } = frame, days = Array.from({ length: frame.end - frame.first }, (_, offset) => frame.first + offset);
    return [
      burstMarks(frame),
      model.gaps.map((run) => frame.box(model.spans[run[0]][0], model.spans[run.at(-1)][1], { fill: PALETTE.aside, opacity: 0.6, class: "gap" })),
      frame.levels.map(({ value, text }) => [
        svg("path", { d: `M${left} ${y(value)}H${width}`, stroke: value ? PALETTE.rule : PALETTE.muted, "stroke-width": 0.7 }),
        label(left - 6, y(value) + 4, text, { "text-anchor": "end" }),
      ]),
      ticksOf(days, (width - left) / TICK_ROOM, (day) => new Date(day * DAY)).map(([day, lines]) => [
        svg("path", { d: `M${x(day + 0.5)} ${floor}v4`, stroke: PALETTE.muted }),
        lines.map((text, row) => label(clamp(x(day + 0.5), 20, width - 20), floor + 17 + 14 * row, text, { "text-anchor": "middle" })),
      ]),
      model.series.map((each) => (hasBars(model) ? bars : line)(model, frame, each)),
    ];
  }

  function keyOf(model, isLimited) {
    const patch = (colour, opacity = 1) => html("i", { style: `background: ${colour}; opacity: ${opacity}` });
    const colour = model.series.length === 1 ? model.series[0].look.colour : PALETTE.muted;
    const hasPartial = model.periods.some((period, place) => period.is_partial && model.series.some((each) => each.points[place] && (model.show === "posts" || model.isFirm(each.points[place]))));
    return [
      model.banded.length && html("span", {}, patch(colour, 0.2), "95% interval", BENCH.explain("95% interval")),
      model.bursts.length && html("span", {}, patch(PALETTE.burst), "burst", BENCH.explain("burst")),
      model.gaps.length && html("span", {}, patch(PALETTE.aside), isLimited ? "not collected, or outside the limits" : "nothing collected"),
      model.hasThin && html("span", {}, html("i", { style: `background: ${colour}; opacity: 0.4; height: 1px` }), "thin period", BENCH.explain("thin period")),
      hasPartial && html("span", {}, hasBars(model) ? patch(colour, 0.45) : "□ ", "lacks some days"),
    ];
  }

  // `series` is a list of { label, look, points }, with a point or null for each period. `onDays` gets a first and a last day.
  BENCH.chart = ({ name, onDays, isLimited, height = 185, ...given }) => {
    let model = modelOf(given), frame = null, cursor = null, anchor = null, start = null, isDragged = false;
    const { periods } = model;
    const brush = svg("g", { class: "unsaved" });
    const tip = html("div", { class: "tip", role: "status" }), key = html("div", { class: "controls key" });

    function tell(from, to) {
      const told = (point) => (point?.of ? [html("b", {}, number(point.posts)), ` of ${counted(point.of, "post")} · `, html("b", {}, BENCH.percent(point.posts / point.of))] : point ? "no posts at all" : "no data");
      const summed = (points) => points.slice(from, to + 1).filter(Boolean).reduce((sum, point) => ({ posts: point.posts + (sum?.posts ?? 0), of: point.of + (sum?.of ?? 0) }), null);
      const burst = from === to && model.bursts.find((each) => each.from < model.spans[to][1] && each.to >= model.spans[from][0]);
      return [
        html("p", {}, html("b", {}, BENCH.period(periods[from].first_day, periods[to].last_day)), from === to && periods[from].is_partial && model.series.some((each) => each.points[from]) && " (lacks some days)"),
        model.series.map((each) => html(
          "p", {}, model.series.length > 1 && [BENCH.swatch(each.look), html("bdi", {}, each.label), ": "], told(summed(each.points)),
          from === to && model.series.length <= MOST_BANDS && typeof each.points[from]?.low === "number" && html("span", { class: "quiet" }, ` (${BENCH.interval(each.points[from])})`),
        )),
        burst && html("p", { class: "quiet" }, BENCH.sliceTitle(burst.slice)),
        html("p", { class: "quiet on-touch" }, "Tap again to keep only these days."),
      ];
    }

    const chosen = () => [Math.min(anchor ?? cursor, cursor), Math.max(anchor ?? cursor, cursor)];

    function point(place, from = null) {
      [cursor, anchor] = [place, from];
      BENCH.refill(tip, place !== null && tell(...chosen()));
      BENCH.refill(brush, place !== null && frame.box(model.spans[chosen()[0]][0], model.spans[chosen()[1]][1], { fill: PALETTE.ink, opacity: 0.12 }));
      if (place === null) return;
      const middle = frame.middle(place), beside = middle > frame.width / 2 ? middle - tip.offsetWidth - 16 : middle + 16;
      tip.style.left = `${clamp(beside, 0, Math.max(frame.width - tip.offsetWidth, 0))}px`;
    }

    const narrow = () => onDays(periods[chosen()[0]].first_day, periods[chosen()[1]].last_day);
    const placeOf = (event) => frame.placeAt(event.clientX - picture.getBoundingClientRect().left);

    const picture = svg("svg", {
      class: "main", tabindex: 0, role: "application", "data-focus": "chart",
      "aria-label": `${name}. The arrow keys go from period to period, with Shift they take several, and Enter keeps only those days.`,
      onpointerdown: (event) => { if (!event.button) [start, isDragged] = [{ x: event.clientX, place: placeOf(event), wasShown: cursor === placeOf(event) }, false]; },
      onpointermove: (event) => {
        if (!event.buttons) start = null;
        if (start && Math.abs(event.clientX - start.x) > 6) {
          isDragged = true;
          picture.setPointerCapture(event.pointerId);
        }
        if (start ? isDragged : cursor !== placeOf(event)) point(placeOf(event), start?.place ?? null);
      },
      onpointerup: (event) => {
        if (!start) return;
        // A finger cannot hover, so its first tap only tells the numbers.
        const isMeant = isDragged || start.wasShown || event.pointerType === "mouse";
        point(placeOf(event), start.place);
        start = null;
        if (isMeant) narrow();
      },
      onpointercancel: () => { start = null; point(null); },
      onpointerleave: (event) => event.pointerType === "mouse" && !start && point(null),
      onblur: () => start || point(null),
      onkeydown: (event) => {
        const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
        if (event.altKey || event.ctrlKey || event.metaKey) return;
        if (step) point(clamp((cursor ?? -1) + step, 0, periods.length - 1), event.shiftKey ? anchor ?? cursor : null);
        else if (event.key === "Enter" && cursor !== null) narrow();
        else if (event.key === "Escape") point(null);
        else return;
        event.preventDefault();
      },
    });
    const node = html("div", { class: "chart trend-chart" }, picture, tip);

    function paint(target, width) {
      const made = frameOf(model, width, height);
      target.setAttribute("viewBox", `0 0 ${width} ${made.floor + FOOT}`);
      target.replaceChildren();
      filled(target, {}, marksOf(model, made));
      return made;
    }

    function draw() {
      BENCH.refill(key, keyOf(model, isLimited));
      frame = paint(picture, node.clientWidth || frame?.width || 1000);
      picture.append(brush);
      point(cursor, anchor);
    }

    draw();
    // Before the browser paints, so that no drawing of another width is seen.
    new ResizeObserver(() => node.clientWidth && node.clientWidth !== frame.width && draw()).observe(node);
    return {
      node, key, picture,
      update(series) { model = modelOf({ ...given, series }); draw(); },
      drawnAt(width) { const copy = svg("svg"); paint(copy, width); return copy; },
    };
  };
}
