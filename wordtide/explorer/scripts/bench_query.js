// The fields in the top bar, and the help on queries.
{
  const HELP = [
    ["mask", "That word in all its forms, such as masks and #mask"],
    ['"mask"', "Only that form"],
    ["vaccin*", "Any word that starts so"],
    ['"public health"', "These words in a row"],
    ["mask school", "Both, anywhere in the post. So does mask AND school"],
    ["mask OR n95", "Either"],
    ["mask NOT school", "The first without the second"],
    ["mask NEAR/3 wear", "Both, with at most 3 words between"],
    ["(mask OR n95) AND school", "Brackets group"],
    ["@name", "A mention"],
  ];
  const PROMPT = "Any word, phrase or query";

  const showHelp = () => formDialog({
    title: "How to write a query", submit: null,
    body: [
      html("table", { class: "query-help" }, html("tbody", {}, HELP.map(([query, meaning]) => html("tr", {}, html("th", { scope: "row" }, html("code", {}, query)), html("td", {}, meaning))))),
      html("p", { class: "note" }, "Write AND, OR, NOT and NEAR in capitals. In words, capitals do not matter. An empty field gives all posts."),
    ],
  });

  const field = html("input", {
    id: "query", type: "search", placeholder: PROMPT, "aria-label": PROMPT, "aria-describedby": "query-problem",
    autocomplete: "off", autocapitalize: "none", spellcheck: "false", enterkeyhint: "search",
  });
  const problem = html("p", { id: "query-problem", class: "problem", role: "alert" });

  function onsubmit(event) {
    event.preventDefault();
    // A phone's keyboard would cover the answer.
    if (matchMedia("(pointer: coarse)").matches) field.blur();
    const { selection, versus } = BENCH.state, query = field.value.trim();
    // The other side of a comparison follows where it had the same query, or was the rest.
    const following = versus && new Map([[selection.query, query], [BENCH.negated(selection.query), BENCH.negated(query)]]).get(versus.query);
    BENCH.change({ selection: { ...selection, query }, ...(typeof following === "string" && { versus: { ...versus, query: following } }) }, { scroll: "top" });
  }

  BENCH.query = {
    field, problem,
    tell(message) {
      field.ariaInvalid = String(Boolean(message));
      BENCH.refill(problem, message && [message, " ", BENCH.link("How to write a query", showHelp)]);
    },
  };

  const start = (query) => {
    SEARCH.close();
    SEARCH.field.value = "";
    explore({ query });
  };
  SEARCH.lead = (typed) => html("button", { class: "exploring-row", onclick: () => start(typed) }, "Explore ", html("b", {}, html("bdi", {}, typed)), " ", html("small", {}, "its trend, concordance, collocates and posts"));
  filled(SEARCH.field, { placeholder: PROMPT, "aria-label": PROMPT, autocapitalize: "none", spellcheck: "false", enterkeyhint: "search" }, []);
  SEARCH.field.after(BENCH.button("Explore", () => start(SEARCH.field.value.trim()), { class: "action save", id: "start-exploring" }));

  const bar = document.querySelector(".bar");
  bar.classList.add("with-explorer");
  bar.append(html(
    "form", { id: "asking", role: "search", onsubmit },
    BENCH.button("← Report", () => BENCH.leave(), { "aria-label": "Back to the report" }),
    field, html("button", { class: "action save" }, "Explore"),
    BENCH.button("?", showHelp, { "aria-label": "How to write a query", title: "How to write a query" }),
  ));
}
