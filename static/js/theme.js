// A plain script in the head, so that the page never flashes in the wrong theme.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "dark";

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-switch-theme]");
  if (!button) return;
  // After a mouse click, the next Enter is meant for the page.
  if (event.detail) button.blur();
  const root = document.documentElement.dataset;
  root.theme = root.theme === "dark" ? "light" : "dark";
  localStorage.setItem("theme", root.theme);
});
