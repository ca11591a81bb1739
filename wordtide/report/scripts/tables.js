// A click on a column's head sorts by it, a second turns the order, and a third gives the page's own back.
{
  const NUMBER = /^[<>]?([-+]?\d[\d,]*\.?\d*(?:e[-+]?\d+)?)(?![-\w])/;

  function valueOf(row, column) {
    let passed = 0;
    const cell = [...row.cells].find((it) => (passed += it.colSpan) > column);
    if (!cell || cell.colSpan > 1) return null;
    const text = (cell.dataset.sort ?? [...cell.childNodes].map((node) => node.textContent).join(" ")).trim().replace("−", "-");
    const found = text.match(NUMBER);
    if (found) return Number(found[1].replaceAll(",", ""));
    return ["", "–"].includes(text) ? null : text;
  }

  // Whichever way it runs, a cell without a value comes last.
  function compare(a, b, sign) {
    if (a === null || b === null) return (a === null) - (b === null);
    const areNumbers = typeof a === "number" && typeof b === "number";
    return sign * (areNumbers ? a - b : String(a).localeCompare(String(b), "en", { numeric: true }));
  }

  function makeSortable(table) {
    const heads = [...table.tHead.rows[0].cells];
    // Totals and the headings of groups stay where they are.
    const bodies = [...table.tBodies].map((body) => [...body.rows].filter((row) => !row.matches(".total") && row.cells.length > 1));
    if (!bodies.some((rows) => rows.length > 2) || heads.some((head) => head.colSpan > 1)) return;
    let sorted = { column: null, clicks: 0 };

    function sort(column) {
      sorted = { column, clicks: sorted.column === column ? (sorted.clicks + 1) % 3 : 1 };
      const largestFirst = bodies.flat().some((row) => typeof valueOf(row, column) === "number") && column > 0;
      const sign = (sorted.clicks === 1) === largestFirst ? -1 : 1;
      heads.forEach((head) => head.removeAttribute("aria-sort"));
      if (sorted.clicks) heads[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      for (const rows of bodies.filter((it) => it.length)) {
        const body = rows[0].parentElement;
        const order = sorted.clicks ? [...rows].sort((a, b) => compare(valueOf(a, column), valueOf(b, column), sign)) : rows;
        body.append(...order, ...all(".total", body));
      }
    }

    heads.forEach((head, column) => {
      if (head.matches(".forest") || !head.textContent.trim()) return;
      const notes = all("small", head), explained = all(".explain", head);
      for (const node of explained) node.remove();
      const title = html("b", {}, [...head.childNodes].filter((node) => !notes.includes(node)));
      const last = title.lastChild;
      if (last?.nodeType === Node.TEXT_NODE) last.data = last.data.trimEnd();
      head.append(html("button", { class: "sort", onclick: () => sort(column) }, title, notes), ...explained);
    });
  }

  all("table:has(thead)").forEach(makeSortable);
}
