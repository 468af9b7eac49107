// Marking by keyboard, saved as it goes. What is not saved yet is kept in the browser.
(() => {
  const form = document.getElementById("mark");
  const rubric = document.getElementById("rubric");
  const status = document.getElementById("status");
  const replace = document.getElementById("replace");
  const { points, comment, version } = form.elements;
  const boxes = [...form.querySelectorAll("[name=item]")];
  const visitor = document.querySelector("meta[name=visitor]").content;
  const draftKey = `draft ${visitor} mark ${form.action}`;
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const typed = () => JSON.stringify([ticked(), points.value, comment.value]);
  const TYPING_PAUSE = 700;
  let saving = Promise.resolve();
  let timer;
  let clashed = false; // another marker's mark is replaced only on purpose, never by a hasty Enter
  let leaving = false;

  function say(text, bad = false) {
    status.textContent = text;
    status.className = bad ? "notice bad text" : "soft text";
  }

  function keepDraft() {
    localStorage.setItem(draftKey, JSON.stringify({ typed: typed(), version: version.value }));
  }

  async function send(confirmed) {
    if (clashed && !confirmed) return false;
    const sent = typed();
    let reply;
    try {
      const body = new URLSearchParams(new FormData(form));
      const headers = { Accept: "application/json" };
      reply = await (await fetch(form.action, { method: "POST", body, headers })).json();
    } catch {
      reply = { error: "Not saved: the server can't be reached." };
    }
    if ("version" in reply) version.value = reply.version;
    if (reply.error) {
      clashed ||= "version" in reply;
      replace.hidden = !clashed;
      const kept = clashed || reply.gone ? "" : " What you typed is kept in this browser.";
      say(reply.error + kept, true);
      return false;
    }
    clashed = false;
    replace.hidden = true;
    form.action = reply.address;
    if (sent === typed()) localStorage.removeItem(draftKey);
    else keepDraft();
    document.getElementById("total").textContent = reply.points ?? "–";
    document.getElementById("waiting").textContent = reply.waiting;
    const progress = document.getElementById("progress");
    progress.value = progress.max - reply.waiting;
    say(reply.points === null ? "Not marked." : "Saved.");
    return true;
  }

  function save(confirmed = false) {
    clearTimeout(timer);
    return (saving = saving.then(() => send(confirmed)));
  }

  function edited(pause) {
    keepDraft();
    clearTimeout(timer);
    if (clashed) return;
    if (comment.value && !points.value && !ticked().length) {
      say("Give points or an item to save this comment.");
    } else {
      say("Saving…");
      timer = setTimeout(save, pause);
    }
  }

  form.addEventListener("input", ({ target }) => edited(boxes.includes(target) ? 0 : TYPING_PAUSE));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (leaving) return;
    leaving = true;
    if (await save(event.submitter === replace)) location.assign(form.dataset.skip);
    else leaving = false;
  });
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  const focus = (field) => {
    field.focus();
    field.select();
  };
  const next = () => form.requestSubmit();
  const leave = (go) => () => (localStorage.getItem(draftKey) ? save() : saving).then(go);
  const KEYS = {
    enter: next,
    r: () => clashed && form.requestSubmit(replace),
    p: () => focus(points),
    c: () => comment.focus(),
    s: leave(() => location.assign(form.dataset.skip)),
    b: leave(() => history.back()),
    f() {
      for (const box of boxes) box.checked = false;
      points.value = Number(rubric.dataset.most);
      edited(0);
    },
    a() {
      rubric.open = true;
      focus(rubric.querySelector("form:last-of-type [name=points]"));
    },
  };

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Escape") return target.blur();
    if (target === comment && key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      return next();
    }
    const isTyping = target.matches("input:not([type=checkbox]), textarea");
    const isPressing = key === "Enter" && target.matches("a, button, summary");
    if (isTyping || isPressing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (leaving || event.repeat) return event.preventDefault();
    const box = boxes.find((each) => each.value === key);
    if (!boxes.length && /^[\d.,]$/.test(key)) return focus(points);
    const action = box ? () => box.click() : KEYS[key.toLowerCase()];
    if (action) {
      event.preventDefault();
      action();
    }
  });

  const draft = JSON.parse(localStorage.getItem(draftKey));
  if (draft && draft.typed !== typed()) {
    let items;
    [items, points.value, comment.value] = JSON.parse(draft.typed);
    for (const box of boxes) box.checked = items.includes(box.value);
    version.value = draft.version; // so that a mark made since then is not replaced unseen
    edited(0);
  } else {
    localStorage.removeItem(draftKey);
  }
})();
