// Cuts a tree into another number of themes, as a run with that `themes.cut` would.
all("details.tree").forEach((fold, place) => {
  // The height of a term's row, and the gap between two themes. On paper, 20 themes have to fit a page.
  const ON_SCREEN = [16, 12], ON_PAPER = [13, 7], TOP = 26, MOST_CHIPS = 24;
  const { terms, shown, branches, opened, title, posts, holds, themes: ofRun } = DATA.themes[place];
  const slider = fold.querySelector("input[type=range]"), back = fold.querySelector(".controls .action");
  const recut = fold.querySelector(".recut"), asRun = fold.querySelector(".as-run");

  // Leaves first, then each join in the order in which it was made. A forgotten term leaves its leaf empty.
  const nodes = Array.from({ length: branches.length + 1 }, (_, leaf) => ({ terms: [], children: [], height: 0, support: null, view: opened[leaf] ?? null }));
  for (const [leaf, word, rank, view] of terms) nodes[leaf].terms.push({ leaf, word, rank, view });
  for (const [left, right, height, support] of branches) {
    const children = [nodes[left], nodes[right]];
    nodes.push({ terms: children.flatMap((child) => child.terms), children, height, support, order: nodes.length, view: opened[nodes.length] ?? null });
  }
  const root = nodes.at(-1);
  const colourOf = (theme) => (theme ? PALETTE.themes[(theme - 1) % PALETTE.themes.length] : PALETTE.muted);
  // The commonest first, and filler last.
  const byUse = (node) => [...node.terms].sort((a, b) => a.rank - b.rank);
  const cut = (node, k) => (node.order > nodes.length - k ? node.children.flatMap((child) => cut(child, k)) : [node]);
  const isWeak = (theme) => theme.support !== null && theme.support < holds;

  // As the page's Python writes a share.
  function percent(share) {
    if (share > 0 && share < 0.001) return "<0.1%";
    if (share > 0.99 && share < 1) return ">99%";
    const digits = share > 0 && share < 0.0995 ? 1 : 0;
    return `${(100 * share).toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" })}%`;
  }

  // A name holds at another cut only where that has just the same theme.
  function nameOf(theme) {
    const same = ({ parts }) => String(parts.flatMap(([, leaves]) => leaves).sort((a, b) => a - b)) === String(theme.terms.map((term) => term.leaf));
    return ofRun.find(same)?.name;
  }

  // `record` gets a row for each leaf and join that is drawn.
  function drawing(themes, width, record = [], [ROW, GAP] = ON_SCREEN) {
    const foot = width * (width > 600 ? 0.56 : 0.5), bands = [], lines = [], rows = new Map();
    const across = (height) => foot - (foot - 4) * Math.sqrt(root.height ? height / root.height : 0);
    const shortened = (words, most) => ([...words].length > most ? `${[...words].slice(0, most - 1).join("")}…` : words);
    const bold = { "font-weight": "bold" };
    let y = TOP;
    themes.forEach((theme, index) => {
      // The same terms at every k, so that only the cut moves.
      const usual = theme.terms.filter((term) => shown.includes(term.leaf));
      const some = usual.length ? usual : byUse(theme).slice(0, 1);
      if (!some.length) return;
      const text = (x, row, words, more) => svg("text", { x, y: y + ROW * (row + 0.5) + 6, "font-size": 12, fill: PALETTE.ink, ...more }, words);
      some.forEach((term, row) => rows.set(term.leaf, y + ROW * (row + 0.5) + 2));
      bands.push(
        svg("rect", { x: foot + 4, y, width: width - foot - 4, height: ROW * some.length + 4, fill: colourOf(index + 1), opacity: isWeak(theme) ? 0.04 : 0.1 }),
        some.map((term, row) => svg("g", { "data-posts": term.view }, text(foot + 10, row, shortened(term.word.replaceAll("_", " "), 20)))),
        svg("g", { "data-posts": theme.view }, width > 600 ? text(Math.min(foot + 194, width - 150), 0, shortened(nameOf(theme) ?? `Theme ${index + 1}`, width > 900 ? 24 : 13) + (isWeak(theme) ? " (weak)" : ""), bold) : text(width - 22, 0, `${index + 1}`, bold)),
      );
      y += ROW * some.length + GAP;
    });

    function noted(node, theme) {
      const word = node.children.length ? null : node.terms[0].word;
      const name = word && (nameOf(themes[theme - 1]) ?? `Theme ${theme}`);
      record.push({ node: record.length + 1, parent: null, word, theme: theme || null, distance: node.height, support: null, theme_name: name });
      return record.at(-1);
    }

    // Gives where a node's line starts, or null if none of its terms is drawn.
    function branch(node, above) {
      const theme = above || themes.indexOf(node) + 1;
      if (!node.children.length) return rows.has(node.terms[0]?.leaf) ? { x: foot, y: rows.get(node.terms[0].leaf), theme, support: null, row: noted(node, theme) } : null;
      const ends = node.children.map((child) => branch(child, theme)).filter(Boolean);
      if (!ends.length) return null;
      // One line stands for all the branches that hold just these leaves, but a theme's has its own support.
      if (ends.length === 1) return { ...ends[0], support: ends[0].support === null ? null : Math.max(above && ends[0].support, node.support) };
      const x = across(node.height), row = noted(node, theme);
      const line = (d, owner, isDashed) => svg("path", { d, stroke: colourOf(owner), "stroke-width": 1.3, "stroke-dasharray": isDashed && 2.6 });
      lines.push(line(`M${x} ${ends[0].y}V${ends[1].y}`, theme, false));
      for (const end of ends) {
        Object.assign(end.row, { parent: row.node, support: end.support });
        lines.push(line(`M${x} ${end.y}H${end.x}`, end.theme, end.support !== null && end.support < holds));
        if (end.support !== null && end.x - x > 30) {
          lines.push(svg("text", { x: end.x - 4, y: end.y - 3, "font-size": 9, fill: PALETTE.muted, "text-anchor": "end" }, percent(end.support)));
        }
      }
      return { x, y: (ends[0].y + ends[1].y) / 2, theme, support: node.support, row };
    }

    branch(root, 0);
    const scale = [[4, "start", root.height.toPrecision(2)], [foot / 2, "middle", "distance, √ scale"], [foot, "end", "0"]]
      .map(([x, anchor, words]) => svg("text", { x, y: 14, "font-size": 11, fill: PALETTE.muted, "text-anchor": anchor }, words));
    return rove(svg("svg", { viewBox: `0 0 ${width} ${y}`, role: "group", "aria-label": `The tree, cut into ${themes.length}` }, scale, bands, lines));
  }

  function themeRow(theme, index) {
    const rest = theme.terms.length - MOST_CHIPS, quiet = (...text) => html("span", { class: "quiet" }, text);
    return html(
      "div", { class: `subtheme${isWeak(theme) ? " weak" : ""}`, style: `--colour: ${colourOf(index + 1)}` },
      html(
        "p", {}, html("span", { class: "badge" }, `${index + 1}`), " ", html("b", {}, counted(theme.terms.length, "term")), " ",
        theme.view !== null && [quiet("in ", opener(theme.view, counted(totalOf(theme.view), "post"))), " ", quiet(`${percent(totalOf(theme.view) / posts)} of all`), " "],
        theme.support !== null && [quiet(`support ${percent(theme.support)}`), " "],
        isWeak(theme) && html("span", {}, html("span", { class: "tag" }, "weak")),
      ),
      html("div", {}, nameOf(theme) && html("h5", {}, html("bdi", {}, nameOf(theme))), rove(html(
        "ul", { class: "chips" },
        byUse(theme).slice(0, MOST_CHIPS).map((term) => html("li", {}, opener(term.view, term.word))),
        rest > 0 && html("li", {}, html("small", {}, `and ${number(rest)} more`)),
      ))),
    );
  }

  function show() {
    const isAsRun = slider.value === slider.defaultValue;
    fold.querySelector("output").value = slider.value;
    [asRun.hidden, recut.hidden, back.hidden] = [!isAsRun, isAsRun, isAsRun];
    fold.classList.toggle("is-recut", !isAsRun);
    if (isAsRun) return;
    const themes = cut(root, Number(slider.value)), weak = themes.filter(isWeak).length;
    const [heading, gist] = all(".of-slider", fold);
    const largest = [...themes].sort((a, b) => b.terms.length - a.terms.length).slice(0, 4);
    heading.textContent = `${counted(themes.length, "theme")}${weak ? ` (${weak} weak)` : ""} in ${counted(posts, "post")}, by the slider`;
    gist.textContent = largest.map((theme) => (nameOf(theme) ?? byUse(theme).slice(0, 3).map((term) => term.word).join(", ")) + (isWeak(theme) ? " (weak)" : "")).join(" · ");
    for (const slid of all(".slid", recut)) slid.textContent = slider.value;
    const rows = [], picture = drawing(themes, fold.clientWidth, rows);
    const saving = saveControl(() => ({
      title: `The dendrogram of ${title}, cut into ${counted(themes.length, "theme")}`, picture, rows, draw: (width) => drawing(themes, width, [], ON_PAPER),
      note: `The terms that mark each theme most. A percentage on a branch is its support in random halves of the posts, and a dashed branch has under ${percent(holds)}.`,
    }));
    recut.lastElementChild.replaceChildren(html("figure", {}, picture, saving), ...themes.map(themeRow));
  }

  slider.addEventListener("input", show);
  back.addEventListener("click", () => { slider.value = slider.defaultValue; show(); slider.focus(); });
  onResize(fold, show);
});
