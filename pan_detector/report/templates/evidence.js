function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// The phrase at a click, or next to it: some words belong to none.
function nearest(run, { clientX: x, clientY: y }) {
  const away = (box) => Math.max(box.left - x, x - box.right, 0) + 20 * Math.max(box.top - y, y - box.bottom, 0);
  const parts = [...run.querySelectorAll("[data-s]")].map((part) => [Math.min(...[...part.getClientRects()].map(away)), part]);
  return parts.sort(([a], [b]) => a - b)[0]?.[1];
}

let closeOpenPanel = () => {};

function enliven(article) {
  // A span is [machine votes, votes, ...neighbours], and a neighbour [origin, before, text, after].
  const { spans, origins } = JSON.parse(article.querySelector("script").textContent);
  const all = (selector) => [...article.querySelectorAll(selector)];
  const panel = article.querySelector("aside");
  const say = (selector, text) => (panel.querySelector(selector).textContent = text);
  let runs = []; // of the open passage
  let phrases = []; // the numbers of its spans
  let chosen;
  let lastPassage = -1;

  function row([origin, before, text, after]) {
    const [label, author, source] = origins[origin];
    const [item, quoted] = [element("li", ""), element("bdi", "", "quoted")];
    quoted.append("…" + before, element("b", text), after + "…");
    item.append(quoted, element("span", author, `by-${label}`), " ", element("span", source, "source"));
    return item;
  }

  function choose(number) {
    chosen = number;
    for (const old of all(".chosen")) old.classList.remove("chosen");
    const parts = all(`[data-s="${number}"]`);
    for (const part of parts) part.classList.add("chosen");
    const [machines, votes, ...neighbours] = spans[number] ?? [0, 0];
    say(".phrase", parts.length ? `“${parts.map((part) => part.textContent).join(" ")}”` : "");
    say(".votes", votes
      ? `Of the ${votes} most similar phrases, machines wrote ${machines} and people ${votes - machines}.`
      : "There is no similar wording to show.");
    panel.querySelector("ol").replaceChildren(...neighbours.map(row));
    panel.scrollTop = 0;
    const { top, bottom } = (parts[0] ?? runs[0]).getBoundingClientRect();
    const floor = getComputedStyle(panel).position === "fixed" ? panel.offsetTop : innerHeight;
    if (top < 0 || bottom > floor) scrollBy(0, top - floor / 2);
  }

  function step(by) {
    choose(phrases[phrases.indexOf(chosen) + by] ?? chosen);
  }

  function close() {
    if (panel.contains(document.activeElement)) runs[0]?.focus({ preventScroll: true });
    for (const part of all(".open, .chosen")) part.classList.remove("open", "chosen");
    runs[0]?.setAttribute("aria-expanded", false);
    runs = [];
    panel.hidden = true;
  }

  function open(passage, number) {
    closeOpenPanel();
    closeOpenPanel = close;
    lastPassage = Number(passage);
    runs = all(`[data-p="${passage}"]`);
    const parts = all(`[data-p="${passage}"] [data-s]`);
    for (const part of parts) part.classList.toggle("like-machine", 2 * spans[part.dataset.s][0] > spans[part.dataset.s][1]);
    for (const run of runs) run.classList.add("open");
    runs[0].setAttribute("aria-expanded", true);
    phrases = [...new Set(parts.map((part) => part.dataset.s))];
    say(".top b", runs[0].getAttribute("aria-description"));
    panel.hidden = false;
    choose(number ?? phrases[0]);
    panel.focus({ preventScroll: true });
  }

  article.addEventListener("click", (event) => {
    const { target } = event;
    const run = target.closest("[data-p]");
    // Dragging over words to copy them opens nothing.
    if (run && getSelection().isCollapsed) open(run.dataset.p, nearest(run, event)?.dataset.s);
    else if (target.dataset.lead) {
      open(article.querySelector(`[data-s="${target.dataset.lead}"]`).closest("[data-p]").dataset.p, target.dataset.lead);
    } else if (target.dataset.go) open(target.dataset.go);
    else if (target.dataset.step) step(Number(target.dataset.step));
    else if (target.matches(".close")) close();
    else if (target.matches(".next-marked")) {
      const marked = all("[data-go]").map((mark) => Number(mark.dataset.go));
      open(marked.find((passage) => passage > lastPassage) ?? marked[0]);
    }
  });

  article.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.target.dataset.p && ["Enter", " "].includes(event.key)) open(event.target.dataset.p);
    else if (by && runs.length && !event.altKey) step(by);
    else return;
    event.preventDefault();
  });
}

addEventListener("keydown", (event) => event.key === "Escape" && closeOpenPanel());
addEventListener("beforeprint", () => closeOpenPanel());
