// The counts and posts of any days, sources and communities of the timeline. report/posts/days.py tells how.
// Days are numbered from the timeline's first. A copy for sharing has no cells.
const CELLS = DATA.timeline && DATA.posts.days && (() => {
  const { selection: whole, communities, unswitched, outsideBursts, held } = DATA.posts.days;
  const start = Date.parse(DATA.timeline.first) / DAY, LAST = DATA.timeline.known.length - 1;
  const groups = DATA.posts.days.groups.map(([source, community, gaps, posts, missing]) => {
    let day = -start;
    return { source, community: communities[community]?.[0], cells: gaps.map((gap, place) => ({ day: (day += gap), posts: posts[place], missing: missing[place] })) };
  });
  const labels = new Map(communities);

  // `who` has the lists `source` and `community`. An empty one means all.
  const isOf = (group, who) => Object.entries(who).every(([variable, values]) => !values.length || values.includes(group[variable]));

  function daily(who) {
    const posts = Array(LAST + 1).fill(0);
    for (const group of groups.filter((it) => isOf(it, who))) for (const cell of group.cells) posts[cell.day] += cell.posts;
    return posts;
  }

  // `days` is a burst, or has `from` and `to`.
  function counts(days, who) {
    const chosen = new Set(groups.filter((group) => isOf(group, who) && !(days.slice && outsideBursts.includes(group.source))));
    const isWithin = (day) => days.from <= day && day <= days.to;
    const cells = [...chosen].flatMap((group) => group.cells.filter((cell) => isWithin(cell.day)));
    const complete = cells.reduce((least, { missing }) => (missing < 0 ? least : Math.min(least, missing)), held.length);
    const first = held.slice(0, complete).filter(([group, day]) => chosen.has(groups[group]) && isWithin(day - start));
    return { units: cells.reduce((sum, cell) => sum + cell.posts, 0), first: first.slice(0, SAMPLE) };
  }

  function selectionOf(days, who) {
    const where = Object.entries(who).flatMap(([variable, values]) => values.map((value) => `${variable}=${value}`));
    return days.slice ? { slice: days.slice, where } : { ...whole, where, from: isoOfDay(days.from), to: isoOfDay(days.to) };
  }

  SIDE_MAKERS.push((selection) => {
    const where = selection.where ?? [], valuesOf = (variable) => where.filter((it) => it.startsWith(`${variable}=`)).map((it) => it.slice(variable.length + 1));
    const who = { source: valuesOf("source"), community: valuesOf("community") };
    const burst = DATA.timeline.bursts.find(({ slice }) => slice === selection.slice);
    const days = burst ?? { from: dayOfIso(selection.from), to: dayOfIso(selection.to) };
    const isKnown = days.from <= days.to && who.community.every((name) => labels.has(name)) && who.source.every((name) => sources.includes(name));
    // Any other option would make it a selection that the cells cannot count.
    if (!isKnown || paramsOf(selectionOf(days, who)) !== paramsOf(selection)) return null;
    const { units, first } = counts(days, who), period = burst?.period ?? periodOfDays(days.from, days.to);
    const some = (names, noun, plural) => (names.length > 4 ? `${names.length} ${plural}` : names.length && `${names.length > 1 ? plural : noun} ${names.join(", ")}`);
    const only = [some(who.source, "source", "sources"), some(who.community.map((name) => labels.get(name)), "community", "communities")].filter(Boolean);
    const title = burst?.name ?? period;
    return {
      selection, title, units, total: counted(units, "post"), period: title === period ? "" : period,
      name: only.length ? `${DATA.timeline.about} from the ${only.join(" and the ")}` : burst ? title : DATA.timeline.about,
      sample: DATA.live ? [] : first.map(([, , post]) => postOf([post, 1])),
    };
  });

  const sources = [...new Set([...groups.map(({ source }) => source), ...DATA.timeline.sources.flatMap(({ members }) => members)])];
  return { communities, unswitched, daily, selectionOf, total: (days, who) => counts(days, who).units };
})();
