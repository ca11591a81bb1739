// Search in a domain's network, and each word's links under the pointer.
all("article.domain").forEach((article, place) => {
  const MOST = 12;
  const figure = article.querySelector(".network");
  if (!figure) return;
  const words = DATA.domains.domains[place].words.map(([word, subtheme, colour, view]) => ({ word, subtheme, colour, view }));
  const field = figure.querySelector("input"), matches = figure.querySelector(".matches");
  const nodes = all("[data-word]", figure), edges = all("[data-from]", figure);
  const drawn = new Set(nodes.map((node) => node.dataset.word));
  let sought = null;

  function light(chosen) {
    const near = new Set(chosen);
    for (const edge of edges) {
      const isLit = Boolean(chosen?.has(edge.dataset.from) || chosen?.has(edge.dataset.to));
      if (isLit) near.add(edge.dataset.from).add(edge.dataset.to);
      edge.classList.toggle("lit", isLit);
      edge.classList.toggle("faded", Boolean(chosen) && !isLit);
    }
    for (const node of nodes) {
      node.classList.toggle("lit", Boolean(chosen?.has(node.dataset.word)));
      node.classList.toggle("faded", Boolean(chosen) && !near.has(node.dataset.word));
    }
  }

  function chip({ word, subtheme, colour, view }) {
    const note = `subtheme ${subtheme}${drawn.has(word) ? "" : ", not drawn"}`;
    return html("li", { style: `--colour: ${colour}` }, opener(view, word), " ", html("small", {}, note));
  }

  field.addEventListener("input", () => {
    const wanted = searchable(field.value);
    const found = foundAmong(words, field.value, ({ word }) => word);
    sought = wanted && found.some(({ word }) => drawn.has(word)) ? new Set(found.map(({ word }) => word)) : null;
    light(sought);
    const more = found.length > MOST && html("li", {}, html("small", {}, `and ${number(found.length - MOST)} more`));
    const list = found.length ? rove(html("ul", { class: "chips" }, found.slice(0, MOST).map(chip), more)) : html("p", {}, "No such word is in this domain.");
    matches.replaceChildren(wanted ? list : "");
  });
  for (const node of nodes) {
    for (const type of ["mouseenter", "focus"]) node.addEventListener(type, () => light(new Set([node.dataset.word])));
    for (const type of ["mouseleave", "blur"]) node.addEventListener(type, () => light(sought));
  }
});
