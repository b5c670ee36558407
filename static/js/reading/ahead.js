// The report after this one, fetched while the reader reads. Asking after it keeps it theirs, and up to date.

import { csrfToken } from "../page.js";

const ASK_EVERY_MS = 3000;
// A copy that the server has not vouched for in this long is not shown.
const GOOD_FOR_MS = 5000;
const NOT_MODIFIED = 304;

// The sheet on screen, the copy of the next, and what stops the asking.
let sheet, copy, asking, giveBackUrl;

export function fetchAhead(form) {
  stop();
  sheet = form;
  if (sheet?.dataset.aheadUrl && !document.hidden) keepAsking((asking = new AbortController()).signal);
}

// Hands over the copy, as `{nodes, stamp}`, if there is a good one.
export function takeAhead() {
  const taken = copy && Date.now() - copy.at < GOOD_FOR_MS ? copy : null;
  if (taken) fetchAhead(null);
  return taken;
}

function stop() {
  asking?.abort();
  copy = null;
}

async function keepAsking(signal) {
  giveBackUrl = sheet.dataset.giveBackUrl;
  while (!signal.aborted) {
    const at = Date.now();
    try {
      const url = `${sheet.dataset.aheadUrl}?${new URLSearchParams({ has: copy?.stamp ?? "" })}`;
      const reply = await fetch(url, { headers: { "HX-Request": "true" }, signal });
      const html = await reply.text();
      if (reply.status === NOT_MODIFIED) copy.at = at;
      else copy = reply.status === 200 ? { ...parsed(html), at } : null;
      if (!copy && reply.status < 500) return;
    } catch {
      // Without a copy, the save brings the next report itself, or says what is wrong.
      if (!signal.aborted) copy = null;
    }
    await new Promise((resolve) => setTimeout(resolve, ASK_EVERY_MS));
  }
}

function parsed(html) {
  const holder = Object.assign(document.createElement("div"), { innerHTML: html });
  return { nodes: [...holder.childNodes], stamp: holder.querySelector(".sheet").dataset.stamp };
}

function giveBack() {
  stop();
  // If this is lost, the hold runs out within a minute.
  if (giveBackUrl) fetch(giveBackUrl, { method: "POST", headers: { "X-CSRFToken": csrfToken(), "HX-Request": "true" }, keepalive: true }).catch(() => {});
  giveBackUrl = null;
}

addEventListener("pagehide", giveBack);
document.addEventListener("visibilitychange", () => (document.hidden ? giveBack() : fetchAhead(sheet)));
