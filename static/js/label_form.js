// Shows only the fields that the chosen kind of label has.

const kind = document.querySelector(".editor [name=kind]");

function showFields() {
  for (const part of document.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(kind.value);
}

kind.addEventListener("change", showFields);
// Going back restores the choice after this script has run.
addEventListener("pageshow", showFields);
showFields();
