// The workbench's state is its address: #explore?query=mask*&by=party&vs.query=glove*&concordance.sort=left
{
  const PREFIX = "#explore", VERSUS = "vs.", VIEW_KEYS = ["tab", "by", "every", "show", "hidden"];
  const isViewKey = (key) => VIEW_KEYS.includes(key) || key.includes(".");
  const selectionOf = (entries) => selectionFrom(new URLSearchParams(entries));

  // One spelling for each selection, so that equal ones share an address and their answers.
  BENCH.tidy = (selection) => {
    const given = optionsOf(selection).filter(([name, value]) => value.length !== 0 && !(name === "slice" && value === "all"));
    return selectionFrom(paramsOf(Object.fromEntries(given.sort(([a], [b]) => (b === "query") - (a === "query") || a.localeCompare(b, "en")))));
  };

  // A state is { selection, versus: a selection or null, view: texts by key }. Another address gives null.
  BENCH.stateAt = (hash) => {
    if (hash !== PREFIX && !hash.startsWith(`${PREFIX}?`)) return null;
    const entries = [...new URLSearchParams(hash.slice(PREFIX.length))];
    const other = entries.filter(([key]) => key.startsWith(VERSUS)).map(([key, value]) => [key.slice(VERSUS.length), value]);
    return {
      selection: BENCH.tidy(selectionOf(entries.filter(([key]) => !isViewKey(key)))),
      versus: other.length ? BENCH.tidy(selectionOf(other)) : null,
      view: Object.fromEntries(entries.filter(([key]) => isViewKey(key) && !key.startsWith(VERSUS))),
    };
  };

  BENCH.addressOf = ({ selection, versus, view }) => {
    const other = versus ? optionsOf(BENCH.tidy(versus)) : [];
    if (versus && !other.length) other.push(["slice", "all"]);
    const params = paramsOf({ ...BENCH.tidy(selection), ...Object.fromEntries(other.map(([key, value]) => [VERSUS + key, value])), ...view });
    return params ? `${PREFIX}?${params}` : PREFIX;
  };

  // Changes some of the present state. Other posts start again at their first page.
  BENCH.change = ({ view = {}, ...selections }, options) => {
    const kept = Object.entries(BENCH.state.view).filter(([key]) => !(selections.selection && key.endsWith(".page")));
    BENCH.go({ ...BENCH.state, ...selections, view: { ...Object.fromEntries(kept), ...view } }, options);
  };
}
