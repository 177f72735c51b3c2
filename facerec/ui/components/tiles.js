// A sheet of captioned pictures.
const MARKS = { chosen: "#0b6fb8", wrong: "#d55e00", doubtful: "#e69f00" };
const SHEET = { width: 1200, gap: 10, line: 16, mostPixels: 16000 };

function wrapped(pen, text, width) {
  const lines = [];
  for (const paragraph of text ? text.split("\n") : []) {
    lines.push("");
    const fits = (part) => pen.measureText(part).width <= width;
    for (const piece of paragraph.split(/(?<= )/).flatMap((word) => (fits(word.trimEnd()) ? [word] : [...word]))) {
      if (fits((lines.at(-1) + piece).trimEnd())) lines[lines.length - 1] += piece;
      else lines.push(piece);
    }
  }
  return lines;
}

// Laid out anew, so that the file does not depend on the screen's width or on the page in view.
async function saveSheet(groups, size, fileName) {
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d");
  const font = (pen.font = "13px sans-serif");
  const strokes = [];
  let [right, bottom] = [0, 0];
  const write = (text, x, y, width) => {
    const lines = wrapped(pen, text, width);
    lines.forEach((line, at) => {
      right = Math.max(right, x + pen.measureText(line).width);
      strokes.push(() => pen.fillText(line, x, y + SHEET.line * (at + 0.85)));
    });
    return y + SHEET.line * lines.length;
  };
  let [left, rowTop] = [SHEET.gap, SHEET.gap];
  for (const { heading, tiles } of groups) {
    // Small groups stand side by side, as they do on the page.
    const width = Math.min(SHEET.width, Math.max(tiles.length * (size + SHEET.gap), pen.measureText(heading).width + SHEET.gap));
    if (left > SHEET.gap && left + width > SHEET.width) [left, rowTop] = [SHEET.gap, bottom + SHEET.gap];
    let [x, top] = [left, write(heading, left, rowTop, width)];
    left += width + 2 * SHEET.gap;
    for (const tile of tiles) {
      if (x + size > SHEET.width) [x, top] = [SHEET.gap, bottom + SHEET.gap];
      let y = top;
      for (const src of tile.pictures) {
        const image = Object.assign(new Image(), { src });
        await image.decode();
        const box = [x, y, size, (size * image.naturalHeight) / image.naturalWidth];
        strokes.push(() => {
          pen.drawImage(image, ...box);
          if (MARKS[tile.tone]) Object.assign(pen, { strokeStyle: MARKS[tile.tone], lineWidth: 3 }).strokeRect(...box);
        });
        y += box[3] + 3;
      }
      bottom = Math.max(bottom, write(tile.note, x, write(tile.title, x, y, size), size));
      right = Math.max(right, x + size);
      x += size + SHEET.gap;
    }
  }
  const scale = Math.min(2, SHEET.mostPixels / bottom);
  Object.assign(canvas, { width: scale * (right + SHEET.gap), height: scale * (bottom + SHEET.gap) });
  Object.assign(pen, { fillStyle: "white" }).fillRect(0, 0, canvas.width, canvas.height);
  Object.assign(pen, { fillStyle: "black", font }).scale(scale, scale);
  strokes.forEach((stroke) => stroke());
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
  if (data.png) add(root, "button", "save", "Download PNG");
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

function show(component) {
  const { data, parentElement } = component;
  const root = parentElement.querySelector(".root");
  const box = outbox(root, component);
  root.style.setProperty("--size", `${data.size}px`);
  // Rebuilding would drop the focus, and any click that is half-way.
  const layout = JSON.stringify([data.action, data.png, data.groups.map((g) => [g.heading, g.tiles.map((t) => [t.id, t.pictures.length])])]);
  if (root.layout !== layout) build(root, data);
  root.layout = layout;

  const save = (groups) => saveSheet(groups, data.size, `${data.png}.png`);
  if (data.png) {
    root.querySelector(".save").onclick = () => (data.paged ? box.send({ whole: (root.wanted = true) }, { minor: true }) : save(data.groups));
    if (root.wanted && data.whole) root.wanted = !save(data.whole);
  }

  const tiles = data.groups.flatMap((group) => group.tiles);
  const elements = root.querySelectorAll(".tile");
  const isOn = (tile) => box.waiting.findLast((c) => c.ids?.includes(tile.id))?.on ?? tile.on;
  const draw = () => tiles.forEach((tile, at) => {
    fill(elements[at], data.labels ? { ...tile, title: data.labels[Number(isOn(tile))] } : tile);
    if (data.action === "toggle") elements[at].ariaPressed = isOn(tile);
  });
  tiles.forEach((tile, at) => {
    elements[at].onclick = (event) => {
      if (!data.action) return;
      const from = event.shiftKey && data.action === "toggle" ? tiles.findIndex((t) => t.id === root.lastClicked) : -1;
      const range = from < 0 ? [tile] : tiles.slice(Math.min(from, at), Math.max(from, at) + 1);
      box.send({ ids: range.map((t) => t.id), on: from < 0 ? !isOn(tile) : isOn(tiles[from]) }, { minor: data.action === "click" });
      root.lastClicked = tile.id;
      draw();
    };
  });
  draw();
}
