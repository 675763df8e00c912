// A list with more labels than there are keys gets a box: typing narrows the list, and Enter picks.
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/’/g, "'").trim().toLowerCase();
// Until something is typed in the box, its keys are the page's: Space scrolls and Backspace goes back.
let typed = false;
let matches = [];
let marked = 0;

function mark(group) {
  for (const radio of group) radio.labels[0]?.classList.toggle("marked", radio === matches[marked]);
}

// The label that is spelt out comes first, then those that begin so, then those that hold the text.
function narrow(group, text) {
  const sought = plain(text);
  const ranks = [[], [], []];
  for (const radio of group) {
    const label = radio.labels[0];
    const name = plain(label.textContent);
    const rank = [name === sought, name.startsWith(sought), name.includes(sought)].indexOf(true);
    label.hidden = rank < 0 && !radio.checked;
    label.style.order = sought && rank + 1;
    if (sought) ranks[rank]?.push(radio);
  }
  matches = ranks.flat();
  marked = 0;
  mark(group);
  boxOf(group).nextSibling.textContent = !sought ? "" : matches.length ? `${matches.length} found` : "No label matches";
}

for (const group of groups) {
  const list = group[0].closest(".long");
  if (!list) continue;
  list.firstChild.insertAdjacentHTML("afterend", `<p class="find"><input type="search" autocomplete="off"
    aria-label="Find a label" placeholder="Type a label, then Enter"><span aria-live="polite"></span></p>`);
  const box = boxOf(group);
  box.onfocus = () => {
    typed = false;
    box.select();
  };
  box.oninput = () => {
    typed = true;
    narrow(group, box.value);
  };
  box.onblur = () => {
    matches = [];
    mark(group);
  };
  // The browser cannot point at an unanswered choice that is hidden.
  group[0].oninvalid = () => narrow(group, (box.value = ""));
}

handlers.push((event, key) => {
  const group = groups[current];
  const box = boxOf(group);
  if (!box) return;
  if (event.target !== box || !typed) {
    // As P would be typed here, Enter is what plays the audio of an open question.
    if (key === "enter" && !chosen(group) && event.target === box) {
      form.dispatchEvent(new Event("listen"));
      return true;
    }
    if (key.length > 1 || key === " ") return;
    box.focus();
    return false;
  }
  const step = { arrowdown: 1, arrowup: matches.length - 1 }[key];
  if (matches.length && step >= 0) {
    marked = (marked + step) % matches.length;
    mark(group);
    matches[marked].scrollIntoView({ block: "nearest" });
    return true;
  }
  if (key === "enter" && matches.length) pick(matches[marked]);
  return key === "enter";
});
