// The menus are <details>, so they open without this. It closes them, and moves through them by arrow.

const openMenu = () => document.querySelector(".menu[open]");
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

for (const type of ["pointerdown", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const menu = openMenu();
    if (menu && !menu.contains(target)) menu.open = false;
  });
}

// Captured: while a menu is open no key may reach the reading page, where Enter saves.
document.addEventListener("keydown", (event) => {
  const menu = openMenu();
  if (menu || (event.target.closest?.(".menu") && ["Enter", " "].includes(event.key))) event.stopPropagation();
  if (!menu) return;
  const stops = [...menu.querySelectorAll("summary, a")];
  if (event.key === "Escape") {
    menu.open = false;
    stops[0].focus();
  } else if (event.key in STEPS) {
    event.preventDefault();
    stops.at((stops.indexOf(event.target) + STEPS[event.key]) % stops.length).focus();
  }
}, { capture: true });

addEventListener("pagehide", () => openMenu()?.removeAttribute("open"));
