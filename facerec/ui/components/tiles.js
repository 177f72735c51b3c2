// A sheet of captioned pictures.
function download(root, fileName) {
  const scale = 2;
  const origin = root.getBoundingClientRect();
  const canvas = document.createElement("canvas");
  canvas.width = scale * Math.max(...[...root.querySelectorAll(".tile")].map((t) => t.getBoundingClientRect().right - origin.left));
  canvas.height = scale * root.querySelector(".groups").offsetHeight;
  const pen = canvas.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(scale, scale);
  Object.assign(pen, { fillStyle: "black", font: "12px sans-serif", textBaseline: "middle" });
  for (const part of root.querySelectorAll("img, .title, .note, .heading")) {
    const { left, top, width, height } = part.getBoundingClientRect();
    const [x, y] = [left - origin.left, top - origin.top];
    if (part.tagName !== "IMG") {
      pen.fillText(part.textContent, x, y + height / 2, width);
      continue;
    }
    const fit = Math.min(width / part.naturalWidth, height / part.naturalHeight);
    const [w, h] = [part.naturalWidth * fit, part.naturalHeight * fit];
    pen.drawImage(part, x + (width - w) / 2, y + (height - h) / 2, w, h);
  }
  canvas.toBlob((blob) => saveFile(blob, fileName));
}

function build(root, data) {
  root.replaceChildren();
  const groups = add(root, "div", "groups");
  for (const group of data.groups) {
    const section = add(groups, "section", data.groups.length > 1 ? "group" : "group alone");
    if (group.heading) add(section, "div", "heading", group.heading);
    const row = add(section, "div", "row");
    for (const tile of group.tiles) {
      const element = add(row, data.action ? "button" : "div", "tile");
      for (const _ of tile.pictures) add(element, "img", data.square ? "square" : "");
      add(element, "div", "title");
      add(element, "div", "note");
    }
  }
  if (data.png) add(root, "button", "save", "Download PNG").onclick = () => download(root, `${data.png}.png`);
}

function fill(element, tile) {
  element.className = `tile ${tile.tone}`;
  element.title = [tile.title, tile.note].filter(Boolean).join("\n");
  element.querySelectorAll("img").forEach((image, at) => {
    if (image.src !== tile.pictures[at]) image.src = tile.pictures[at];
    image.alt = tile.title;
  });
  for (const part of ["title", "note"]) {
    const text = element.querySelector(`.${part}`);
    if (text.textContent !== tile[part]) text.textContent = tile[part];
  }
}

export default function (component) {
  const { data, parentElement } = component;
  const root = parentElement.querySelector(".root");
  const box = outbox(root, component);
  root.style.setProperty("--size", `${data.size}px`);
  // Rebuilding would drop the focus, and any click that is half-way.
  const layout = JSON.stringify([data.action, data.png, data.groups.map((g) => [g.heading, g.tiles.map((t) => [t.id, t.pictures.length])])]);
  if (root.layout !== layout) build(root, data);
  root.layout = layout;

  const tiles = data.groups.flatMap((group) => group.tiles);
  const elements = root.querySelectorAll(".tile");
  const isOn = (tile) => box.waiting.findLast((c) => c.ids.includes(tile.id))?.on ?? tile.on;
  const draw = () => tiles.forEach((tile, at) => {
    fill(elements[at], data.labels ? { ...tile, title: data.labels[Number(isOn(tile))] } : tile);
    if (data.action === "toggle") elements[at].ariaPressed = isOn(tile);
  });
  tiles.forEach((tile, at) => {
    elements[at].onclick = (event) => {
      if (!data.action) return;
      const from = event.shiftKey && data.action === "toggle" ? tiles.findIndex((t) => t.id === root.lastClicked) : -1;
      const range = from < 0 ? [tile] : tiles.slice(Math.min(from, at), Math.max(from, at) + 1);
      box.send({ ids: range.map((t) => t.id), on: from < 0 ? !isOn(tile) : isOn(tiles[from]) });
      root.lastClicked = tile.id;
      draw();
    };
  });
  draw();
}
