// A plain script in the head, so that the page never flashes in the wrong theme.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "dark";

document.addEventListener("click", (event) => {
  if (!event.target.closest("[data-switch-theme]")) return;
  const root = document.documentElement.dataset;
  root.theme = root.theme === "dark" ? "light" : "dark";
  localStorage.setItem("theme", root.theme);
});
