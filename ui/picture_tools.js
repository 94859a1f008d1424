// Zooms a picture, copies it, and opens a search engine to paste it into. The picture is sent nowhere.
const MOST_ZOOM = 20;

async function asPng(address) {
  const image = new Image();
  image.src = address;
  await image.decode();
  const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight);
  canvas.getContext("2d").drawImage(image, 0, 0);
  return canvas.convertToBlob({ type: "image/png" });
}

function makeZoomable(dialog) {
  const image = dialog.querySelector("img"), stage = dialog.querySelector(".stage");
  let scale = 1, x = 0, y = 0;
  const place = () => {
    x = Math.min(0, Math.max(x, stage.clientWidth * (1 - scale)));
    y = Math.min(0, Math.max(y, stage.clientHeight * (1 - scale)));
    image.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    dialog.querySelector("output").textContent = `${scale.toFixed(1)}×`;
  };
  const zoom = (factor, atX = stage.clientWidth / 2, atY = stage.clientHeight / 2) => {
    const step = Math.min(Math.max(scale * factor, 1), MOST_ZOOM) / scale;
    [scale, x, y] = [scale * step, atX - (atX - x) * step, atY - (atY - y) * step];
    place();
  };
  const pan = (right, down) => { [x, y] = [x + right, y + down]; place(); };
  const keys = {
    "+": () => zoom(1.5), "=": () => zoom(1.5), "-": () => zoom(1 / 1.5),
    ArrowLeft: () => pan(80, 0), ArrowRight: () => pan(-80, 0), ArrowUp: () => pan(0, 80), ArrowDown: () => pan(0, -80),
  };
  stage.onwheel = (event) => { event.preventDefault(); zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY); };
  stage.ondblclick = (event) => zoom(2, event.offsetX, event.offsetY);
  stage.onpointermove = (event) => event.buttons && pan(event.movementX, event.movementY);
  dialog.onkeyup = (event) => keys[event.key]?.();
  dialog.querySelector(".in").onclick = keys["+"];
  dialog.querySelector(".out").onclick = keys["-"];
  dialog.querySelector(".close").onclick = () => dialog.close();
  return (address) => { image.src = address; dialog.showModal(); zoom(0); };
}

export default function ({ data, parentElement }) {
  const find = (selector) => parentElement.querySelector(selector);
  const open = makeZoomable(find("dialog"));
  const say = (words) => { find("[role=status]").textContent = words; };
  const copy = async (then) => {
    try {
      await navigator.clipboard.write([new ClipboardItem({ "image/png": asPng(data.address) })]);
      say(`Copied. ${then}`);
    } catch {
      say("The browser did not allow copying. Zoom, and copy the picture from its right-click menu.");
    }
  };
  say("");
  find(".zoom").onclick = () => open(data.address);
  find(".copy").onclick = () => copy("");
  find(".search").onclick = ({ target }) => {
    find(".engines").hidden = !find(".engines").hidden;
    target.ariaExpanded = !find(".engines").hidden;
  };
  for (const link of parentElement.querySelectorAll("a")) {
    link.onclick = async (event) => {
      event.preventDefault(); // Copying needs the focus, which the new tab would take.
      await copy(`Paste it at ${link.textContent} to search. Until then nothing is sent.`);
      window.open(link.href, "_blank", "noopener,noreferrer");
    };
  }
  const frame = parentElement.host.closest('[data-testid="stVerticalBlock"]');
  frame.onclick = ({ target }) => target.matches("img") && open(data.address);
  return () => { frame.onclick = null; };
}
