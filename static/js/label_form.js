// Shows only the fields that the chosen kind of label or detail has.

const form = document.querySelector(".editor");
const { kind, ordered } = form.elements;

function showFields() {
  for (const part of form.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(kind.value);
  // Terms of its own are for a choice that is ordered, and name its scale.
  const canBeOrdered = ordered && !ordered.closest("[data-for]").hidden;
  if (canBeOrdered) form.elements.terms.closest("[data-for]").hidden = !ordered.checked;
}

form.addEventListener("change", showFields);
// Going back restores the choice after this script has run.
addEventListener("pageshow", showFields);
showFields();
