const panel = document.getElementById("neighbours");
let shown = null;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function row(neighbour) {
  const item = element("li", "");
  const origin = [neighbour.source, neighbour.label === "machine" && neighbour.model].filter(Boolean).join(", ");
  item.append(element("span", neighbour.label, neighbour.label), element("span", neighbour.similarity.toFixed(2)));
  if (neighbour.text !== null) {
    const quote = element("bdi", "");
    quote.append("…" + neighbour.before, element("b", neighbour.text), neighbour.after + "…");
    item.append(quote);
  }
  item.append(element("span", origin, "quiet"));
  return item;
}

function hide() {
  shown?.classList.remove("shown");
  shown?.removeAttribute("aria-describedby");
  shown = null;
  panel.hidden = true;
  panel.classList.remove("pinned");
}

// A pinned panel, opened by a tap or the keyboard, stays until it is closed.
function show(target, span, pinned) {
  hide();
  shown = target;
  target.classList.add("shown");
  target.setAttribute("aria-describedby", panel.id);
  const machines = span.neighbours.filter((neighbour) => neighbour.label === "machine").length;
  panel.querySelector("p").textContent =
    `${machines} of ${span.neighbours.length} similar spans are machine-written. Mean similarity ${span.r.toFixed(2)}.`;
  panel.querySelector("ol").replaceChildren(...span.neighbours.map(row));
  panel.classList.toggle("pinned", pinned);
  panel.hidden = false;
  const box = target.getBoundingClientRect();
  const fitsAbove = box.top > panel.offsetHeight + 6;
  const fitsBelow = box.bottom + panel.offsetHeight + 6 < innerHeight;
  panel.style.left = `${Math.max(8, Math.min(box.left, document.documentElement.clientWidth - panel.offsetWidth - 8))}px`;
  panel.style.top = `${scrollY + (fitsAbove && !fitsBelow ? box.top - panel.offsetHeight - 6 : box.bottom + 6)}px`;
}

for (const section of document.querySelectorAll("section")) {
  const spans = JSON.parse(section.querySelector("script").textContent);
  section.querySelectorAll(".span").forEach((target, i) => {
    const unlessPinned = (action) => (event) => {
      if (event.pointerType === "mouse" && !panel.classList.contains("pinned")) action();
    };
    target.addEventListener("pointerenter", unlessPinned(() => show(target, spans[i], false)));
    target.addEventListener("pointerleave", unlessPinned(hide));
    target.addEventListener("click", () => show(target, spans[i], true));
    target.addEventListener("focus", () => target.matches(":focus-visible") && show(target, spans[i], true));
  });
}

document.addEventListener("keydown", (event) => event.key === "Escape" && hide());
document.addEventListener("click", (event) => event.target.closest(".span, aside ol, aside p") || hide());
document.querySelector("fieldset").addEventListener("change", (event) => {
  hide();
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = part.dataset.view !== event.target.value;
});
