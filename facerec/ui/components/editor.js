// The landmark editor. Points are placed by clicks on streamlit-drawable-canvas, which lies between
// the photo and the markers. This shows each click at once, and moves points that are there already.
const SHORT_NAMES = ["Eye L", "Eye R", "Nose", "Mouth L", "Mouth R"];
const NUDGES = { Left: [-1, 0], Up: [0, -1], Down: [0, 1], Right: [1, 0] };
const DRAG_PX = 4;
const DOUBLE_CLICK = { ms: 500, px: 12 };
const CANVAS_SIDE = 1120;
const SAME_CLICK = 0.01; // of the canvas's side
const inView = (place, view) => place.map((share, axis) => view[axis] + share * view[axis + 2] - 0.5);
const inside = (xy, size) => xy.map((value, axis) => Math.round(100 * Math.min(Math.max(value, 0), size[axis] - 1)) / 100);
const same = (a, b) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);

// One photo's points in the making. Coordinates name pixel centres of the full-size photo.
class Draft {
  points = [];
  saved = null; // as last heard from the server
  history = []; // pairs of points, before and after
  active = null; // the point that nudges move
  picked = false; // whether the next click moves it too
  box = null; // left, top, width and height when zoomed
  aiming = false; // whether the next click says where to zoom
  hint = "";

  get complete() {
    return this.points.length === 5;
  }

  // Take over points that changed elsewhere: typed, detected, or moved in another tab.
  follow(saved) {
    if (same(saved, this.saved)) return;
    if (this.points.length && !same(saved, this.points)) this.history.push([this.points, saved ?? []]);
    this.saved = saved;
    this.points = saved ?? [];
  }

  // Only what that step changed goes back, so a move made elsewhere since then stays.
  undone() {
    const [before, after] = this.history.pop();
    return before.map((xy, at) => (same(xy, after[at]) && this.points[at]) || xy);
  }
}

class Editor {
  constructor(root) {
    this.root = root;
    this.keys = {};
    this.pictures = new Map();
    this.unreported = new Map(); // marks, each with the click that the canvas has yet to report
    this.navigation = add(root, "div", "buttons");
    this.button(this.navigation, "Previous", "p", () => this.send({ kind: "go", step: -1 }));
    this.button(this.navigation, "Next", "n", () => this.send({ kind: "go", step: 1 }));
    this.accept = this.button(this.navigation, "Accept", "a", (event) => {
      const again = event.repeat || event.detail > 1; // that would accept the next photo unseen
      if (!again) this.send({ kind: "accept", points: this.draft.complete ? this.toSend(this.draft.points) : null });
    });
    this.accept.className = "primary";

    const panes = add(root, "div", "panes");
    const [photo, beside] = [add(panes, "div", "photo"), add(panes, "div", "beside")];
    const prompt = add(photo, "div", "prompt");
    [this.diagram, this.prompt] = [Object.assign(add(prompt, "img", ""), { alt: "" }), Object.assign(add(prompt, "span", ""), { role: "status" })];
    this.stage = add(photo, "div", "stage");
    this.canvas = add(this.stage, "canvas", "");
    this.markers = SHORT_NAMES.map((_, at) => {
      const marker = add(this.stage, "div", "marker");
      add(marker, "div", `number ${at % 3 ? "" : "left"} ${at > 2 ? "low" : ""}`, at + 1);
      return marker;
    });
    this.stage.onpointerdown = (event) => this.press(event);
    this.stage.onclick = (event) => this.markers.includes(event.target) && this.click(event);

    const tools = add(beside, "div", "buttons");
    this.undo = this.button(tools, "Undo", "u", () => this.change(this.draft.undone(), null, false));
    this.restart = this.button(tools, "Start again", null, () => this.change([], null));
    this.zoom = this.button(tools, "Zoom", "z", () => this.switchZoom());
    const picks = add(beside, "div", "buttons");
    this.picks = SHORT_NAMES.map((name, at) => this.button(picks, name, `${at + 1}`, () => this.pick(at)));
    const arrows = add(beside, "div", "buttons");
    this.arrows = Object.entries(NUDGES).map(([name, step]) => this.button(arrows, name, `Arrow${name}`, () => this.nudge(step)));
    add(beside, "div", "keys", "The keys 1 to 5 pick a point. The arrow keys nudge it by a pixel.");
    this.aligned = Object.assign(add(add(beside, "div", "aligned"), "img", ""), { alt: "Aligned face" });
    this.status = Object.assign(add(beside, "div", "status"), { role: "status" });

    const listening = new AbortController();
    const listen = (event) => (root.isConnected ? this.key(event) : listening.abort());
    addEventListener("keydown", listen, { capture: true, signal: listening.signal });
  }

