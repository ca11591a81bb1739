// Tries again with the token that this browser keeps, or waits until the study has whole results.
const [heading, told, bar, button] = ["h1", "#told", "progress", "button"].map((selector) => document.querySelector(selector));
let isAccepted = false;

function say(title, text) {
  if (heading.textContent !== title) heading.textContent = title;
  if (told.textContent !== text) told.textContent = text;
}

function withoutToken() {
  const retry = () => SERVER.kept() && SERVER.kept() !== SERVER.given && !SERVER.reopen(SERVER.kept());
  if (retry()) return;
  say("Open the link from your terminal", "`wordtide explore` prints a new link each time it starts, which keeps other web pages from your posts. Once you have opened that, this tab goes on by itself.");
  addEventListener("storage", retry);
}

async function follow() {
  try {
    const { results, behind, problem, refresh } = await SERVER.post("status");
    if (results) return SERVER.reopen();
    if (!isAccepted) SERVER.accept();
    isAccepted = true;
    if (refresh.running) say("Bringing the study up to date", SERVER.progressText(refresh));
    else if (problem) say("The study cannot be read", `${problem} This page goes on once that is mended.`);
    else if (refresh.failure) say("The refresh failed", refresh.failure);
    else say("The results are not up to date", `They would not fit the study's settings: ${behind}. A refresh does what \`wordtide run --no-fetch\` does. If a run is under way, this page opens when it ends.`);
    SERVER.showProgress(bar, refresh);
    bar.hidden = !refresh.running;
    button.hidden = refresh.running || Boolean(problem);
  } catch (error) {
    if (error.status === 401 && !isAccepted) return withoutToken();
    say("The explorer has stopped", error.message);
    bar.hidden = button.hidden = true;
  }
  setTimeout(follow, 1000);
}

button.addEventListener("click", () => SERVER.post("refresh").then(() => { button.hidden = true; }, () => {}));
if (SERVER.given) follow();
else withoutToken();
