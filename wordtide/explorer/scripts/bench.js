// The workbench: what its parts share. Each bench_*.js adds one part, and bench_shell.js puts them on the page.
const BENCH = {
  // Each is { name, title, draw({ selection, own, set, ask, signal }), isOffered?(selection), isWhole? }. One that is whole has the page to itself.
  tabs: [],
};

// Opens the workbench. `more` holds the rest of the address: tab, by, every, show, versus (a selection), and "TAB.key".
function explore(selection, more = {}) {
  const { versus = null, ...view } = more;
  BENCH.go({ selection, versus, view });
}

{
  const KEPT_ANSWERS = 80;
  const answers = new Map();

  // A page's results never change, so an answer is asked once, and dropped only when no part waits for it any more.
  BENCH.asked = (name, params, signal) => {
    const key = JSON.stringify([name, params]);
    const entry = answers.get(key) ?? { controller: new AbortController(), signals: [] };
    const forget = () => answers.get(key) === entry && answers.delete(key);
    entry.promise ??= ask(name, params, entry.controller).then((answer) => { entry.isDone = true; return answer; }, (error) => { forget(); throw error; });
    answers.delete(key);
    answers.set(key, entry);
    if (answers.size > KEPT_ANSWERS) answers.delete(answers.keys().next().value);
    if (entry.isDone) return entry.promise;
    entry.signals.push(signal);
    signal?.addEventListener("abort", () => setTimeout(() => {
      if (entry.isDone || !entry.signals.every((each) => each?.aborted)) return;
      forget();
      entry.controller.abort();
    }));
    return entry.promise;
  };

  BENCH.button = (text, onclick, more = {}) => html("button", { class: "action", type: "button", onclick, ...more }, text);
  BENCH.link = (text, onclick, more = {}) => BENCH.button(text, onclick, { class: "link", ...more });
  // No query finds some counted words, and those open nothing.
  BENCH.word = (word, onclick, title) => (onclick ? BENCH.link(html("bdi", {}, BENCH.spaced(word)), onclick, { title }) : html("bdi", {}, BENCH.spaced(word)));
  BENCH.notes = (notes = []) => notes.map((note) => html("p", { class: "note" }, note));

  // Replaces a node's children. The focus stays with the control of the same `data-focus`.
  BENCH.refill = (node, children) => {
    const hadFocus = node.contains(document.activeElement) && node !== document.activeElement, key = document.activeElement?.dataset.focus;
    node.replaceChildren();
    filled(node, {}, [children]);
    if (!hadFocus) return;
    const heir = all("[data-focus]", node).find((each) => each.dataset.focus === key) ?? node.closest("[tabindex]");
    heir?.focus({ preventScroll: true });
  };

  // A part of the page that is drawn from answers. It is drawn again only when `inputs` differ, and only the newest drawing is shown.
  BENCH.region = (attributes, onError = null) => {
    const node = html("div", { tabindex: -1, ...attributes });
    let key = null, controller = null;
    node.classList.add("region");

    async function show(inputs, draw) {
      if (key === JSON.stringify(inputs)) return;
      key = JSON.stringify(inputs);
      controller?.abort();
      const { signal } = (controller = new AbortController());
      node.ariaBusy = "true";
      let drawn;
      try {
        drawn = await draw({ signal, ask: (name, params = {}) => BENCH.asked(name, params, signal) });
      } catch (error) {
        if (signal.aborted) return;
        key = null;
        drawn = onError ? onError(error) : BENCH.failure(error);
      }
      if (signal.aborted) return;
      BENCH.refill(node, drawn);
      node.ariaBusy = "false";
    }
    return { node, show, clear: () => show(null, () => null) };
  };

  // Asking again cannot mend what the server has read and refused.
  BENCH.isRefusal = (error) => error.status === 400;
  BENCH.keepRefusal = (error) => (BENCH.isRefusal(error) ? error : Promise.reject(error));
  BENCH.failure = (error) => html("p", { class: "problem", role: "alert" }, error.message, " ", !BENCH.isRefusal(error) && BENCH.button("Try again", () => BENCH.draw()));

  BENCH.choice = (label, key, options, chosen, onchange) => html(
    "label", {}, label,
    html(
      "select", { "data-focus": key, onchange: (event) => onchange(event.target.value) },
      options.map(([value, text]) => html("option", { value, selected: String(value) === String(chosen) && "" }, text)),
    ),
  );

  BENCH.switches = (label, options, chosen, onchange) => html(
    "div", { class: "segments", role: "group", "aria-label": label },
    options.map(([value, text]) => BENCH.button(text, () => onchange(value), { "aria-pressed": String(value === chosen), "data-focus": `${label} ${value}` })),
  );

  BENCH.sortingHead = (text, isSorted, onclick, { order = "descending", term = null, ...more } = {}) => html(
    "th", { scope: "col", "aria-sort": isSorted && order, ...more },
    html("button", { class: "sort", "data-focus": `head ${text}`, onclick }, html("b", {}, text)), term && BENCH.explain(term),
  );

  BENCH.csvButton = (of, asked) => {
    const problem = html("span", { class: "rose", role: "alert" });
    const button = BENCH.button("Save as CSV", async () => {
      if (button.ariaDisabled === "true") return;
      [button.ariaDisabled, problem.textContent] = ["true", ""];
      try {
        const { name, text } = await ask("csv", { of, asked });
        saveFile(name, new Blob([text], { type: "text/csv" }));
      } catch (error) {
        problem.textContent = error.message;
      }
      button.ariaDisabled = "false";
    });
    return html("span", { class: "last" }, problem, " ", button);
  };

  // The page that the address names, from 1, and the offset of its first row.
  BENCH.pageOf = (own, size) => {
    const page = /^[1-9]\d{0,7}$/.test(own.page ?? "") ? Number(own.page) : 1;
    return { page, offset: (page - 1) * size };
  };

  BENCH.pager = (page, size, total, set) => {
    const last = Math.max(Math.ceil(total / size), 1);
    const step = (text, to) => BENCH.button(text, () => to !== page && set({ page: to > 1 ? to : null }, { scroll: "tabs" }), { "aria-disabled": String(to === page), "data-focus": text });
    const shown = page > last ? "Past the last page" : `${number((page - 1) * size + 1)}–${number(Math.min(page * size, total))} of ${number(total)}`;
    return (last > 1 || page > 1) && html(
      "div", { class: "controls pager", role: "group", "aria-label": "Pages" },
      step("First", 1), step("Previous", clamp(page - 1, 1, last)), html("span", {}, shown), step("Next", Math.min(page + 1, last)), step("Last", last),
    );
  };

  const meanings = html("aside", { class: "meanings" });
  document.body.append(meanings);

  // The "?" that follows a term, as in the report.
  BENCH.explain = (term) => {
    const id = `term-${term.toLowerCase().replace(/\W+/g, "-")}`;
    const note = document.getElementById(`bench-${id}`) ?? meanings.appendChild(html("p", { popover: "", id: `bench-${id}`, role: "note" }));
    const tell = (text) => note.replaceChildren(html("b", {}, `${term}.`), ` ${text}`);
    BENCH.asked("terms", {}).then((terms) => tell(terms[term]), (error) => tell(error.message));
    return html("button", { class: "explain", type: "button", popovertarget: note.id, "aria-label": `What “${term}” means` });
  };
}
