// Offers only the details, or the range, that the chosen label has.

const label = document.querySelector(".filters [name=label]");

function showFields() {
  for (const input of document.querySelectorAll(".filters [data-labels]")) {
    input.disabled = !input.dataset.labels.split(" ").includes(label.value);
    input.closest(".field").hidden = input.disabled;
  }
}

label?.addEventListener("change", showFields);
// Going back restores the choice after this script has run.
addEventListener("pageshow", showFields);
showFields();
