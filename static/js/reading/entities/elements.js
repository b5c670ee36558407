// What the brackets and arrows on a report are made of.

export function make(className, data = {}) {
  const element = Object.assign(document.createElement("span"), { className });
  Object.assign(element.dataset, data);
  return element;
}

export function place(element, pixels) {
  for (const [name, value] of Object.entries(pixels)) element.style.setProperty(name, `${value}px`);
}

// The types of entity, or of relation, that a page lists.
export const listedIn = (element, name) => new Map([...element.querySelectorAll(`[data-${name}]`)].map((it) => [it.dataset[name], it.dataset]));
