// Streamlit's shortcuts press buttons. This adds the keys that it has no option for.
if (!window.factloupeKeys) {
  window.factloupeKeys = true;
  const find = (selector) => document.querySelectorAll(selector);
  const moves = {
    n: () => find('[class*="-verdict-note"] textarea')[0]?.focus(),
    "/": () => find(".st-key-search input")[0]?.focus(),
  };
  [..."7890"].forEach((key, place) => {
    moves[key] = () => find('[class*="-verdict-rating"] input')[place]?.click();
  });

  window.addEventListener("keydown", (event) => {
    if (event.target.matches('textarea, input:not([type="radio"], [type="checkbox"])')) {
      if (event.key === "Escape" || (event.key === "Enter" && event.target.closest(".st-key-search"))) {
        setTimeout(() => event.target.blur());
      }
    } else if (event.repeat && /^\w$/.test(event.key)) {
      // A held key would go on to label the items that follow.
      event.stopImmediatePropagation();
    } else if (moves[event.key] && !(event.ctrlKey || event.metaKey || event.altKey)) {
      event.preventDefault();
      moves[event.key]();
    } else if (event.target.matches("input") && /^\w$/.test(event.key)) {
      // Streamlit takes a ticked box or a radio button for a place to type, and would drop the shortcut.
      event.target.blur();
      document.body.dispatchEvent(new KeyboardEvent("keydown", event));
    }
  }, true);
}
