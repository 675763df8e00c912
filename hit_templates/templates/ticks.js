// Questions that take any number of ticks. A key toggles its box, and Enter moves on.
// "None", "can't tell" and "skip" stand alone, and move on at once as a choice does.
const isTicks = (group) => group?.[0].type === "checkbox";

form.addEventListener("change", ({ target }) => {
  const group = groups.find((each) => each.includes(target));
  if (!isTicks(group) || !target.checked) return;
  for (const box of group) {
    if (box !== target && (ends(target) || ends(box))) box.checked = false;
  }
}, true);

handlers.push(({ target, repeat }, key) => {
  const group = groups[current];
  if (key !== "enter" || !isTicks(group) || !group.includes(target)) return;
  if (!chosen(group)) group[0].reportValidity();
  else if (!repeat) moveOn(current);
  return true;
});
