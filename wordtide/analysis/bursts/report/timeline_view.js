// Which days, sources and communities the timeline has in view, and their counts.
function timelineView() {
  const { known, baseline, bursts } = DATA.timeline;
  const looks = toldApart(DATA.timeline.sources.map(({ members }, place) => lookOf("source", members.length > 1 ? null : members[0], place)), false);
  const sources = DATA.timeline.sources.map((source, place) => ({ ...source, colour: looks[place].colour }));
  const LAST = known.length - 1;
  // No community is ticked until some are wanted alone. The layers are the ticked sources, or the ticked communities within them.
  const state = { from: 0, to: LAST, cursor: null, hidden: new Set(), communities: new Set(), layers: sources };

  const daysOf = (from, to) => Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
  const shown = () => sources.filter((source) => !state.hidden.has(source));
  const sumOf = (some, day) => some.reduce((sum, layer) => sum + (layer.posts[day] ?? 0), 0);
  const isCollected = (day) => known[day] && shown().some((source) => source.posts[day] !== null);
  const burstOn = (day) => bursts.find((burst) => burst.from <= day && day <= burst.to);
  const isNarrowed = () => state.hidden.size || state.communities.size;
  // It is the baseline of all posts together.
  const baselineOn = (day) => (isNarrowed() ? null : baseline[day]);
  const who = () => ({
    source: state.hidden.size ? shown().flatMap(({ members }) => members) : [],
    community: (CELLS?.communities ?? []).map(([value]) => value).filter((value) => state.communities.has(value)),
  });
  const burstName = (burst) => burst.name + (burst.aside ? " (a change in collection)" : burst.open ? " (still open)" : "");
  const postsOf = (from, to) => daysOf(from, to).reduce((sum, day) => sum + sumOf(state.layers, day), 0);
  const postsInView = () => postsOf(state.from, state.to);

  // A few stray posts years before the rest would squeeze all that happened into a corner.
  function openingDays() {
    const STRAY = 0.005, AT_MOST = 0.6, stray = STRAY * postsOf(0, LAST);
    const edge = (days) => { let sum = 0; return days.find((day) => (sum += sumOf(state.layers, day)) > stray) ?? days[0]; };
    const from = Math.min(edge(daysOf(0, LAST)), bursts[0]?.from ?? LAST), to = Math.max(edge(daysOf(0, LAST).reverse()), bursts.at(-1)?.to ?? 0);
    const margin = Math.max(14, Math.round((to - from) / 12)), days = { from: Math.max(from - margin, 0), to: Math.min(to + margin, LAST) };
    return days.to - days.from < AT_MOST * LAST ? days : {};
  }

  function stack() {
    const { source, community } = who(), names = new Map(CELLS?.communities);
    const own = toldApart(community.map((value, place) => lookOf("community", value || null, place)), false);
    const layerOf = (value, place) => ({ value, name: names.get(value), colour: own[place].colour, posts: CELLS.daily({ source, community: [value] }) });
    state.layers = community.length && shown().length ? community.map(layerOf) : shown();
  }

  return { LAST, sources, state, daysOf, shown, sumOf, isCollected, burstOn, burstName, isNarrowed, baselineOn, who, postsOf, postsInView, openingDays, stack };
}
