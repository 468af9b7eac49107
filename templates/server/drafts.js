// Keeps what is typed into a form with data-keep="KEY", until a page says that it was saved.
// Drafts belong to one visitor, and go when that visitor signs out.
(() => {
  const visitor = document.querySelector("meta[name=visitor]")?.content;
  if (!visitor) return;
  const place = (key) => `draft ${visitor} ${key}`;
  const isTicked = (field) => ["radio", "checkbox"].includes(field.type);
  const idOf = (field) => (isTicked(field) ? `${field.name}=${field.value}` : field.name);
  const typedFields = (form) =>
    [...form.querySelectorAll("input, textarea, select")].filter(
      (field) => field.name && !["hidden", "file", "password"].includes(field.type),
    );

  function keep(form) {
    const entries = typedFields(form).map((f) => [idOf(f), isTicked(f) ? f.checked : f.value]);
    localStorage.setItem(place(form.dataset.keep), JSON.stringify(entries));
  }

  function restore(form) {
    const draft = new Map(JSON.parse(localStorage.getItem(place(form.dataset.keep))));
    for (const field of typedFields(form)) {
      if (draft.has(idOf(field))) field[isTicked(field) ? "checked" : "value"] = draft.get(idOf(field));
    }
    if (draft.size) form.querySelector("[data-draft-note]")?.removeAttribute("hidden");
  }

  document.querySelectorAll("meta[name=saved]").forEach((saved) => {
    localStorage.removeItem(place(saved.content));
  });
  document.querySelectorAll("form[data-keep]").forEach(restore);
  addEventListener("input", ({ target }) => target.form?.dataset.keep && keep(target.form));
  document.getElementById("leave")?.addEventListener("submit", () => {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(place(""))) localStorage.removeItem(key);
    }
  });
})();
