// Getting about the page, copying from it, and printing it.
{
  const jump = document.getElementById("jump");
  const parts = [...jump.options].map((option) => document.getElementById(option.value));
  // A closed menu changes with every arrow or letter. The page follows those, and the focus waits for Enter or Tab.
  let isStepping = false, hasStepped = false;
  const choose = () => { hasStepped = false; goTo(parts[jump.selectedIndex]); };
  jump.addEventListener("keydown", (event) => {
    if (hasStepped && (event.key === "Enter" || (event.key === "Tab" && !event.shiftKey))) {
      event.preventDefault();
      choose();
    } else if (!["Enter", " ", "F4"].includes(event.key) && !event.altKey) {
      isStepping = true;
      setTimeout(() => { isStepping = false; });
    }
  });
  jump.addEventListener("change", () => {
    hasStepped = isStepping;
    if (hasStepped) parts[jump.selectedIndex].scrollIntoView();
    else choose();
  });
  jump.addEventListener("blur", () => { hasStepped = false; });
  addEventListener("scroll", () => {
    // The last parts cannot reach the top, and the arrows would never get past them.
    if (!hasStepped) jump.selectedIndex = Math.max(parts.findLastIndex((part) => part.getBoundingClientRect().top < 160), 0);
  }, { passive: true });

  const targetOf = (hash) => document.getElementById(hash.slice(1));
  document.addEventListener("click", (event) => {
    const hash = event.target.closest("a[href^='#']")?.hash, target = hash && targetOf(hash);
    // After the browser has followed the link, which takes the focus off it.
    if (target && !event.defaultPrevented && !event.ctrlKey && !event.metaKey) setTimeout(() => goTo(target));
  });
  const unfoldTarget = () => location.hash && unfold(targetOf(location.hash));
  addEventListener("hashchange", unfoldTarget);
  unfoldTarget();

  for (const text of all("[data-copy]")) {
    // A page that is opened from a file is not always given the clipboard, but a selection can be copied.
    const onclick = (event) => {
      getSelection().selectAllChildren(text);
      event.target.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
    };
    text.after(html("button", { class: "action", onclick }, "Copy"));
  }

  let folded = [];
  addEventListener("beforeprint", () => {
    folded = all("details:not([open])");
    for (const fold of folded) fold.open = true;
  });
  addEventListener("afterprint", () => { for (const fold of folded) fold.open = false; });
}
