// Where the bursts' names stand above the timeline. They keep the bursts' order, so no two leaders cross.
// `bursts` have `words`, `posts` and the `middle` of their band. Gives the height needed, and each placed burst's label.
const burstLabels = (() => {
  const LINE = 13, GAP = 12, STEM = 4, LEADER = 13, LONGEST = 24, FARTHEST = 110;
  // From the best to the tightest. In a second tier, a leader passes between two labels of the first.
  const STYLES = [
    { tiers: 1, lines: (words) => [words.join(", ")] },
    { tiers: 1, lines: (words) => words.slice(0, 3) },
    { tiers: 2, lines: (words) => words.slice(0, 2) },
    { tiers: 2, lines: (words) => words.slice(0, 1) },
  ];
  const ruler = document.createElement("canvas").getContext("2d");
  const cut = (word) => ([...word].length > LONGEST ? `${[...word].slice(0, LONGEST - 1).join("")}…` : word);

  // The places nearest to the bursts at which the labels stay apart (pool adjacent violators), or null if there are none.
  function spread(labels, tiers, width) {
    const apart = (a, b) => (tiers === 1 ? (a.width + b.width) / 2 + GAP : Math.max(a.width, b.width) / 2 + STEM);
    const offsets = [], pools = [];
    labels.forEach((label, place) => {
      offsets.push(place && offsets[place - 1] + apart(labels[place - 1], label));
      const pool = { sum: label.middle - offsets[place], size: 1 };
      while (pools.length && pools.at(-1).sum / pools.at(-1).size > pool.sum / pool.size) {
        const { sum, size } = pools.pop();
        Object.assign(pool, { sum: pool.sum + sum, size: pool.size + size });
      }
      pools.push(pool);
    });
    const least = labels[0].width / 2, most = width - labels.at(-1).width / 2 - offsets.at(-1);
    const xs = pools.flatMap(({ sum, size }) => Array(size).fill(clamp(sum / size, least, most))).map((x, place) => x + offsets[place]);
    return least <= most && xs.every((x, place) => Math.abs(x - labels[place].middle) <= FARTHEST) ? xs : null;
  }

  // The largest bursts are named first.
  function laidOut(bursts, { tiers, lines: linesOf }, width) {
    let labels = [], xs = [];
    for (const burst of [...bursts].sort((a, b) => b.posts - a.posts)) {
      const lines = linesOf(burst.words.map(cut));
      const label = { burst, lines, middle: burst.middle, width: Math.max(24, ...lines.map((line) => ruler.measureText(line).width)) };
      const tried = [...labels, label].sort((a, b) => a.middle - b.middle), found = spread(tried, tiers, width);
      if (found) [labels, xs] = [tried, found];
    }
    const tier = LINE * Math.max(0, ...labels.map(({ lines }) => lines.length)) + 3;
    const height = labels.length ? tier * Math.min(tiers, labels.length) + LEADER : LEADER;
    const placed = labels.map(({ burst, lines, width: own }, place) => {
      const foot = height - LEADER - tier * (place % tiers);
      return [burst, { lines: lines.map((text, row) => ({ text, y: foot - 4 - LINE * (lines.length - 1 - row) })), x: xs[place], width: own, head: foot - tier, foot, bend: height - LEADER }];
    });
    return { height, labels: new Map(placed) };
  }

  return (bursts, width, size) => {
    ruler.font = `bold ${size}px "Helvetica Neue", Arial, sans-serif`;
    let best = null;
    for (const [place, style] of STYLES.entries()) {
      const layout = laidOut(bursts, style, width);
      // A word less in every name is worth it only if many more bursts then have one, or all.
      if (layout.labels.size === bursts.length) return layout;
      if (!best || layout.labels.size > best.labels.size * (place < STYLES.length - 1 ? 1 : 1.25)) best = layout;
    }
    return best;
  };
})();
