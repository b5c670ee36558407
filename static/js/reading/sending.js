// Sends a sheet's saves and skips, one at a time, and finds out what became of a save that got no clear answer.

import { causeOf } from "../page.js";

// The server may have stored the answers before it failed, or before its reply was lost.
const isUnclear = ({ status }) => status === 0 || status >= 500;
// With 204, the report that was fetched ahead is the right one.
export const isStored = ({ status }) => status === 200 || status === 204;
const REFUSED = 422;
const CONFLICT = 409;

export class Sending {
  constructor(form) {
    this.form = form;
    // With this, the server knows a save that a later skip has overtaken.
    this.order = { last_skip: form.dataset.lastSkip };
    // The saves that may be stored, or may yet be, unknown to this page.
    this.unconfirmed = [];
  }

  // Resolves to nothing once the next report is on the page, and else to why it is not.
  // `detour` may show a report that was fetched ahead meanwhile. Unless the reply says stored, it brings this sheet back.
  async save(values, detour) {
    const sent = new URLSearchParams([...new FormData(this.form), ...Object.entries(values)]).toString();
    const fields = { ...Object.fromEntries(new FormData(this.form)), ...values, ...this.order, unconfirmed: this.unconfirmed, ahead: detour?.stamp ?? "" };
    // From the room, since the sheet may have left the page by then.
    const room = this.form.closest("#room");
    const post = () => request(room, fields, () => htmx.ajax("post", this.form.getAttribute("hx-post"), { source: room }).catch(() => {}));
    const reply = await (detour?.around(post) ?? post());
    if (isStored(reply)) return undefined;
    if (reply.status === CONFLICT) {
      const conflict = JSON.parse(reply.responseText);
      if (conflict.last_skip) this.order = { last_skip: conflict.last_skip };
      return conflict;
    }
    if (reply.status === REFUSED) return { message: `Not saved. ${causeOf(reply)}` };
    let outcome = "Not saved.";
    if (isUnclear(reply)) {
      this.unconfirmed.push(sent);
      const check = await request(this.form.querySelector("#confirm"), values);
      if (check.status === 200) return undefined;
      if (check.status !== 204) outcome = "Not saved, as far as this page can tell.";
    }
    return { message: `${outcome} ${causeOf(reply)} Your answers are still here.` };
  }

  // Skips or goes back, by the button's address. Resolves as `save` does.
  async leave(button) {
    const reply = await request(button, this.unconfirmed.length ? { revision: this.form.elements.revision.value } : {});
    if (reply.status === 200) return undefined;
    // The skip may be stored, and a save from here on comes after it.
    if (button.dataset.action === "skip") this.order = {};
    return { message: causeOf(reply) };
  }
}

// Resolves to the finished request, after htmx has swapped its answer in.
function request(element, values, start = () => element.dispatchEvent(new Event("send"))) {
  return new Promise((resolve) => {
    element.addEventListener("htmx:configRequest", ({ detail }) => Object.assign(detail.parameters, values), { once: true });
    element.addEventListener("htmx:beforeRequest", ({ detail: { xhr } }) => xhr.addEventListener("loadend", () => resolve(xhr)), { once: true });
    start();
  });
}