  button(parent, label, key, act) {
    const button = add(parent, "button", "");
    button.label = add(button, "span", "", label);
    if (key?.length === 1) add(button, "kbd", "", key.toUpperCase()).ariaHidden = true;
    button.onclick = (event) => {
      act(event);
      this.draw();
    };
    return (this.keys[key] = button);
  }

  key(event) {
    const button = this.keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const typing = event.composedPath()[0].closest?.("input, textarea, [contenteditable]");
    const busy = typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("[role=dialog]");
    if (busy || !button || button.disabled || button.parentElement.hidden) return;
    event.preventDefault();
    event.stopPropagation();
    button.onclick(event);
  }

  update(component) {
    const wasZoomed = this.draft?.box;
    const [previous, pointsBefore] = [this.draft, this.draft?.points];
    this.data = component.data;
    this.outbox = outbox(this.root, component);
    this.surface ??= new Surface(this.stage, this.data.canvas, (event) => this.click(event));
    this.takeReports();
    // Kept for the tab, so that a look at another page loses no half-placed points.
    const drafts = (window.facerecDrafts ??= new Map());
    if (!drafts.has(this.data.name)) drafts.set(this.data.name, new Draft());
    this.draft = drafts.get(this.data.name);
    if (!this.outbox.waiting.length && !this.dragging) this.draft.follow(this.data.points);
    if (this.draft !== previous) {
      this.draft.box = this.lastClick = null;
      if (wasZoomed && this.faceToZoomTo()) this.switchZoom();
    } else if (wasZoomed && !same(pointsBefore, this.draft.points) && !this.draft.points.every((xy) => this.isInView(xy))) {
      this.zoomTo(this.draft.points); // another face has been chosen
    }
    this.draw();
  }

  // A mark moves to the place that the canvas has reported for its click.
  takeReports() {
    for (const [mark, { near, view, size }] of this.unreported) {
      const gap = (click) => Math.hypot(click[0] - near[0], click[1] - near[1]);
      const click = this.data.clicks.toReversed().sort((a, b) => gap(a) - gap(b))[0];
      if (!click || gap(click) >= SAME_CLICK) continue;
      Object.assign(mark, inside(inView(click, view), size));
      this.unreported.delete(mark);
    }
    if (!this.unreported.size && !this.outbox.waiting.length) this.surface.forgetStrokes();
  }

  // The server takes a clicked point from the canvas, so it is only told which click is meant.
  toSend(points) {
    if (points.some((xy) => this.unreported.has(xy))) this.surface.reportNow();
    return points.map((xy) => this.unreported.get(xy) ?? xy);
  }

  mark(event) {
    const mark = inside(this.inPhoto(event), this.data.size);
    if (!this.markers.includes(event.target)) this.unreported.set(mark, { near: this.onStage(event), view: this.view, size: this.data.size });
    return mark;
  }

  send(command) {
    this.outbox.send({ ...command, subject: this.data.subject }, { minor: ["go", "zoom"].includes(command.kind) });
  }

  change(points, active, remember = true) {
    const { draft } = this;
    const before = draft.points;
    const onServer = this.outbox.waiting.length || same(before, draft.saved);
    if (remember) draft.history.push([before, points]);
    Object.assign(draft, { points, active, picked: false, hint: "" });
    if (!draft.complete) return;
    const whole = before.length < 5 || !onServer;
    this.send({ kind: "points", points: this.toSend(points), changed: [0, 1, 2, 3, 4].filter((at) => whole || !same(points[at], before[at])) });
  }

