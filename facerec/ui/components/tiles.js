// A sheet of captioned pictures. All text goes in through textContent, so it stays text.
function add(parent, tag, className, text) {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  if (text) element.textContent = text;
  return element;
}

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
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: fileName }).click();
}

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  const selected = (root.selected ??= new Set());
  root.replaceChildren();
  root.style.setProperty("--size", `${data.size}px`);
  const groups = add(root, "div", "groups");
  for (const group of data.groups) {
    const section = add(groups, "section", data.groups.length > 1 ? "group" : "group alone");
    if (group.heading) add(section, "div", "heading", group.heading);
    const row = add(section, "div", "row");
    for (const tile of group.tiles) {
      const element = add(row, data.action ? "button" : "div", `tile ${tile.tone}`);
      element.title = [tile.title, tile.note].filter(Boolean).join("\n");
      for (const source of tile.pictures) {
        Object.assign(add(element, "img", data.square ? "square" : ""), { src: source, alt: tile.title });
      }
      if (tile.title) add(element, "div", "title", tile.title);
      if (tile.note) add(element, "div", "note", tile.note);
      if (data.action === "click") element.onclick = () => setTriggerValue("clicked", tile.id);
      if (data.action === "select") {
        element.ariaPressed = selected.has(tile.id);
        element.onclick = () => {
          if (!selected.delete(tile.id)) selected.add(tile.id);
          element.ariaPressed = selected.has(tile.id);
          setStateValue("selected", [...selected]);
        };
      }
    }
  }
  if (data.png) add(root, "button", "save", "Download PNG").onclick = () => download(root, `${data.png}.png`);
}
