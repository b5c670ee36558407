// For the parts that not every project loads: resolves once a style sheet is in place.
export function loadStyles(name) {
  const href = new URL(`../../css/${name}.css`, import.meta.url);
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }));
  });
}
