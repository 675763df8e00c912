// A key answers the current question. Once every question has its one choice, the answer is saved.
(() => {
  const form = document.getElementById("answer");
  const questions = [...document.querySelectorAll("fieldset")];
  let current, sent = false;

  function goTo(question) {
    current = question;
    for (const each of questions) each.classList.toggle("current", each === current);
    current?.querySelector("input:not([data-key])")?.focus();
  }

  function chosen(input) {
    if (input.type !== "radio") return;
    const open = questions.find((each) => each.querySelector(":invalid"));
    if (open) goTo(open);
    else if (form.querySelector("[type=checkbox]")) goTo(questions[questions.indexOf(input.closest("fieldset")) + 1] ?? current);
    else form.requestSubmit();
  }

  addEventListener("keydown", (event) => {
    if (sent || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input:not([data-key]), textarea")) return;
    const named = (within) => [...within.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key);
    const input = current && named(current), clip = document.querySelector("audio");
    if (input) {
      input.checked = input.type === "radio" || !input.checked;
      chosen(input);
    } else if (event.key === "Enter" && !event.target.matches("a, button, summary")) form?.requestSubmit();
    else if (event.key === "p" && clip) clip.paused ? clip.play() : clip.pause();
    else if (named(document.querySelector(".row"))) named(document.querySelector(".row")).click();
    else return;
    event.preventDefault();
  });

  // Arrow keys also click a radio button, and must not save it. Their clicks have no count.
  for (const label of document.querySelectorAll(".choices label")) {
    label.addEventListener("click", (event) => {
      const input = label.querySelector("input");
      // The second click of a double click may land on the next item's page.
      if (event.detail > 1) event.preventDefault();
      else if (event.detail === 1 && input.type === "radio" && !sent) {
        input.checked = true;
        chosen(input);
      }
    });
  }
  form?.addEventListener("submit", () => { sent = true; });
  addEventListener("pageshow", () => { sent = false; });
  goTo(questions[0]);
})();
