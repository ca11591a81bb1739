// How a page reaches its server. The token is kept for this origin, which unlike a cookie's includes the port.
const SERVER = (() => {
  const KEY = "wordtide-token";
  const shown = document.querySelector("meta[name=wordtide]")?.dataset ?? {};
  const given = new URLSearchParams(location.search).get("token");
  // A browser may be set to store nothing. The token then stays in the address.
  const stored = (use) => { try { return use(localStorage); } catch { return null; } };
  let accepted = false;
  const token = () => (accepted ? stored((storage) => storage.getItem(KEY)) : null) ?? given;

  // Only a token that the server took is kept, so a stale link spoils no other tab.
  function accept() {
    accepted = true;
    if (stored((storage) => storage.setItem(KEY, given) ?? true)) history.replaceState(history.state, "", `/${location.hash}`);
  }

  async function post(path, params = {}, { signal } = {}) {
    const headers = { Authorization: `Bearer ${token()}`, "Content-Type": "application/json" };
    if (shown.results) headers["Wordtide-Results"] = shown.results;
    const reply = await fetch(`/${path}`, { method: "POST", headers, body: JSON.stringify(params), signal }).catch((error) => {
      throw signal?.aborted ? error : new Error("The explorer does not answer. Start it again with “wordtide explore”, and open the link that it prints.");
    });
    if (!reply.ok) {
      const { error } = await reply.json().catch(() => ({}));
      throw Object.assign(new Error(error ?? `The explorer refused that (${reply.status}).`), { status: reply.status });
    }
    const name = reply.headers.get("Content-Disposition")?.split("UTF-8''")[1];
    return name ? new File([await reply.blob()], decodeURIComponent(name), { type: reply.headers.get("Content-Type") }) : reply.json();
  }

  // Loads the newest results at the same address.
  function reopen(key = token()) {
    if (new URLSearchParams(location.search).get("token") === key) location.reload();
    else location.replace(`/?token=${encodeURIComponent(key)}${location.hash}`);
  }

  function progressText({ waiting, begun, total, step, queued }) {
    if (waiting) return "Waiting for another run of this study to finish.";
    const next = queued ? " Another refresh follows, for what was saved since." : "";
    return (total ? `Refreshing: step ${begun} of ${total}, ${step.replaceAll("_", " ")}.` : "Starting the refresh.") + next;
  }

  function showProgress(bar, { begun, total }) {
    if (total) Object.assign(bar, { max: total, value: begun - 1 });
    else bar.removeAttribute("value");
  }

  const kept = () => stored((storage) => storage.getItem(KEY));
  return { shown, given, kept, accept, post, reopen, progressText, showProgress };
})();
