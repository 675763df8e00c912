// What templates' own scripts ask of crowd-html-elements. Each element passes it on to the field inside it.
for (const tag of ["radio-button", "checkbox", "toggle-button", "input", "slider", "text-area", "button", "classifier", "image-classifier"]) {
  class Holder extends HTMLElement {}
  for (const name of ["checked", "value", "disabled", "required"]) {
    const field = (holder) => holder.querySelector(tag.endsWith("classifier") ? ":checked" : "input, textarea, button") ?? {};
    Object.defineProperty(Holder.prototype, name, {
      get() { return field(this)[name]; },
      set(value) { field(this)[name] = value; },
    });
  }
  Object.defineProperty(Holder.prototype, "name", { get() { return this.getAttribute("name"); } });
  customElements.define(`crowd-${tag}`, Holder);
}
customElements.define("crowd-form", class extends HTMLElement {
  get form() { return this.querySelector("form"); }
  submit() { this.form.requestSubmit(); }
});
addEventListener("DOMContentLoaded", () => document.body.dispatchEvent(new Event("all-crowd-elements-ready", { bubbles: true })));
