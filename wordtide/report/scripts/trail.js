// Each view that is opened is an entry in the browser's history, so that Back takes one step and not the whole page.
// The address names selections, since a view's number is another after the next run. A notebook's history is left alone.
const TRAIL = (() => {
  const PREFIX = "#posts?", views = [];
  const addressOf = (selections) => PREFIX + selections.map(paramsOf).join(";");
  const addressOfView = (view) => addressOf(view.sides.map((side) => side.selection));
  const isAtPosts = () => !DATA.inNotebook && location.hash.startsWith(PREFIX);
  // The history moves only some time after it is asked to.
  let depth = 0, isLeaving = false;

  const record = (how, step) => history[how]({ depth: step, title: views[step].title }, "", addressOfView(views[step]));

  function open(view) {
    depth += 1;
    views[depth] = view;
    if (!DATA.inNotebook && !isLeaving) record("pushState", depth);
    showView(view);
  }

  function viewAt(address, title) {
    const selections = address.slice(PREFIX.length).split(";").map(selectionFrom), wanted = addressOf(selections);
    const places = [...VIEWS.keys()].filter((place) => addressOf(VIEWS[place].sides.map((side) => selectionAt(side))) === wanted);
    const place = places.find((it) => VIEWS[it].title === title) ?? places[0];
    return place === undefined ? madeView(title, selections.map((selection) => ({ selection }))) : viewOf(place);
  }

  function follow() {
    if (isLeaving) {
      isLeaving = false;
      for (let step = 1; step <= depth; step += 1) record("pushState", step);
    } else if (isAtPosts()) {
      const { title, depth: recorded } = history.state ?? {};
      depth = recorded ?? depth + 1;
      if (!views[depth] || addressOfView(views[depth]) !== location.hash) views[depth] = viewAt(location.hash, title);
      if (!recorded) record("replaceState", depth);
      showView(views[depth]);
    } else {
      depth = 0;
      panel.close();
    }
  }

  function start() {
    addEventListener("popstate", follow);
    if (!isAtPosts()) return;
    if (history.state?.depth) return follow();
    // A link from elsewhere: the page goes under it, for Back and Close to come to.
    const view = viewAt(location.hash);
    history.replaceState(null, "", location.href.split("#")[0]);
    open(view);
  }

  panel.addEventListener("close", () => {
    if (panel.open) return;
    if (isAtPosts() && depth && !isLeaving) {
      isLeaving = true;
      history.go(-depth);
    }
    depth = 0;
  });
  // By then the later scripts have added their makers and actions.
  if (!DATA.inNotebook && DATA.posts.sides) setTimeout(start);
  return { open, get depth() { return depth; }, back: () => (DATA.inNotebook ? showView(views[--depth]) : history.back()) };
})();