  move(at, xy) {
    this.change(this.draft.points.with(at, xy), at);
  }

  nudge([right, down]) {
    const [x, y] = this.draft.points[this.draft.active];
    this.move(this.draft.active, inside([x + right, y + down], this.data.size));
  }

  pick(at) {
    Object.assign(this.draft, { active: at, picked: true, hint: "" });
  }

  get view() {
    return this.draft.box ?? [0, 0, ...this.data.size];
  }

  isInView([x, y]) {
    const [left, top, width, height] = this.view;
    return x >= left && x <= left + width && y >= top && y <= top + height;
  }

  onStage(event) {
    const frame = this.stage.getBoundingClientRect();
    return [(event.clientX - frame.left) / frame.width, (event.clientY - frame.top) / frame.height];
  }

  inPhoto(event) {
    return inView(this.onStage(event), this.view);
  }

  // The nearest, as the markers of a small face overlap.
  markerUnder(event) {
    if (!this.markers.includes(event.target)) return null;
    const [x, y] = this.inPhoto(event);
    const gaps = this.draft.points.map((xy) => Math.hypot(xy[0] - x, xy[1] - y));
    return gaps.indexOf(Math.min(...gaps));
  }

  press(down) {
    this.dragged = false;
    const { draft, stage } = this;
    const byFinger = down.pointerType === "touch";
    const at = byFinger ? (down.target.classList.contains("picked") ? draft.active : null) : this.markerUnder(down);
    if (at === null || down.button) return;
    stage.onpointermove = (event) => {
      if (!this.dragging && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < DRAG_PX) return;
      stage.setPointerCapture(event.pointerId);
      this.dragging = { at, xy: inside(this.inPhoto(event), this.data.size) };
      this.draw();
    };
    stage.onpointerup = stage.onpointercancel = (event) => {
      this.dragged = Boolean(this.dragging);
      if (this.dragging && event.type === "pointerup" && draft === this.draft) this.move(at, inside(this.inPhoto(event), this.data.size));
      this.dragging = stage.onpointermove = stage.onpointerup = stage.onpointercancel = null;
      this.draw();
    };
  }

