import { causeOf, csrfToken } from "../page.js";

// A small request beside htmx's page swaps. It resolves to the response's text, or rejects with the cause.
export function post(url, fields) {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open("POST", url);
    xhr.timeout = htmx.config.timeout;
    xhr.setRequestHeader("X-CSRFToken", csrfToken());
    xhr.setRequestHeader("HX-Request", "true");
    xhr.onloadend = () => (xhr.status >= 200 && xhr.status < 300 ? resolve(xhr.responseText) : reject(causeOf(xhr)));
    xhr.send(new URLSearchParams(fields instanceof HTMLFormElement ? new FormData(fields) : fields));
  });
}
