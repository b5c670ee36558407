// The dialogs that send a note or a proposed term to the admin.

import { isValue } from "./answers.js";
import { post } from "./requests.js";

export function openNote(dialog, sheet, text = "") {
  const form = dialog.querySelector("form");
  const error = form.querySelector("[role=alert]");
  form.elements.text.value = text;
  error.textContent = "";
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      await post(sheet.dataset.noteUrl, form);
      dialog.close();
      sheet.querySelector("#status").textContent = form.dataset.note;
    } catch (cause) {
      error.textContent = `Not sent. ${cause}`;
    }
  };
  dialog.showModal();
}

export function openTerm(sheet, cursor) {
  const labels = cursor.rows.filter((row) => !isValue(row));
  const options = labels.map((row) => new Option(row.getAttribute("aria-label"), row.dataset.key, false, row === cursor.row));
  document.getElementById("term-label").replaceChildren(...options);
  openNote(document.getElementById("term-dialog"), sheet, getSelection().toString().trim().replace(/\s+/g, " "));
}
