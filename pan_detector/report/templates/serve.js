// Each entry of the tab's history is a form, {draft}, or a finding, {html, title}. A draft names its text in sessionStorage.
const $ = (id) => document.getElementById(id);
const form = document.querySelector("form");
const formTitle = document.title;
const newForm = () => ({ draft: `draft ${Math.random()}` });
let running = null;

function show() {
  const { draft, html, title } = history.state;
  const page = html && new DOMParser().parseFromString(html, "text/html");
  running?.abort();
  URL.revokeObjectURL($("save").href);
  document.title = page ? page.title : formTitle;
  $("problem").textContent = "";
  $("form").hidden = Boolean(page);
  $("result").hidden = !page;
  $("finding").replaceChildren(page ? page.querySelector("main") : "");
  if (page) {
    enliven(document.querySelector("article"));
    $("save").href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
    $("save").download = `${title} - evidence.html`;
    $("result").focus({ preventScroll: true });
  } else {
    $("text").value = sessionStorage.getItem(draft) ?? "";
    $("text").focus({ preventScroll: true });
    $("text").select(); // so that a paste replaces it
  }
}

function go(state) {
  history.pushState(state, "");
  show();
  scrollTo(0, 0);
}

function complain(message) {
  $("problem").textContent = message;
  $("problem").scrollIntoView({ block: "nearest" });
}

function setBusy(status) {
  $("status").textContent = status;
  $("seconds").textContent = "";
  $("working").hidden = !status;
  for (const id of ["check", "choose"]) $(id).setAttribute("aria-disabled", Boolean(status));
  $("working").scrollIntoView({ block: "nearest" });
}

async function post(path, body, signal) {
  // A header takes only ASCII, as a token is. Anything else is sent as a wrong token.
  const token = $("token")?.value.trim().replace(/[^ -~]/g, "??");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, { method: "POST", body, headers, signal }).catch(() => {
    throw Error("The server does not answer. Check that pan-detector serve is still running, and try again.");
  });
  if (response.ok) return response.text();
  const { detail = `The server answered with error ${response.status}. Try again, or tell whoever runs it.` } = await response.json().catch(() => ({}));
  throw Error(response.status === 401 && !$("token") ? "The server now needs an access token. Reload this page to enter it." : detail);
}

async function evidence(file, title, signal) {
  const { largest } = form.dataset;
  if (file.size > largest) throw Error(`${title} is larger than the limit of ${largest / 1e6} MB. Save it without its pictures, or paste its text.`);
  const content = await file.arrayBuffer().catch(() => {
    throw Error(`${title} cannot be opened. If it is a folder, choose one file from it.`);
  });
  // A server that refuses an upload may hang up without its reason, so a small request goes first.
  await post("v1/score", new Blob(['{"texts": []}'], { type: "application/json" }), signal);
  const body = new FormData();
  body.append("file", new Blob([content]), file.name);
  body.append("pasted", title !== file.name);
  return post("page", body, signal);
}

async function check(file, title = file.name) {
  if (running) return complain("Another text is still being read. Wait for it, or cancel it first.");
  const { signal } = (running = new AbortController());
  $("problem").textContent = "";
  setBusy(`Reading “${title}”. A long document can take some minutes.`);
  const started = Date.now();
  const clock = setInterval(() => ($("seconds").textContent = `${Math.round((Date.now() - started) / 1000)} s`), 1000);
  const [html, error] = await evidence(file, title, signal).then((html) => [html], (error) => [null, error]);
  clearInterval(clock);
  setBusy("");
  running = null;
  if (signal.aborted) return;
  if (error) complain(error.message);
  else go({ html, title });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  // The byte order mark keeps pasted text from being taken for a file of another type.
  if ($("text").value.trim()) check(new File(["\ufeff", $("text").value], "text.txt"), "Pasted text");
  else complain("Paste a text first, or choose a file.");
});
$("text").addEventListener("input", () => sessionStorage.setItem(history.state.draft, $("text").value));
$("choose").addEventListener("click", () => running || $("file").click());
$("file").addEventListener("change", ({ target }) => {
  if (target.files.length) check(target.files[0]);
  target.value = "";
});
$("cancel").addEventListener("click", () => {
  running?.abort();
  $("text").focus();
});
$("another").addEventListener("click", () => go(newForm()));

for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    const { types, files } = event.dataTransfer;
    if (!types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
    if (name !== "drop") return;
    if (history.state.html) go(newForm());
    if (files.length === 1) check(files[0]);
    else complain("Drop one file at a time. For many, use pan-detector scan.");
  });
}

function restore() {
  if (!history.state) history.replaceState(newForm(), "");
  show();
}
addEventListener("popstate", restore);
restore();
