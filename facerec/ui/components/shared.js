// Put before every component's own script.

export default ({ data, ...component }) => show({ ...component, data: Array.isArray(data) ? data[0] : data });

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

// Quick messages overwrite each other, so each one carries every command that is not confirmed yet.
// The server keeps receipts, so a command that is sent again takes effect once.
class Outbox {
  sender = crypto.getRandomValues(new Uint32Array(4)).join("-");
  count = 0;
  waiting = []; // until this component shows their results
  heard = 0; // the server may confirm a command sooner than that, through the tab
  sentBytes = 0;

  constructor(root) {
    this.root = root;
  }

  update({ data, setStateValue }) {
    const isNewSession = this.session && this.session !== data.session;
    Object.assign(this, { setStateValue, session: data.session });
    this.hear(data.done[this.sender] ?? 0);
    this.waiting = this.waiting.filter((command) => command.number > (data.done[this.sender] ?? 0));
    // The browser repeats the last message with every rerun, so one with a photo must be replaced.
    if (this.waiting.length ? isNewSession : this.sentBytes > 10_000) this.transmit();
  }

  // minor: the command only changes what is shown, so the user need not be told if it is lost.
  send(command, { minor = false } = {}) {
    if (!this.unheard().length) this.silentSince = Date.now();
    this.waiting = [...this.waiting, { ...command, minor, number: ++this.count }];
    allOutboxes().set(this.sender, this);
    this.patienceMs = 4000;
    this.transmit();
  }

  transmit() {
    this.sentBytes = JSON.stringify(this.waiting).length;
    this.dueAt = Date.now() + this.patienceMs + this.sentBytes / 50; // allows for a slow upload
    this.setStateValue("commands", { sender: this.sender, waiting: this.waiting });
  }

  sendAgainIfDue() {
    if (!this.unheard().length || Date.now() < this.dueAt) return;
    this.patienceMs = Math.min(2 * this.patienceMs, 16_000);
    this.transmit();
  }

  hear(number) {
    if (number > this.heard) Object.assign(this, { heard: number, silentSince: Date.now() });
  }

  unheard() {
    return this.waiting.filter((command) => command.number > this.heard);
  }

  unheardRange() {
    const numbers = this.unheard().filter((command) => !command.minor).map((command) => command.number);
    return numbers.length ? { sender: this.sender, first: numbers[0], last: numbers.at(-1) } : null;
  }

  silentFor() {
    return Date.now() - this.silentSince;
  }
}

function allOutboxes() {
  return (window.facerecOutboxes ??= new Map());
}

function outbox(root, component) {
  (root.outbox ??= new Outbox(root)).update(component);
  return root.outbox;
}

