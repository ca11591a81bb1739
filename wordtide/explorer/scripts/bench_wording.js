// Numbers, days and selections in words.
{
  BENCH.dayNumber = (iso) => Date.parse(iso) / DAY;
  BENCH.isoOf = (day) => new Date(day * DAY).toISOString().slice(0, 10);
  BENCH.dayParts = (iso) => {
    const [year, month, day] = iso.split("-");
    return [String(Number(day)), MONTHS[month - 1], year];
  };
  BENCH.day = (iso) => (/^\d{4}-(0[1-9]|1[0-2])-\d\d$/.test(iso) ? BENCH.dayParts(iso).join(" ") : iso);

  // "13–20 Feb 2024": the month and the year are given once where both ends share them.
  BENCH.period = (first, last) => {
    if (!first || !last) return first ? `from ${BENCH.day(first)}` : `until ${BENCH.day(last)}`;
    if (first === last) return BENCH.day(first);
    const [start, end] = [BENCH.day(first), BENCH.day(last)];
    if (first.slice(0, 7) === last.slice(0, 7)) return `${start.split(" ")[0]}–${end}`;
    return `${first.slice(0, 4) === last.slice(0, 4) ? start.slice(0, -5) : start} – ${end}`;
  };

  // Two significant digits, since one word's share is often far under 1%. Rounding never makes all of most.
  BENCH.percent = (share) => {
    if (share === null || share === undefined) return "–";
    if (share > 0.99 && share < 1) return ">99%";
    return share ? `${(100 * share).toLocaleString("en-US", share < 0.995 ? { minimumSignificantDigits: 2, maximumSignificantDigits: 2 } : {})}%` : "0%";
  };
  BENCH.interval = ({ low, high }) => (typeof low === "number" ? `${BENCH.percent(low)} to ${BENCH.percent(high)}` : "–");
  BENCH.negated = (query) => (query ? `NOT (${query})` : "");
  BENCH.spaced = (word) => (/^[@#]/.test(word) ? word : word.replace(/(?<=[^_])_(?=[^_])/g, " "));

  BENCH.bursts = (DATA.timeline?.bursts ?? []).map((burst) => {
    const start = BENCH.dayNumber(DATA.timeline.first);
    return { ...burst, from: start + burst.from, to: start + burst.to };
  });

  BENCH.sliceTitle = (name) => {
    const burst = BENCH.bursts.find((each) => each.slice === name);
    if (name.startsWith("seed:")) return `Posts with “${BENCH.spaced(name.slice("seed:".length))}”`;
    if (!burst) return name === "all" ? "All posts" : name === "bursts" ? "All bursts" : name;
    return `${burst.aside ? "Change in collection" : "Burst"}: ${burst.name && burst.name !== burst.period ? `${burst.name} (${burst.period})` : burst.period}`;
  };

  // The values that a selection allows, by variable. "" stands for no value.
  BENCH.valuesOf = ({ where = [] }) => {
    const values = new Map();
    for (const [name, ...rest] of where.map((given) => given.split("="))) values.set(name, [...values.get(name) ?? [], rest.join("=")]);
    return values;
  };

  BENCH.withValues = (selection, variable, values) => ({
    ...selection, where: [...(selection.where ?? []).filter((given) => given.split("=")[0] !== variable), ...values.map((value) => `${variable}=${value}`)],
  });

  // The report's title for a part of a slice, which has its name or its leading words.
  function titleInReport(kind, { slice = "all", [kind]: own }) {
    const fits = (side) => side[kind] === own && side.slice === slice;
    return VIEWS.find((view) => view.kind === kind && fits(selectionAt(view.sides[0])))?.title;
  }

  const TOLD = {
    slice: (name) => (BENCH.sliceTitle(name) === name ? `Slice: ${name}` : BENCH.sliceTitle(name)),
    word: (word) => `Word: ${BENCH.spaced(word)}`,
    pair: (words) => `Pair: ${words.map(BENCH.spaced).join(" + ")}`,
    meaning: (word) => `Studied uses of: ${word}`,
    marker: (term) => `Term: ${BENCH.spaced(term)}`,
    theme: (theme, selection) => titleInReport("theme", selection) ?? `Theme ${theme}`,
    branch: (branch, selection) => titleInReport("branch", selection) ?? `Branch ${branch} of the themes' tree`,
    domain: (seed) => `Domain of ${BENCH.spaced(seed)}`,
    subtheme: (subtheme) => `Subtheme ${subtheme}`,
    series: ([name, other]) => `${name}, as compared with ${other}`,
    "without-seed": () => "Without the seed word",
    "with-seed": () => "With a word that the study follows",
  };
  // What makes no sense without an option, and so goes with it.
  const DEPENDENTS = { domain: ["subtheme", "without-seed"], pair: ["series", "distinct"], word: ["distinct"], barrier: ["label", "category", "between"], slice: ["theme", "branch", "marker", "meaning"] };

  // All of a selection but its query, as { key, text, without: the selection that lacks it }.
  BENCH.limitsOf = (selection) => {
    // `distinct` chooses no posts of its own, and goes with its word or pair.
    const { query, where, from, to, distinct, ...others } = selection;
    const lacking = (...keys) => Object.fromEntries(Object.entries(selection).filter(([key]) => !keys.includes(key)));
    const plain = (key, value) => `${key[0].toUpperCase()}${key.slice(1)}: ${[value].flat().join(", ")}`;
    const listed = (values) => (values.length > 4 ? `${values.slice(0, 3).join(", ")} or ${values.length - 3} more` : values.join(" or "));
    return [
      ...optionsOf(others).sort(([a], [b]) => (a === "slice") - (b === "slice")).map(([key, value]) => ({
        key, text: Object.hasOwn(TOLD, key) ? TOLD[key](value, selection) : plain(key, value), without: lacking(key, ...(Object.hasOwn(DEPENDENTS, key) ? DEPENDENTS[key] : [])),
      })),
      ...[...BENCH.valuesOf(selection)].map(([variable, values]) => ({
        key: "where", variable, text: `${variable}: ${listed(values.map((value) => value || "no value"))}`, without: BENCH.withValues(selection, variable, []),
      })),
      ...(from || to ? [{ key: "days", text: BENCH.period(from, to), without: lacking("from", "to") }] : []),
    ];
  };

  const partsOf = (selection) => [selection.query, ...BENCH.limitsOf(BENCH.tidy(selection)).map((limit) => limit.text)].filter(Boolean);
  BENCH.titleOf = (selection) => partsOf(selection).join(" · ") || "All posts";

  BENCH.sharedTitleOf = (a, b) => partsOf(a).filter((part) => partsOf(b).includes(part)).join(" · ");

  // Short names for two selections: only what tells each from the other.
  BENCH.namesOf = (a, b) => [[a, b], [b, a]].map(([one, other]) => {
    const own = partsOf(one).filter((part) => !partsOf(other).includes(part));
    return own.join(" · ") || BENCH.titleOf(one);
  });
}
