// Streamlit's shortcuts press buttons. This adds the keys that it has no option for, and holds back stray ones.
const RATING_KEYS = "7890jkl";
const TYPING_MS = 1000;
const BOX = 'textarea, select, input:not([type="radio"], [type="checkbox"])';
const OVERLAY = '[role="dialog"], [role="menu"], [role="listbox"], [data-testid="stPopoverBody"]';

const focus = (selector) => () => document.querySelector(selector)?.focus();
const moves = {
  n: focus('[class*="-verdict-note"] textarea'),
  e: focus('[class*="-verdict-explanation"] textarea'),
  "/": focus(".st-key-search input"),
};
[...RATING_KEYS].forEach((key, place) => {
  moves[key] = () => document.querySelectorAll('[class*="-verdict-rating"] [role="radio"]')[place]?.click();
});
const isShortcut = (key) => key in moves || /^[1-6su]$/.test(key);
let typedAt = -Infinity;

// On a keyboard in another script, a key counts as the Latin one in its place.
function keyOf(event) {
  const latin = /^\p{L}$/u.test(event.key) && !/^[a-z]$/i.test(event.key) && /^Key/.test(event.code);
  return (latin ? event.code.slice(3) : event.key).toLowerCase();
}

window.addEventListener("keydown", (event) => {
  const key = keyOf(event), [target] = event.composedPath();
  if (target.matches?.(BOX)) {
    if (event.key === "Escape" || (event.key === "Enter" && target.closest(".st-key-search"))) {
      setTimeout(() => target.blur());
    }
    typedAt = key.length === 1 ? event.timeStamp : -Infinity; // The box may go while they type on.
    return;
  }
  if (key.length !== 1 || key === " " || event.ctrlKey || event.metaKey || event.altKey) return;
  const covered = target.closest?.("dialog") || [...document.querySelectorAll(OVERLAY)].some((each) => each.getClientRects().length);
  // Somebody who types a sentence outside any box means no shortcut, and a held key would label what follows.
  if (covered || event.repeat || !isShortcut(key) || event.timeStamp - typedAt < TYPING_MS) {
    if (!covered && !event.repeat) typedAt = event.timeStamp;
    event.stopImmediatePropagation();
  } else if (key in moves) {
    event.preventDefault();
    moves[key]();
  } else if (target.matches?.("input")) {
    // Streamlit takes a ticked box or a radio button for a place to type, and would drop the shortcut.
    target.blur();
    document.body.dispatchEvent(new KeyboardEvent("keydown", event));
  }
}, true);
window.addEventListener("pointerdown", () => { typedAt = -Infinity; }, true);
// A double click on Undo takes back one step, even if the next button is drawn between its halves.
window.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest?.('[class*="-undo"]')) event.stopImmediatePropagation();
}, true);
