// Every page works without this. It signs in from a link, refreshes results and checks sizes.

function signInFromLink() {
  const form = document.getElementById("join");
  if (!form || !location.hash || location.hash === "#content") return;
  form.elements.token.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  // Someone else's link must not silently swap the account that work is handed in to.
  if (!("confirm" in form.dataset)) form.submit();
}

function keepFresh(region, shown) {
  const seconds = Number(region.dataset.every);
  if (!seconds) return;
  // A page that is left open on slow work asks less and less often.
  const wait = Math.max(1000 * seconds, Math.min(performance.now() / 10, 5000));
  setTimeout(async () => {
    try {
      if (!document.hidden) {
        const response = await fetch(location.href);
        const page = new DOMParser().parseFromString(await response.text(), "text/html");
        const fresh = page.getElementById("live");
        if (fresh && !isBeingEdited(region)) {
          region.dataset.every = fresh.dataset.every;
          if (fresh.innerHTML !== shown) {
            shown = fresh.innerHTML;
            swap(region, fresh);
          }
        }
      }
    } catch {
      // The server is restarting, or the network is down. The next try may work.
    }
    keepFresh(region, shown);
  }, wait);
}

function isBeingEdited(region) {
  const edited = (box) => box === document.activeElement || box.value !== box.defaultValue;
  return [...region.querySelectorAll("textarea")].some(edited);
}

// What was unfolded stays unfolded, and the keyboard keeps its place.
function swap(region, fresh) {
  const all = (selector) => [...region.querySelectorAll(selector)];
  const unfolded = new Map(all("details > summary").map((s) => [identity(s), s.parentNode.open]));
  const focused = all("a, summary").includes(document.activeElement);
  const place = focused && identity(document.activeElement);
  region.replaceChildren(...fresh.childNodes);
  for (const summary of all("details > summary")) {
    summary.parentNode.open = unfolded.get(identity(summary)) ?? summary.parentNode.open;
  }
  const again = focused && all("a, summary").find((control) => identity(control) === place);
  if (again) again.focus({ preventScroll: true });
}

// Sections come and go and counts change, so a control is known by its words and its heading.
function identity(control) {
  const heading = control.closest("details")?.parentNode.querySelector("h2, strong");
  const words = control.textContent.replace(/\d+|s\b/g, "");
  const within = control.closest("[id]").id;
  return [within, heading?.textContent, control.getAttribute("href") ?? words].join();
}

function refuseLargeFiles(input) {
  const most = Number(input.dataset.most);
  input.addEventListener("change", () => {
    const size = [...input.files].reduce((sum, file) => sum + file.size + 1000, 0);
    const advice = `That is over ${most / 1e6} MB. Clear your notebooks' outputs.`;
    input.setCustomValidity(size > most ? advice : "");
    input.reportValidity();
  });
}

// Back and reload then ask for the form again. They would offer to send it again, or fail.
if (document.getElementById("problem")) history.replaceState(null, "", location.href);

signInFromLink();
addEventListener("hashchange", signInFromLink);
document.querySelectorAll("#live").forEach((region) => keepFresh(region, region.innerHTML));
document.querySelectorAll("input[data-most]").forEach(refuseLargeFiles);
