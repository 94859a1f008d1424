// Keeps what is typed without waiting for the box to be left, and takes a pasted picture.
const PAUSE_MS = 300;
const KEEPALIVE_CHARACTERS = 15000; // A request that outlives its page holds at most 64 KB.
let pending = null, timer, sending = Promise.resolve();

function whenPaused(work) {
  pending = work;
  clearTimeout(timer);
  timer = setTimeout(flush, PAUSE_MS);
}

function flush() {
  const work = pending;
  pending = null;
  work?.();
}

// A form's boxes reach Python only with its buttons, so its draft goes to a route.
function noteDraft(form) {
  const about = form?.querySelector("[data-draft]");
  if (!about) return;
  const { ratings, ...whose } = JSON.parse(about.dataset.draft);
  const pills = [...form.querySelectorAll('[class*="-verdict-rating"] [role="radio"]')];
  const draft = { rating: ratings[pills.findIndex((pill) => pill.ariaChecked === "true")] ?? null };
  for (const name of ["explanation", "note", "sources", "article_url"]) {
    const box = form.querySelector(`[class*="-verdict-${name}"] :is(textarea, input)`);
    if (box) draft[name] = box.value.toWellFormed();
  }
  const body = JSON.stringify({ ...whose, draft });
  const request = { method: "PUT", headers: { "content-type": "application/json" }, body, keepalive: body.length < KEEPALIVE_CHARACTERS };
  whenPaused(() => { sending = sending.then(() => fetch("/api/drafts", request)).catch(() => {}); });
}

const formOf = (element) => element.closest?.('[data-testid="stForm"]');

document.addEventListener("input", ({ target }) => {
  if (target.closest?.('[class*="-as-typed"]')) {
    const enter = { key: "Enter", ctrlKey: true, bubbles: true }; // What Streamlit takes for "apply".
    // Without the key's release, Streamlit would take it for held, and match no shortcut any more.
    whenPaused(() => ["keydown", "keyup"].forEach((type) => target.dispatchEvent(new KeyboardEvent(type, enter))));
  } else {
    noteDraft(formOf(target));
  }
});
document.addEventListener("click", ({ target }) => {
  const form = target.closest?.('[class*="-verdict-rating"]') && formOf(target);
  if (form) setTimeout(() => { noteDraft(form); flush(); });
}, true);
document.addEventListener("focusout", flush);
window.addEventListener("beforeunload", flush);

// To the picture box under the pointer, or else to the first that is empty.
document.addEventListener("paste", (event) => {
  const { files, types } = event.clipboardData;
  const picture = [...files].find((file) => file.type.startsWith("image/"));
  // A word processor puts a picture of the copied text beside it.
  if (!picture || (types.includes("text/plain") && event.target.matches("textarea, input"))) return;
  const scope = document.querySelector('[data-testid="stDialog"]') ?? document;
  const boxes = [...scope.querySelectorAll('[class*="st-key-picture-box-"]')].filter((box) => box.getClientRects().length);
  const box = boxes.find((each) => each.matches(":hover")) ?? boxes.find((each) => !each.querySelector("img")) ?? boxes[0];
  const input = box?.querySelector('input[type="file"]');
  if (input) {
    const transfer = new DataTransfer();
    transfer.items.add(picture);
    input.files = transfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
    event.preventDefault();
  }
});
