// Written reasons. Enter moves on from one, and Shift+Enter starts a new line.
for (const box of form.querySelectorAll(".reason textarea")) {
  const check = () => box.setCustomValidity(box.required && !box.value.trim() ? "Give a reason." : "");
  const changed = () => {
    check();
    withDraft((store, name) => store.setItem(`${name}:${box.name}`, box.value));
  };
  withDraft((store, name) => (box.value = store.getItem(`${name}:${box.name}`) ?? ""));
  check();
  box.oninput = box.onchange = changed;
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !matchMedia("(hover)").matches) return;
    event.preventDefault();
    if (!event.repeat && box.reportValidity()) goTo(nextOpen(Math.max(groups.findIndex((group) => reasonOf(group) === box), 0)));
  };
}
