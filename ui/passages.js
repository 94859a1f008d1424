// A text whose passages are marked and unmarked with a click or the space bar.
export default function ({ data, parentElement, setStateValue }) {
  const box = parentElement.querySelector(".text"), adopt = parentElement.querySelector(".adopt");
  const all = () => [...box.querySelectorAll("[role=checkbox]")];
  const mark = (passages, on) => {
    for (const each of passages) each.ariaChecked = on;
    setStateValue("marked", all().filter((each) => each.ariaChecked === "true").map((each) => each.span));
  };
  // Drawn once. What the server sends later may be a click behind, so only the suggestions follow it.
  if (!box.hasChildNodes()) {
    for (const { before, text, span, marked } of data.passages) {
      const passage = Object.assign(document.createElement("span"), { textContent: text, span, tabIndex: 0 });
      passage.role = "checkbox";
      passage.ariaChecked = marked;
      passage.onclick = () => getSelection().isCollapsed && mark([passage], passage.ariaChecked !== "true");
      passage.onkeydown = (event) => {
        if (event.key === " " || event.key === "Enter") {
          event.preventDefault();
          mark([passage], passage.ariaChecked !== "true");
        }
      };
      box.append(before, passage);
    }
  }
  const suggested = all().filter(({ span }) => data.suggested.some(([start, end]) => span[0] < end && start < span[1]));
  for (const each of all()) each.classList.toggle("suggested", suggested.includes(each));
  parentElement.querySelector(".model").hidden = !suggested.length;
  adopt.onclick = () => mark(suggested, true);
  const first = box.querySelector('[aria-checked="true"], .suggested');
  if (first && !box.scrollTop) box.scrollTop = first.offsetTop - 40;
}
