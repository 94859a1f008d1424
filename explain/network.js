// Draws what explain.network.drawing returns. Labels go onto a canvas and into a title attribute, never into HTML.
function drawNetwork(holder, drawing, onPath) {
  const style = getComputedStyle(holder);
  const ink = style.color;
  const paper = style.getPropertyValue("--st-background-color").trim() || "#ffffff";
  const shade = style.getPropertyValue("--st-secondary-background-color").trim() || "#f0f2f6";
  const font = (item, size) => ({ size, face: style.fontFamily, color: item.faded ? drawing.neutral : ink });
  const nodes = new vis.DataSet(drawing.nodes.map((node) => ({
    ...node,
    font: font(node, node.end ? 14 : 12),
    margin: 6,
    borderWidth: node.end ? 2 : 1,
    color: { background: node.end ? shade : paper, border: node.end && !node.faded ? ink : drawing.neutral },
  })));
  const edges = new vis.DataSet(drawing.edges.map((edge) => ({
    ...edge,
    font: { ...font(edge, 12), strokeColor: paper, strokeWidth: 5 },
    width: edge.faded ? 1 : 2,
    color: { color: edge.color, opacity: edge.faded ? 0.4 : 1 },
  })));
  holder.style.height = `${drawing.height}px`;
  const network = new vis.Network(holder, { nodes, edges }, {
    autoResize: false,
    physics: false,
    nodes: { chosen: false },
    edges: { chosen: false, smooth: false, arrows: { to: { scaleFactor: 0.7 } } },
    interaction: { hover: true, zoomView: false, dragView: false, selectConnectedEdges: false },
  });
  let gone = false;
  const place = () => {
    const width = holder.clientWidth, height = drawing.height;
    if (!width || gone) return; // In a tab that is not open.
    const across = Math.min(width - 140, 230 * (nodes.length - 1));
    network.setSize(`${width}px`, `${height}px`);
    const cramped = width < 600 && across < 150 * (nodes.length - 1) && height >= 24 * nodes.length;
    nodes.update(drawing.nodes.map(({ id, place, rung }) => {
      const [x, y] = cramped ? rung : place;
      const { left, right } = network.getBoundingBox(id), reach = (width - (right - left)) / 2;
      const wanted = (x - 0.5) * (cramped ? width - 100 : across);
      return { id, x: Math.max(-reach, Math.min(wanted, reach)), y: (y - 0.5) * (height - (cramped ? 60 : 70)) };
    }));
    edges.update(edges.getIds().map((id, at) => {
      const { label } = drawing.edges[at];
      return { id, label: cramped ? label.replaceAll("\n", " ") : label };
    }));
    network.moveTo({ position: { x: 0, y: 0 }, scale: 1 });
    holder.dataset.drawn = nodes.length;
  };
  const watcher = new ResizeObserver(place);
  watcher.observe(holder);
  place();
  network.once("afterDrawing", () => setTimeout(place)); // Only then are the boxes measured.
  network.on("hoverNode", ({ node }) => { holder.title = nodes.get(node).note; });
  network.on("blurNode", () => { holder.title = ""; });
  network.on("click", (click) => {
    const onLabel = click.items.find((item) => item.edgeId !== undefined);
    const item = click.nodes.length ? nodes.get(click.nodes[0]) : onLabel && edges.get(onLabel.edgeId);
    if (item) onPath(item.path);
  });
  return {
    png() {
      const source = holder.querySelector("canvas"), copy = source.cloneNode(), pen = copy.getContext("2d");
      pen.fillStyle = paper;
      pen.fillRect(0, 0, copy.width, copy.height);
      pen.drawImage(source, 0, 0);
      return copy.toDataURL("image/png");
    },
    destroy() {
      gone = true;
      watcher.disconnect();
      network.destroy();
    },
  };
}
