// A selection's trend, and the table of its groups.
{
  const PERIODS = [["day", "Day"], ["week", "Week"], ["month", "Month"]], MOST_LINES = 5, GROUPS_A_PAGE = 12;

  // Unless the address names the periods, the server chooses them.
  BENCH.everyOf = (view) => PERIODS.find(([every]) => every === view.every)?.[0];

  // The share of posts that are all that they are a share of is always 100%.
  BENCH.showOf = (view, ...totals) => (["share", "posts"].includes(view.show) ? view.show : totals.some(({ posts, of }) => posts === of) ? "posts" : "share");

  BENCH.trendControls = (show, every) => [
    html("span", { class: "with-term" }, BENCH.switches("Show", [["share", "Share"], ["posts", "Count"]], show, (value) => BENCH.change({ view: { show: value } })), BENCH.explain("share")),
    BENCH.switches("Periods", PERIODS, every, (value) => BENCH.change({ view: { every: value } })),
  ];

  BENCH.trendName = (show, every) => (show === "share" ? `Share of posts, by ${every}` : `Posts a ${every}`);
  BENCH.dragHint = (more) => html("span", { class: "quiet hint" }, html("span", { class: "on-mouse" }, "Click"), html("span", { class: "on-touch" }, "Tap twice"), " or drag to keep only some days.", more);

  // A few stray posts can stretch a search's result over years, and leave the story a corner of the chart.
  function busyDays({ periods, groups, posts }, onDays) {
    let passed = 0;
    const sums = periods.map((_, place) => (passed += groups.reduce((sum, { points }) => sum + (points[place]?.posts ?? 0), 0)));
    const [first, last] = [sums.findIndex((sum) => sum > 0.01 * passed), sums.findIndex((sum) => sum >= 0.99 * passed)];
    if (first < 0 || periods.length < 20 || last - first > periods.length / 2) return null;
    const days = [periods[first].first_day, periods[last].last_day], part = (sums[last] - (sums[first - 1] ?? 0)) / posts;
    return [" ", BENCH.link(BENCH.period(...days), () => onDays(...days)), ` has ${part < 1 ? BENCH.percent(part) : "all"} of the posts.`];
  }

  // Until the reader chooses, lines that would only bury the others start switched off.
  function hiddenOf(view, groups, show) {
    try {
      return [...JSON.parse(view.hidden)];
    } catch {
      const firm = show === "share" ? groups.filter((group) => !BENCH.isMostlyThin(group)) : groups;
      const drawn = (firm.length > 1 ? firm : groups).slice(0, groups.length > MOST_LINES + 1 ? MOST_LINES : Infinity);
      return groups.filter((group) => !drawn.includes(group)).map(({ value }) => value);
    }
  }

  // The other groups, by name where all are known. Else the whole, of which a comparison takes the rest.
  function othersOf(trend, selection, group) {
    const others = trend.groups.filter((each) => each !== group).map(({ value }) => value ?? "");
    return trend.groups_left_out ? selection : BENCH.withValues(selection, trend.by, others);
  }

  // Only the groups that the chart can draw have `looks`.
  function groupsTable(trend, selection, looks) {
    const isAll = trend.posts === trend.of, partOf = (group) => (isAll ? group.posts / (trend.posts || 1) : group.share ?? 0);
    const largest = Math.max(...trend.groups.map(partOf)) || 1, elsewhere = { by: null, hidden: null };
    const row = (group, place) => html(
      "tr", {},
      html("th", { scope: "row" }, html(
        "div", {}, looks[place] && BENCH.swatch(looks[place]),
        BENCH.link(html("bdi", {}, group.label), () => BENCH.change({ selection: group.selection, view: elsewhere }), { title: "Keep only this group", "data-focus": `only ${place}` }),
      )),
      html("td", { class: "n" }, number(group.posts)),
      !isAll && html("td", { class: "n quiet" }, number(group.of)),
      html("td", { class: "n" }, BENCH.percent(isAll ? partOf(group) : group.share)),
      html("td", { class: "roomy meter" }, html("i", { style: `width: ${(100 * partOf(group)) / largest}%; background: ${looks[place]?.colour ?? PALETTE.muted}` })),
      !isAll && html("td", { class: "roomy quiet" }, BENCH.interval(group)),
      html("td", { class: "n" }, trend.groups.length + trend.groups_left_out > 1 && BENCH.link(
        "Compare", () => BENCH.change({ selection: group.selection, versus: othersOf(trend, selection, group), view: elsewhere }, { scroll: "top" }),
        { "aria-label": `Compare ${group.label} with the other groups`, "data-focus": `compare ${place}` },
      )),
    );
    const head = (text, more = {}, term = null) => html("th", { scope: "col", class: "n", ...more }, text, term && BENCH.explain(term));
    return html(
      "table", { class: "groups-table" },
      html("thead", {}, html(
        "tr", {}, head(html("bdi", {}, trend.by), { class: null }), head("Posts"), !isAll && head("Out of"), head(isAll ? "Of these posts" : "Share"),
        html("td", { class: "roomy" }), !isAll && head("95% interval", { class: "roomy" }, "95% interval"), html("td"),
      )),
      html("tbody", {}, trend.groups.map(row)),
    );
  }

  const askedOf = ({ selection, view }) => ({ selection, by: view.by, every: BENCH.everyOf(view) });
  const looksOf = ({ by, groups }) => toldApart(groups.map(({ value }, place) => lookOf(by, value, place)));

  // Intervals take longer, so they are added when they come. Without them the numbers are still right.
  function addIntervals(trend, asked, { ask, signal }, add) {
    if (trend.posts < trend.of) ask("trend", { ...asked, intervals: true }).then((fuller) => signal.aborted || add(fuller), () => {});
  }

  BENCH.drawGroups = async (state, asking) => {
    const { selection, view } = state, { page, offset } = BENCH.pageOf({ page: view["groups.page"] }, GROUPS_A_PAGE);
    if (!view.by) return null;
    const asked = { ...askedOf(state), ...(offset && { offset }) }, trend = await asking.ask("trend", asked);
    const tableOf = (found) => groupsTable(found, selection, offset ? [] : looksOf(found)), table = html("div", { class: "scroll" }, tableOf(trend));
    const groups = trend.groups.length + trend.groups_left_out;
    addIntervals(trend, asked, asking, (fuller) => BENCH.refill(table, tableOf(fuller)));
    return [table, html(
      "div", { class: "controls table-foot" },
      BENCH.pager(page, GROUPS_A_PAGE, groups, (to) => BENCH.change({ view: { "groups.page": to.page } })),
      groups > GROUPS_A_PAGE && html("span", { class: "note" }, `The chart has the first ${GROUPS_A_PAGE}. To draw others, limit by them.`),
      BENCH.csvButton("groups", { selection, by: view.by }),
    )];
  };

  BENCH.drawTrend = async (state, asking) => {
    const { selection, view } = state, { ask } = asking, overview = await ask("overview"), by = view.by ?? null, asked = askedOf(state);
    const variables = overview.variables.filter(({ name, values }) => values.length > 1 || name === by).map(({ name }) => [name, name]);
    const grouping = (variables.length || by) && BENCH.choice("Split by", "by", [["", "nothing"], ...variables], by ?? "", (value) => BENCH.change({ view: { by: value, hidden: null, "groups.page": null } }));
    const trend = await ask("trend", asked).catch(BENCH.keepRefusal);
    if (trend instanceof Error) return [html("div", { class: "controls" }, BENCH.trendControls(view.show, asked.every), grouping), BENCH.failure(trend)];
    if (!trend.periods.length) return null;
    const { notes: toldAbove } = await ask("trend", { selection });

    const { every } = trend, show = BENCH.showOf(view, trend), hidden = by ? hiddenOf(view, trend.groups, show) : [];
    const looks = looksOf(trend);
    const seriesOf = ({ groups }) => groups.map((group, place) => ({ ...group, look: looks[place] })).filter(({ value }) => !hidden.includes(value));
    const onDays = (from, to) => BENCH.change({ selection: { ...selection, from, to }, view: { every: null } });
    const isLimited = hidden.length || BENCH.limitsOf(selection).some(({ key }) => key !== "days");
    const name = BENCH.trendName(show, every), chart = BENCH.chart({ name, periods: trend.periods, series: seriesOf(trend), show, onDays, isLimited });

    const toggle = (value) => {
      const now = hidden.includes(value) ? hidden.filter((each) => each !== value) : [...hidden, value];
      BENCH.change({ view: { hidden: JSON.stringify(now) } }, { replace: true });
    };
    const legend = by && trend.groups.map(({ value, label }, place) => html(
      "label", {}, html("input", { type: "checkbox", checked: !hidden.includes(value) && "", "data-focus": `group ${place}`, onchange: () => toggle(value) }), BENCH.swatch(looks[place]), html("bdi", {}, label),
    ));
    addIntervals(trend, asked, asking, (fuller) => chart.update(seriesOf(fuller)));
    const saving = html("span", { class: "last" }, trendSaveControl(() => ({ selection, by, every, show, hidden })));
    return [
      html("div", { class: "controls" }, html("h3", {}, name), BENCH.trendControls(show, every), grouping, saving),
      legend && html("div", { class: legend.length > 3 ? "controls key legend of-many" : "controls key legend" }, legend, hidden.length && !view.hidden && html("span", { class: "quiet" }, "Small groups start switched off.")),
      chart.node,
      html("div", { class: "chart-foot" }, chart.key, BENCH.dragHint(!trend.groups_left_out && busyDays(trend, onDays) || null)),
      BENCH.notes(trend.notes.filter((note) => !toldAbove.includes(note))),
    ];
  };
}
