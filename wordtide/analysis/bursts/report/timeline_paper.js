// What is in view, for a paper: each layer's posts a day, which are unknown where none were collected.
function timelineForPaper(view, drawMain, figure) {
  const { state, daysOf, shown, isCollected, burstOn, burstName, isNarrowed, baselineOn, who } = view, { bursts } = DATA.timeline;
  const variable = state.communities.size ? "community" : "source", days = daysOf(state.from, state.to);
  const inView = bursts.filter((burst) => burst.to >= state.from && burst.from <= state.to);
  const hasBaseline = days.some((day) => baselineOn(day) !== null);
  const draw = (width) => { const picture = svg("svg"); drawMain(picture, width, Math.round(200 + width / 10)); return picture; };
  const only = Object.entries(who()).filter(([, values]) => values.length)
    .map(([name]) => `Only the ${name === "source" ? "sources" : "communities"}: ${(name === "source" ? shown() : state.layers).map((layer) => layer.name).join(", ")}.`);
  const caption = figure.querySelector("figcaption").innerText.replace(/\s+/g, " ").trim();
  return {
    name: `posts a day ${periodOfDays(state.from, state.to)}`, title: `${DATA.timeline.about}, by day, ${periodOfDays(state.from, state.to)}`,
    upright: "Posts a day", picture: figure.querySelector("svg.main"), draw, note: [caption, ...only].join(" "),
    legend: [
      ...(state.layers.length > 1 || isNarrowed() ? state.layers : []),
      hasBaseline && { name: "baseline", colour: PALETTE.baseline, line: true },
      inView.some((burst) => !burst.aside) && { name: "burst", colour: PALETTE.burst },
      inView.some((burst) => burst.aside) && { name: "change in collection", colour: PALETTE.aside },
      !days.every(isCollected) && { name: "not collected", colour: PALETTE.unknown },
    ].filter(Boolean),
    rows: days.flatMap((day) => state.layers.map((layer) => ({
      day: isoOfDay(day), [variable]: layer.name, posts: isCollected(day) ? layer.posts[day] : null,
      ...(hasBaseline && { baseline_of_all: baselineOn(day) }), burst: burstOn(day) ? burstName(burstOn(day)) : null,
    }))),
  };
}