  click(event) {
    const { draft, lastClick } = this;
    const gap = lastClick && Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY);
    this.lastClick = event;
    const endsDrag = this.dragged && this.markers.includes(event.target);
    if (endsDrag || (lastClick && gap < DOUBLE_CLICK.px && event.timeStamp - lastClick.timeStamp < DOUBLE_CLICK.ms)) return;
    const [xy, under] = [this.inPhoto(event), this.markerUnder(event)];
    if (draft.aiming) this.zoomTo([xy]);
    else if (!draft.complete) this.change([...draft.points, this.mark(event)], draft.points.length);
    else if (draft.picked && [null, draft.active].includes(under)) this.move(draft.active, this.mark(event));
    else if (under !== null) this.pick(under);
    else draft.hint = "All five points are placed. To move one, drag it, or pick it and click.";
    this.draw();
  }

  faceToZoomTo() {
    const { draft } = this;
    return draft.complete ? draft.points : this.data.face ?? (draft.points.length ? draft.points : null);
  }

  switchZoom() {
    const { draft } = this;
    if (draft.box || draft.aiming) Object.assign(draft, { box: null, aiming: false });
    else if (this.faceToZoomTo()) this.zoomTo(this.faceToZoomTo());
    else draft.aiming = true;
  }

  zoomTo(points) {
    const { size } = this.data;
    const axes = [0, 1].map((axis) => points.map((xy) => xy[axis]));
    const spread = Math.max(...axes.map((values) => Math.max(...values) - Math.min(...values)));
    const wanted = points.length === 5 ? Math.max(3 * spread, 24) : Math.max(3 * spread, Math.max(...size) / 3);
    const side = Math.min(wanted, ...size);
    const corner = axes.map((values, axis) => {
      const middle = (Math.max(...values) + Math.min(...values)) / 2 + 0.5;
      return Math.min(Math.max(middle - side / 2, 0), size[axis] - side);
    });
    Object.assign(this.draft, { box: [...corner, side, side], aiming: false });
    this.send({ kind: "zoom", box: this.draft.box });
  }

  drawPhoto() {
    const [left, top, width, height] = this.view;
    this.stage.style.aspectRatio = width / height;
    this.stage.style.width = `min(100%, var(--tall) * ${width / height})`;
    const loaded = new Map(this.data.views.map(({ uri }) => [uri, this.pictures.get(uri) ?? Object.assign(new Image(), { src: uri, onload: () => this.drawPhoto() })]));
    this.pictures = loaded;
    const scale = CANVAS_SIDE / Math.max(width, height);
    Object.assign(this.canvas, { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
    const pen = this.canvas.getContext("2d");
    pen.setTransform(this.canvas.width / width, 0, 0, this.canvas.height / height, 0, 0);
    for (const { uri, box } of this.data.views) {
      if (loaded.get(uri).complete) pen.drawImage(loaded.get(uri), box[0] - left, box[1] - top, box[2], box[3]);
    }
  }

  draw() {
    const { draft, data } = this;
    const [left, top, width, height] = this.view;
    const shown = [data.name, this.view, data.views.map((view) => view.box)];
    if (!same(shown, this.shown)) this.drawPhoto();
    this.shown = shown;
    this.stage.classList.toggle("placing", !draft.complete);
    this.markers.forEach((marker, at) => {
      const xy = this.dragging?.at === at ? this.dragging.xy : draft.points[at];
      marker.hidden = !xy;
      marker.classList.toggle("active", at === draft.active);
      marker.classList.toggle("picked", at === draft.active && draft.picked);
      if (xy) marker.style.cssText = `--colour:${data.colours[at]};left:${(100 * (xy[0] + 0.5 - left)) / width}%;top:${(100 * (xy[1] + 0.5 - top)) / height}%`;
    });

    const wanted = !draft.complete ? draft.points.length : draft.picked ? draft.active : null;
    const howToMove = matchMedia("(hover: none)").matches ? "Tap a marker, then tap or drag to its new place." : "Drag a marker to move it, or pick one and click its new place.";
    const ask = wanted === null ? draft.hint || howToMove : `Click point ${wanted + 1} of 5: the ${data.names[wanted]}`;
    this.prompt.textContent = draft.aiming ? "Click the face to zoom in on it." : ask;
    this.diagram.src = data.diagrams[wanted ?? 5];

    const unsaved = draft.complete && !this.outbox.waiting.length && !same(draft.points, data.points);
    const warning = unsaved ? data.refusal : draft.complete && data.doubt;
    const earlier = data.points ? " The earlier points stay until all five are in." : "";
    const progress = draft.complete ? "The aligned face, enlarged." : `${draft.points.length} of 5 points placed.${earlier}`;
    this.status.textContent = progress;
    // In place of the prompt, a warning is beside the points on a phone too.
    const isWarning = Boolean(warning) && wanted === null && !draft.aiming;
    if (isWarning) this.prompt.textContent = warning;
    this.prompt.classList.toggle("warning", isWarning);
    this.aligned.hidden = !draft.complete || unsaved || !data.aligned;
    if (data.aligned) this.aligned.src = data.aligned;

    const blank = !draft.points.length && !data.points;
    this.navigation.hidden = !data.navigation;
    this.accept.label.textContent = blank ? "No face here: skip" : "Accept and next";
    this.accept.className = blank ? "" : "primary";
    this.accept.disabled = !blank && (!draft.complete || unsaved);
    this.undo.disabled = !draft.history.length;
    this.restart.disabled = !draft.points.length;
    this.zoom.label.textContent = draft.box || draft.aiming ? "Zoom out" : "Zoom to the face";
    this.picks.forEach((button, at) => Object.assign(button, { disabled: !draft.complete, ariaPressed: at === draft.active }));
    for (const button of this.arrows) button.disabled = !draft.points[draft.active];
    this.surface.fit();
  }
}

function show(component) {
  const root = component.parentElement.querySelector(".root");
  (root.editor ??= new Editor(root)).update(component);
}
