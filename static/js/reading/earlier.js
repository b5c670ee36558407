// The patient's earlier reports, beside this one. Once open, the panel stays so from report to report.

import { post } from "./requests.js";

let isOpen = false;

export function toggleEarlier(form) {
  isOpen = !isOpen;
  showEarlier(form);
}

export async function showEarlier(form) {
  const panel = form.querySelector(".earlier");
  if (!panel) return;
  panel.hidden = !form.classList.toggle("with-earlier", isOpen);
  form.querySelector("[data-action=earlier]").ariaExpanded = String(isOpen);
  if (!isOpen || panel.querySelector("h2")) return;
  panel.textContent = "Loading…";
  try {
    panel.innerHTML = await post(panel.dataset.url, {});
  } catch (cause) {
    panel.textContent = `The earlier reports could not be shown. ${cause}`;
  }
}
