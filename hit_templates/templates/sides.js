// Everyone on a HIT gets the same page, so each worker's sides are drawn here. They follow from the
// assignment's id, and so stay put when the page is loaded again.
for (const record of form.querySelectorAll(".pair + [type=hidden]")) {
  let hash = 0;
  for (const letter of assignment + query.get("workerId") + record.name) {
    hash = Math.imul(hash ^ (hash >>> 15) ^ letter.charCodeAt(0), 0x85ebca6b);
  }
  record.value = hash < 0 ? "yes" : "no";
  if (hash >= 0) continue;
  const halves = [...record.previousElementSibling.children];
  const contents = halves.map((half) => [...half.children].slice(1));
  halves.forEach((half, side) => half.append(...contents[1 - side]));
}
