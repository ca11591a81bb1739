// A selection is the options of `wordtide posts`: { slice: "all", where: ["party=D"], distinct: true }.
const TWO_WORDS = ["pair", "series", "between"], FLAGS = ["distinct", "without-seed", "with-seed"];
const optionsOf = (selection) => Object.entries(selection).filter(([, value]) => ![null, undefined, false, ""].includes(value));

function commandOf(selection) {
  // A line break, or a mark that turns the text, is spelt out: what is read must be what is run.
  const UNSEEN = /([\p{Cc}\u2028-\u202e\u2066-\u2069])/u;
  const spelt = (sign) => `$'${[...new TextEncoder().encode(sign)].map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("")}'`;
  const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : word.split(UNSEEN).map((run, place) => (place % 2 ? spelt(run) : `'${run.replaceAll("'", `'"'"'`)}'`)).join(""));
  const words = optionsOf(selection).flatMap(([name, value]) => {
    if (value === true) return `--${name}`;
    return TWO_WORDS.includes(name) ? [`--${name}`, value] : [value].flat().map((each) => [`--${name}`, each]);
  });
  return ["wordtide posts DIR", ...words.flat().map(String).map(quoted)].join(" ");
}

function paramsOf(selection) {
  return String(new URLSearchParams(optionsOf(selection).flatMap(([name, value]) => [value].flat().map((each) => [name, each]))));
}

function selectionFrom(params) {
  const given = new URLSearchParams(params), names = [...given.keys()].filter((name) => /^[a-z][a-z-]*$/.test(name));
  const valueOf = (name) => {
    if (["where", ...TWO_WORDS].includes(name)) return given.getAll(name);
    return FLAGS.includes(name) || (["theme", "subtheme", "branch"].includes(name) && /^\d+$/.test(given.get(name)) ? Number(given.get(name)) : given.get(name));
  };
  return Object.fromEntries(names.map((name) => [name, valueOf(name)]));
}
