// Points the form at the marketplace, and adds keys, a progress count and a draft to its questions.
// The other scripts follow in the same scope, on the pages that need them.
const form = document.currentScript.closest("form") || document.forms[0];
const query = new URLSearchParams(location.search);
const assignment = query.get("assignmentId") || "";
const preview = assignment === "ASSIGNMENT_ID_NOT_AVAILABLE";
const submit = [...form.elements].findLast((field) => field.type === "submit");
const byName = new Map();
for (const field of form.querySelectorAll("input[type=radio], .choices[data-kind] input[name]")) {
  byName.set(field.name, [...(byName.get(field.name) || []), field]);
}
const groups = [...byName.values()];
const holds = (field) => (field.type === "number" ? field.value !== "" && !field.validity.rangeUnderflow && !field.validity.rangeOverflow : field.checked);
const chosen = (group) => group.find(holds);
// Picking it answers the question, where a tick leaves room for more.
const ends = (field) => field.type === "radio" || "alone" in field.dataset;
const firstOpen = (from = 0) => groups.findIndex((group, index) => index >= from && !chosen(group));
const nextOpen = (from) => (firstOpen(from) < 0 ? firstOpen() : firstOpen(from));
const itemOf = (node) => node?.closest(".item");
const groupsIn = (item) => groups.filter((group) => item?.contains(group[0]));
const boxOf = (group) => group?.[0].closest(".long")?.querySelector("[type=search]");
const reasonOf = (group) => form.elements[`why-${group?.[0].name}`];
const idle = () => document.activeElement === document.body;
// The other scripts' keys. Each returns true if it used the key, false to leave it to the browser,
// and nothing to pass it on.
const handlers = [];
let current = 0;
// What put the focus where it is: "Tab", "pointer", or else the page itself.
let led;

form.elements.assignmentId.value = assignment;
if (query.get("turkSubmitTo")) {
  form.action = query.get("turkSubmitTo").replace(/\/$/, "") + "/mturk/externalSubmit";
}

// Enough of it shows above the bar. A hidden radio of a user's own has no height, and passes.
function onScreen(node) {
  const { top, bottom, height } = node.getBoundingClientRect();
  return Math.min(bottom, innerHeight - 60) - Math.max(top, 0) >= Math.min(height, innerHeight / 2) / 2;
}

// What a worker must see to answer: the item for its first question, and the choices for a later one.
function subject(group) {
  const item = itemOf(group[0]);
  return groupsIn(item)[0] === group ? item : group[0].closest(".choices") || group[0];
}

// One past the last group is the Submit button.
function goTo(index, scroll = true) {
  const to = index < 0 ? groups.length : index;
  const group = groups[to];
  const box = matchMedia("(hover)").matches && boxOf(group);
  const field = group ? box || chosen(group) || group[0] : submit;
  field?.focus({ preventScroll: true });
  current = to;
  led = null;
  for (const clip of form.querySelectorAll(".item audio")) {
    if (!itemOf(clip).contains(field)) clip.pause();
  }
  if (!scroll || !group) return;
  const fits = (node) => node?.offsetHeight < innerHeight - 80;
  const shown = fits(itemOf(field)) ? itemOf(field) : subject(group);
  shown.scrollIntoView({ block: fits(shown) ? "center" : "start" });
}

// A click beside the choices makes that item the current one.
function turnTo(item) {
  const own = groupsIn(item);
  goTo(own.length ? groups.indexOf(own.find((group) => !chosen(group)) || own[0]) : current, false);
}

// After an answer: to its reason if one is owed, and otherwise to the next open question.
function moveOn(index, scroll = true) {
  const box = reasonOf(groups[index]);
  if (box?.validity.valid === false) box.focus({ preventScroll: !scroll });
  else goTo(nextOpen(index), scroll);
}

function pick(radio) {
  radio.click();
  if (ends(radio) && radio.checked) moveOn(current);
}

function choose(key) {
  // A user's own radios show no keys. They go by position, unless digits are among their values.
  const group = groups[current];
  const isScale = group?.some((radio) => /^\d$/.test(radio.value));
  const shortcut = (radio, index) =>
    radio.labels[0]?.querySelector("kbd")?.textContent ?? (radio.closest("[data-kind]") ? "" : isScale ? radio.value : `${index + 1}`);
  const radio = group?.find((radio, index) => shortcut(radio, index) === key);
  if (!radio) return false;
  if (onScreen(subject(group))) pick(radio);
  else {
    // A key never answers what is out of sight. It shows which question the next key will answer.
    const seen = groups.findIndex((other) => !chosen(other) && onScreen(subject(other)));
    goTo(seen < 0 ? current : seen);
  }
  return true;
}

