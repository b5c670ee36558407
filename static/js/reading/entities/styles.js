// Entities are drawn where the text lies, so their styles have to come first.

const href = new URL("../../../css/entities.css", import.meta.url);

await new Promise((onload, onerror) => {
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }));
});
