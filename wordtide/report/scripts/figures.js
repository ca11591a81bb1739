// Saving files from the page.
function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  // The browser reads it after this has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
