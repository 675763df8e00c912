// Playing recordings, enlarging pictures, and skipping an item whose media does not load.
const SLOW_MILLISECONDS = 15000;
const currentItem = () => itemOf((groups[current] || groups.at(-1))?.[0]) || form;

function play() {
  const clips = [...currentItem().querySelectorAll("audio")];
  const next = clips[clips.findIndex((clip) => !clip.paused) + 1];
  for (const clip of document.querySelectorAll("audio")) clip.pause();
  if (!next) return;
  next.currentTime = 0;
  next.play().catch(() => {});
  next.onended = () => clips[clips.indexOf(next) + 1]?.play();
}

function enlarge(pictures) {
  for (const picture of pictures) picture.classList.toggle("large");
  pictures[0]?.scrollIntoView({ block: "nearest" });
}

// Each of the item's questions gains a choice that counts for no label. Taking one takes them all.
function offerSkip(media) {
  const item = itemOf(media);
  const own = groupsIn(item);
  if (!own.length || item.querySelector(".skip")) return;
  for (const group of own) {
    const last = group.at(-1);
    const label = Object.assign(document.createElement("label"), { className: "skip" });
    label.innerHTML = `<input type="radio" value="(did not load)">Skip: it did not load${boxOf(group) ? "" : "<kbd aria-hidden=true>s</kbd>"}`;
    label.firstChild.name = last.name;
    label.firstChild.onclick = () => own.forEach((each) => (each.at(-1).checked = true));
    (last.closest("label") || last.labels[0] || last).after(label);
    group.push(label.firstChild);
  }
}

for (const media of form.querySelectorAll(".item :is(img, audio)")) {
  const offer = () => offerSkip(media);
  media.addEventListener("error", offer, true);
  if (media.error || (media.complete && !media.naturalWidth)) offer();
  setTimeout(() => (media.complete || media.readyState || media.preload === "none" || offer()), SLOW_MILLISECONDS);
}

// A player that has the focus keeps every key to itself, so it gives the focus back after a click.
for (const kind of ["play", "pause", "seeked", "volumechange", "ratechange"]) {
  document.addEventListener(kind, ({ target }) => {
    if (groups.length && target === document.activeElement && target.matches(":hover")) turnTo(itemOf(target));
  }, true);
}
form.addEventListener("listen", play);
form.addEventListener("click", ({ target }) => target.matches(".item img") && enlarge([target]));
handlers.push(({ repeat }, key) => {
  if (repeat || !(key === "p" || key === "z")) return;
  if (key === "p") play();
  else enlarge(currentItem().querySelectorAll(".item img"));
  return true;
});
