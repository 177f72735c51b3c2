// Put before every component's own script.

// All text goes in through textContent, so it stays text.
function add(parent, tag, className, text) {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  if (text) element.textContent = text;
  return element;
}

function saveFile(blob, fileName) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Quick messages overwrite each other, so each carries every command that is not yet confirmed.
function outbox(root, { data, setStateValue }) {
  const box = (root.outbox ??= { sender: String(Math.random()), count: 0, waiting: [] });
  if (data.done?.sender === box.sender) box.waiting = box.waiting.filter((c) => c.number > data.done.number);
  box.send = (command) => {
    box.waiting = [...box.waiting, { ...command, number: ++box.count }];
    setStateValue("commands", { sender: box.sender, waiting: box.waiting });
  };
  return box;
}

