// Groups of faces, each with a field for its name. Names and clicks go to the server in order.
class Card {
  constructor(sorter, number) {
    Object.assign(this, { sorter, number, tiles: new Map() });
    this.element = Object.assign(document.createElement("div"), { className: "card" });
    const label = add(this.element, "label", "");
    this.title = add(label, "span", "");
    // Within this component the fields come first, so that Tab goes from name to name.
    this.field = Object.assign(add(label, "input", ""), { tabIndex: 1, maxLength: sorter.data.longestName, autocomplete: "off", enterKeyHint: "next" });
    this.field.setAttribute("list", "people");
    this.field.onblur = () => this.commit();
    this.field.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      this.commit();
      this.element.nextElementSibling?.querySelector("input").focus();
    };
    this.row = add(this.element, "div", "row");
    const buttons = add(this.element, "div", "buttons");
    this.confirm = Object.assign(add(buttons, "button", "suggested"), { onclick: () => this.accept() });
    this.more = Object.assign(add(buttons, "button", ""), { onclick: () => this.send({ kind: "more" }, { minor: true }) });
    this.split = add(buttons, "button", "", "Split in two");
    this.split.onclick = (event) => {
      if (event.detail < 2) this.send({ kind: "split" });
    };
  }

  get isOffered() {
    return Boolean(this.group.suggestion) && !this.field.value.trim();
  }

  send(command, options) {
    this.commit(); // on a touch screen, a tap on a face need not take the focus from the field
    this.sorter.send({ ...command, group: this.number }, options);
  }

  commit() {
    const [was, name] = [this.committed, this.field.value];
    if (name === was || !this.element.isConnected) return;
    this.committed = name;
    this.sorter.send({ kind: "name", group: this.number, name, was });
  }

  accept() {
    if (!this.isOffered) return;
    this.field.value = this.group.suggestion;
    this.commit();
  }

  draw(group, isSettled) {
    this.group = group;
    const isTyping = this.committed !== undefined && this.field.value !== this.committed;
    if (this.committed === undefined || (isSettled && !isTyping)) {
      this.committed = group.name;
      if (this.field.value !== group.name) this.field.value = group.name;
    }
    this.title.textContent = group.title;
    this.field.placeholder = group.suggestion ? `${group.suggestion}?` : "Who is this?";
    Object.assign(this.confirm, { hidden: !this.isOffered, textContent: `This is ${group.suggestion}` });
    Object.assign(this.more, { hidden: !group.more, textContent: `Show ${group.more} more` });
    this.split.hidden = !group.canSplit;
    drawFaces(this, group.faces, "Taken out");
  }
}

// `owner` has a row, its tiles, a group's number and a way to send.
function drawFaces(owner, faces, markText) {
  const { waiting } = owner.sorter.outbox;
  const elements = faces.map((face) => {
    if (!owner.tiles.has(face.id)) {
      const tile = Object.assign(document.createElement("button"), { className: "tile" });
      Object.assign(add(tile, "img", ""), { src: face.picture, alt: "A face" });
      add(tile, "span", "", markText);
      owner.tiles.set(face.id, tile);
    }
    const tile = owner.tiles.get(face.id);
    const isOut = waiting.findLast((each) => each.face === face.id && each.group === owner.number)?.out ?? face.out;
    tile.ariaPressed = isOut;
    tile.disabled = !face.canMove;
    tile.onclick = (event) => {
      if (event.detail < 2) owner.send({ kind: "move", face: face.id, out: !isOut });
    };
    return tile;
  });
  setChildren(owner.row, elements);
}

// Leaves alone those that are in place already, as moving an element takes its focus.
function setChildren(parent, elements) {
  const wanted = new Set(elements);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  elements.forEach((element, at) => {
    if (parent.children[at] !== element) parent.insertBefore(element, parent.children[at] ?? null);
  });
}

class Sorter {
  constructor(root) {
    this.confirmAll = add(root, "button", "primary");
    this.confirmAll.onclick = () => this.shown.forEach((card) => card.accept());
    this.grid = add(root, "div", "grid");
    this.people = Object.assign(add(root, "datalist", ""), { id: "people" });
    const box = add(root, "div", "unclear");
    this.unclear = { sorter: this, number: -1, box, caption: add(box, "p", ""), row: add(box, "div", "row"), more: add(box, "button", "") };
    this.unclear.send = (command, options) => this.send({ ...command, group: -1 }, options);
    this.unclear.more.onclick = () => this.unclear.send({ kind: "more" }, { minor: true });
  }

  send(command, options) {
    this.outbox.send({ ...command, sorting: this.data.sorting }, options);
    this.draw();
  }

  update(data, box) {
    if (data.sorting !== this.data?.sorting) {
      this.shown?.forEach((card) => card.commit()); // the server says that this came too late
      [this.cards, this.unclear.tiles] = [new Map(), new Map()];
    }
    Object.assign(this, { data, outbox: box });
    this.people.replaceChildren(...data.people.map((name) => new Option(name)));
    this.draw();
  }

  draw() {
    const { data, cards, unclear } = this;
    this.shown = data.groups.map((group) => {
      if (!cards.has(group.number)) cards.set(group.number, new Card(this, group.number));
      cards.get(group.number).draw(group, !this.outbox.waiting.length);
      return cards.get(group.number);
    });
    setChildren(this.grid, this.shown.map((card) => card.element));
    const offered = this.shown.filter((card) => card.isOffered).length;
    // It keeps its place once shown, so that the fields do not move under a finger.
    this.confirmAll.hidden = data.groups.filter((group) => group.suggestion).length < 2;
    Object.assign(this.confirmAll, { disabled: !offered, textContent: `Confirm ${offered} suggested ${offered === 1 ? "name" : "names"}` });
    unclear.box.hidden = !data.unclear.faces.length;
    unclear.caption.textContent = data.unclear.caption;
    Object.assign(unclear.more, { hidden: !data.unclear.more, textContent: `Show ${data.unclear.more} more` });
    drawFaces(unclear, data.unclear.faces, "Own group");
  }
}

function show(component) {
  const root = component.parentElement.querySelector(".root");
  (root.sorter ??= new Sorter(root)).update(component.data, outbox(root, component));
}
