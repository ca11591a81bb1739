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
  say("Open the link from your terminal", "“wordtide explore” prints a new link each time it starts, which keeps other web pages from your posts. Once you have opened that, this tab goes on by itself.");
  addEventListener("storage", retry);
}

async function follow() {
  try {
    const { results, behind, is_being_written, problem, refresh } = await SERVER.post("status");
    // A refresh's last step draws the page, which the server would otherwise draw beside it.
    if (results && !refresh.running) return SERVER.reopen();
    if (!isAccepted) SERVER.accept();
    isAccepted = true;
    if (refresh.running) say("Bringing the study up to date", SERVER.progressText(refresh));
    else if (is_being_written) say("A run is under way", "This page opens when the study's results are whole again.");
    else if (problem) say("The study cannot be read", `${problem} This page goes on once that is mended.`);
    else if (refresh.failure) say("The refresh failed", refresh.failure);
    else say("The results are out of date", `${behind[0].toUpperCase()}${behind.slice(1)}. The explorer opens once the study is refreshed, here or with “wordtide run”.`);
    SERVER.showProgress(bar, refresh);
    bar.hidden = !refresh.running;
    button.hidden = refresh.running || is_being_written || Boolean(problem);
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
