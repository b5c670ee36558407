// What every page shares: the CSRF token, confirmations, and a word when a request fails.

const BUSY = 503;
const DISK_FULL = 507;

// Read afresh each time: signing in again in another tab changes it.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";

export function causeOf(xhr) {
  const explains = xhr.status < 500 || [BUSY, DISK_FULL].includes(xhr.status);
  if (explains && xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) return xhr.responseText;
  if (xhr.status === 0) return "The server did not answer. Check the connection, then try again.";
  if (xhr.status === 401 || xhr.status === 403) return "Your sign-in has expired. Sign in again in another tab, then try again here.";
  if (xhr.status === 404) return "This is no longer open to you. Reload the page.";
  return "The server failed. Try again, and tell your admin if it goes on.";
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
  delete detail.parameters.csrfmiddlewaretoken;
});

document.addEventListener("htmx:afterRequest", ({ detail, target }) => {
  if (target.closest?.("[data-own-errors]")) return;
  const trouble = document.getElementById("trouble");
  trouble.hidden = detail.successful === true;
  trouble.textContent = trouble.hidden ? "" : causeOf(detail.xhr);
});

// A second click would cancel the first one's answer, which may be the only sight of a password.
const sent = new Set();
// Not for good: the user may have stopped the loading, or the answer may have been a download.
const SENT_FOR_MS = 10_000;

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const question = submitter?.dataset.confirm;
  if (sent.has(form) || (question && !confirm(question))) event.preventDefault();
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  sent.add(form);
  setTimeout(() => sent.delete(form), SENT_FOR_MS);
});
addEventListener("pageshow", () => sent.clear());
