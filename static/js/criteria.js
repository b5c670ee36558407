// Edits a search's conditions as rows in groups, and keeps their JSON in the form's hidden field.

const place = document.querySelector("[data-criteria]");
const JOINS = [["all", "All"], ["any", "Any"], ["not any", "None"], ["not all", "Not all"]];
const TESTS = [["is", "is"], ["contains", "contains"], ["range", "is in the range"], ["given", "is given"]];
// Each row's and group's element, with the function that gives its JSON.
const readers = new WeakMap();
let choices;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A value that the scheme has lost stays in sight, so that saving cannot change it unnoticed.
function select(ariaLabel, options, value = options[0][0]) {
  const known = options.find(([key]) => key.toLowerCase() === String(value).toLowerCase());
  const listed = known ? options : [...options, [value, `${String(value).replace(/^label /, "")} (not found)`]];
  const made = element("select", { ariaLabel }, ...listed.map(([key, title]) => new Option(title, key)));
  made.value = known?.[0] ?? value;
  return made;
}

const input = (ariaLabel, value, more = {}) => element("input", { type: "text", ariaLabel, value: value ?? "", maxLength: 200, size: 14, ...more });
const button = (text, onclick, className = "") => element("button", { type: "button", className, onclick }, text);
const filled = (fields) => Object.fromEntries(Object.entries(fields).filter(([, it]) => it !== "" && it !== undefined));
const orNothing = (fields) => (Object.keys(fields).length ? fields : undefined);

// Each of these gives the controls to show, and a function that reads them.

function range(title, given = {}, unit = "", more = { size: 4 }) {
  const [least, most] = [["least", "from"], ["most", "to"]].map(([end, word]) => input(`${title} ${word}`, given[end], more));
  const shown = [element("label", {}, "from", least), element("label", {}, "to", most, unit)];
  return [shown, () => filled({ least: least.value.trim(), most: most.value.trim() })];
}

function ofDetail(key, given) {
  const { title, unit, options } = choices.details[key] ?? { title: key, options: [] };
  if (!options.length && typeof given !== "string") {
    const [shown, read] = range(title, given, unit);
    // An empty range asks that the number be given, which only JSON can say.
    const wasEmpty = given && !orNothing(given);
    return [element("span", { className: "row" }, title, ...shown), () => orNothing(read()) ?? (wasEmpty ? {} : undefined)];
  }
  const option = select(title, [["", "any"], ...options], given);
  return [element("label", {}, title, option), () => option.value];
}

function ofLabel(key, given) {
  const label = choices.labels.find((it) => it.key === key);
  if (!label) return [[], () => ({ ...given, label: key })];
  if (!label.states.length) {
    const [shown, read] = range(label.title, given, label.unit);
    return [["is given", ...shown], () => ({ label: key, ...read() })];
  }
  const any = label.assertions.length === label.states.length ? "any option" : label.assertions.join(" or ");
  const options = [...label.states.map((it) => [it, it]), ...(label.assertions.length > 1 || !given.state ? [["", any]] : [])];
  const state = select("State", options, given.label ? (given.state ?? "") : undefined);
  const keys = [...new Set([...label.details, ...Object.keys(given.details ?? {})])];
  const details = keys.map((it) => ofDetail(it, given.details?.[it]));
  const line = element("div", { className: "row details-of" }, ...details.map(([shown]) => shown));
  state.onchange = () => (line.hidden = !keys.length || !["", ...label.assertions].includes(state.value));
  state.onchange();
  const asked = () => (line.hidden ? undefined : orNothing(filled(Object.fromEntries(keys.map((it, at) => [it, details[at][1]()])))));
  return [["is", state, line], () => filled({ label: key, state: state.value, details: asked() })];
}

