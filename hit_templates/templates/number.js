// Questions that take a number in a range, typed or set with a slider. The slider shows no position until
// there is an answer, since a starting point would pull the answers towards it.
for (const group of groups.filter(([field]) => field.type === "number")) {
  const [box] = group;
  const slider = box.closest(".choices").querySelector("[type=range]");
  const show = () => {
    slider.classList.toggle("unset", !holds(box));
    if (holds(box)) slider.value = box.value;
  };
  const typed = () => {
    if (box.value) for (const other of group.slice(1)) other.checked = false;
    show();
    record();
  };
  slider.oninput = () => {
    box.value = slider.value;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };
  // A tap where the hidden thumb already is changes nothing, and so sends no input event.
  slider.onpointerup = () => setTimeout(() => {
    if (!holds(box)) slider.oninput();
    if (matchMedia("(hover)").matches) box.focus({ preventScroll: true });
  });
  box.oninput = typed;
  box.onfocus = () => box.select();
  box.closest(".choices").addEventListener("change", ({ target }) => {
    if (target.checked) box.value = "";
    typed();
  });
  // Turning the wheel over a box that has the focus would change its number.
  box.onwheel = () => box.blur();
  show();
}

handlers.push(({ target, repeat }, key) => {
  const group = groups[current];
  if (target !== group?.[0] || target.type !== "number") return;
  if (key === "enter") {
    if (!target.validity.valid) target.reportValidity();
    else if (!repeat) moveOn(current);
    return true;
  }
  const isCommand = key === "backspace" ? !target.value && !target.validity.badInput : /^[psz?]$/.test(key);
  if (!isCommand) return false;
});