// The page keeps the focus on a choice, where the browser would take these keys for an answer.
function scrolls({ key, target, shiftKey }) {
  const isRadio = target.matches("[type=radio], [data-kind] [type=checkbox]");
  if (!(isRadio || target === submit || target === boxOf(groups[current]))) return false;
  const seen = !isRadio || onScreen(target.closest(".choices") || target);
  if (key === "ArrowLeft" || key === "ArrowRight") return !seen;
  if (key === " " && led === "Tab" && seen && !(target.checked && ends(target))) return false;
  const step = { ArrowDown: 40, ArrowUp: -40, " ": (innerHeight - 60) * (shiftKey ? -0.85 : 0.85) }[key];
  if (step) scrollBy(0, step);
  return step;
}

function acts(event) {
  const { target } = event;
  const key = event.key.toLowerCase();
  const typing = target.isContentEditable || target.matches(
    "textarea, select, input:not([type=radio], [type=checkbox], [type=submit], .long *, [data-kind] [type=number])");
  if (typing || event.isComposing) return false;
  for (const handler of handlers) {
    const used = handler(event, key);
    if (used !== undefined) return used;
  }
  if (scrolls(event)) return true;
  if (event.repeat) return key === "enter";
  // On some layouts, such as French, the number row gives digits only with Shift.
  const digit = /^Digit(\d)$/.exec(event.code)?.[1];
  if (key === "backspace") goTo(Math.max(current - 1, 0));
  else if (key === "enter" && target.matches("[type=radio], .long *") && firstOpen() >= 0) goTo(firstOpen());
  else return choose(key) || (digit && choose(digit));
  return true;
}

function count() {
  const done = groups.filter(chosen).length;
  // `required` can only ask for one of several radio buttons.
  for (const group of groups.filter(([first]) => first.type !== "radio")) {
    group[0].setCustomValidity(chosen(group) ? "" : group[0].closest(".choices").querySelector(".hint").textContent);
  }
  const bar = form.querySelector(".task-bar progress");
  if (groups.length) Object.assign(bar, { hidden: preview, max: groups.length, value: done });
  const progress = groups.length ? `${done} of ${groups.length} answered` : "";
  form.querySelector("#answered").textContent = preview ? "Preview: accept to answer" : progress;
}

// A sandboxed frame has no storage. There the marketplace keeps the draft, and replays it as changes.
function withDraft(use) {
  try {
    if (assignment && !preview) use(sessionStorage, `draft:${query.get("workerId")}:${assignment}`);
  } catch {}
}

document.addEventListener("pointerdown", () => (led = "pointer"));
document.addEventListener("keydown", (event) => {
  if (event.key === "Tab") led = "Tab";
  else if (led === "pointer") led = null;
  if (event.key && !(event.ctrlKey || event.metaKey || event.altKey) && acts(event)) event.preventDefault();
});
form.addEventListener("focusin", ({ target }) => {
  const own = groups.find((group) => group.includes(target) || boxOf(group) === target || reasonOf(group) === target);
  const group = own || groupsIn(itemOf(target))[0];
  if (group) current = groups.indexOf(group);
});
// A frame can focus no field before it is first drawn, and forgets it whenever the page around takes over.
function refocus() {
  if (!preview && groups.length && idle() && led !== "pointer") goTo(current, false);
}
addEventListener("focus", refocus);
form.addEventListener("click", ({ target }) => {
  const index = groups.findIndex((group) => group.includes(target));
  // A click moves on as a key does, but does not scroll: the page must stay still under the pointer.
  if (index >= 0) {
    if (led === "pointer" && ends(target) && target.checked && (idle() || document.activeElement === target)) moveOn(index, false);
  } else if (itemOf(target) && idle() && !target.closest("label")) turnTo(itemOf(target));
});
function record() {
  count();
  const draft = groups.map((group) => group.filter(holds).map((field) => field.value));
  withDraft((store, name) => store.setItem(name, JSON.stringify(draft)));
}
form.addEventListener("change", (event) => {
  record();
  if (!event.isTrusted) goTo(firstOpen());
});

withDraft((store, name) => JSON.parse(store.getItem(name)).forEach((values, index) => {
  for (const field of groups[index]) {
    if (field.type !== "number") field.checked = values.includes(field.value);
    else field.value = values.find(isFinite) ?? "";
  }
}));
count();
if (preview && submit) submit.disabled = true;
requestAnimationFrame(refocus);
// This waits for the other scripts. The instructions come first, unless the worker is partway through
// or comes straight from another HIT.
queueMicrotask(() => {
  if (!preview && groups.length) goTo(firstOpen(), groups.some(chosen) || query.has("again"));
});