function ofColumn(subject, given) {
  const isDate = subject === "date";
  const name = input("Column's name", subject === "column" ? given.column : subject, { placeholder: "its name" });
  name.setAttribute("list", "criteria-columns");
  const asked = ["is", "contains"].find((it) => it in given) ?? ("least" in given || "most" in given ? "range" : "given");
  const test = select("Test", TESTS, given.column ? asked : isDate ? "range" : "is");
  const typed = input("Value", given.is ?? given.contains);
  const site = subject === "site" && choices.sites.length ? select("Site", choices.sites.map((it) => [it, it]), given.is) : typed;
  const [ends, readEnds] = range(isDate ? "Date" : "Value", given, "", isDate ? { size: 10, placeholder: "2024-03-18" } : { size: 8 });
  const values = element("span", { className: "row" });
  const shown = { is: [site], contains: [typed], range: ends, given: [] };
  test.onchange = () => values.replaceChildren(...shown[test.value]);
  test.onchange();
  const read = () => ({ is: { is: site.value }, contains: { contains: typed.value }, range: readEnds(), given: {} })[test.value];
  return [[...(subject === "column" ? [name] : []), test, values], () => ({ column: name.value, ...read() })];
}

function ofWords(given) {
  const words = input("Words", given.words, { size: 28, placeholder: 'effusion "left base"' });
  return [["has", words], () => ({ words: words.value })];
}

function subjectOf(given) {
  if ("label" in given) return `label ${given.label}`;
  if ("column" in given) return ["date", "site"].includes(given.column) ? given.column : "column";
  return "words" in given ? "words" : undefined;
}

function removable(made, title) {
  return button(title, () => {
    const around = made.parentElement.closest(".group");
    made.remove();
    around.querySelector(":scope > .adding button").focus();
  }, "quiet remove");
}

function row(given = {}, negated = false) {
  const subjects = choices.labels.map((it) => [`label ${it.key}`, it.title]);
  const subject = select("About", [...subjects, ["words", "Text"], ["date", "Date"], ["site", "Site"], ["column", "Another column"]], subjectOf(given));
  subject.className = "subject";
  const not = element("input", { type: "checkbox", checked: negated });
  const made = element("div", { className: "row condition" }, element("label", {}, not, "not"), subject);
  const remove = removable(made, "Remove");
  function show(start) {
    const { value } = subject;
    const [shown, read] = value.startsWith("label ") ? ofLabel(value.slice(6), start) : value === "words" ? ofWords(start) : ofColumn(value, start);
    while (subject.nextSibling) subject.nextSibling.remove();
    made.append(...shown);
    made.insertBefore(remove, made.querySelector(".details-of"));
    readers.set(made, () => (not.checked ? { not: read() } : read()));
  }
  subject.onchange = () => show({});
  show(given);
  return made;
}

const isGroup = (given) => "all" in given || "any" in given;

function part(given, depth) {
  const inner = given.not ?? given;
  return isGroup(inner) ? group(inner, inner !== given, depth) : row(inner, inner !== given);
}

function group(given, negated, depth) {
  const kind = "all" in given ? "all" : "any";
  const join = select("How many must hold", JOINS, negated ? `not ${kind}` : kind);
  const parts = element("div", { className: "stack" }, ...given[kind].map((it) => part(it, depth + 1)));
  const add = (make) => () => parts.appendChild(make()).querySelector("select").focus();
  const made = element("div", { className: "group", role: "group", ariaLabel: "Conditions" });
  const adding = [button("Add a condition", add(() => row()))];
  if (depth < choices.depth) adding.push(button("Add a group", add(() => group({ any: [{}] }, false, depth + 1)), "quiet"));
  made.append(
    element("div", { className: "row" }, join, "of these must hold for one and the same report", depth > 1 ? removable(made, "Remove the group") : ""),
    parts,
    element("div", { className: "row adding" }, ...adding),
  );
  readers.set(made, () => {
    const inner = [...parts.children].map((it) => readers.get(it)()).filter(Boolean);
    const joined = { [join.value.slice(-3)]: inner };
    return inner.length ? (join.value.startsWith("not") ? { not: joined } : joined) : null;
  });
  return made;
}

function start() {
  const form = place.closest("form");
  const field = form.elements.criteria;
  const empty = { all: "needsCriteria" in form.dataset ? [{}] : [] };
  choices = JSON.parse(document.getElementById("criteria-choices").textContent);
  let top;
  try {
    const given = JSON.parse(field.value);
    top = part(isGroup(given.not ?? given) ? given : { all: [given] }, 1);
  } catch {
    // There are none yet, or the server has said what is wrong with them.
    top = part(empty, 1);
  }
  place.replaceChildren(top);
  form.addEventListener("submit", () => {
    const given = readers.get(top)();
    field.value = given ? JSON.stringify(given) : "";
  });
}

if (place) start();
