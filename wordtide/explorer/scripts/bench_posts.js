// Whole posts, and the tab that lists them.
{
  const SIZE = 20, ORDERS = [["random", "At random"], ["time", "Earliest first"], ["latest", "Latest first"]];

  // A post's link is its writer's to choose, so only a web address becomes one.
  function linkTo(url) {
    const parsed = /^https?:\/\//i.test(url ?? "") && URL.canParse(url) && new URL(url);
    return parsed && html("a", { href: parsed.href, target: "_blank", rel: "noopener noreferrer" }, `Open at ${parsed.hostname}`);
  }

  // A text in pieces, of which `wrap` gets each marked one and its place. `start` is where the text stands in its post.
  BENCH.marked = (text, marks, wrap, start = 0) => {
    const ends = marks.flat().map((end) => clamp(end - start, 0, text.length));
    return [0, ...ends].map((from, run) => {
      const piece = text.slice(from, ends[run]);
      return piece && run % 2 ? wrap(piece, from) : piece;
    });
  };

  BENCH.post = ({ text, marks, at, dir, posted_at: time, author, community, source, post_id: id, url, variables = {}, copies = 1 }) => {
    const pieces = BENCH.marked(text, marks, (piece, from) => html("mark", { class: at && marks.length > 1 && from === at[0] ? "this" : null }, piece));
    const others = Object.entries(variables).filter(([name, value]) => value !== null && !["author", "community", "source"].includes(name));
    const facts = new Set([
      `${BENCH.day(time.slice(0, 10))}, ${time.slice(11, 16)}`, author, !others.some(([, value]) => value === community) && community, source,
      ...others.map(([name, value]) => `${name}: ${value}`), copies > 1 && `posted ${number(copies)} times`, linkTo(url),
    ]);
    const about = [...facts].filter(Boolean).map((fact, place) => [place && " · ", html("bdi", {}, fact)]);
    return html("div", { class: "post" }, html("blockquote", { dir: dir ?? "auto" }, pieces), html("small", { title: `id ${id}` }, about));
  };

  BENCH.tabs.push({
    name: "posts", title: "Posts", place: 3,
    async draw({ selection, own, set, ask }) {
      const { page, offset } = BENCH.pageOf(own, SIZE), order = ORDERS.find(([value]) => value === own.order)?.[0] ?? "random";
      const [found, { timezone }] = await Promise.all([ask("posts", { selection, order, offset, limit: SIZE }), ask("overview")]);
      return [
        html("p", { class: "note" }, `Every post in full, copies included. Times are in ${timezone}.`),
        html("div", { class: "controls" }, BENCH.choice("Order", "order", ORDERS, order, (value) => set({ order: value, page: null })), BENCH.csvButton("posts", { selection, order })),
        html("ol", { class: "whole-posts" }, found.rows.map((row) => html("li", {}, BENCH.post(row)))),
        BENCH.pager(page, SIZE, found.posts, set),
        BENCH.notes(found.notes),
      ];
    },
  });
}
