// The camera's picture with every face marked and named, and the method at work on the main face.
// One frame is under way at a time. Whatever the camera shows meanwhile is dropped.
const GIVE_UP_MS = 2000;
const KNOWN = "#2cc79b";
const UNKNOWN = "#e69f00";
const LOWEST_EDGE = 0.94; // leaves room for the name
const within = (least, value, most) => Math.min(Math.max(value, least), most);
const NO_CAMERA = {
  NotAllowedError: "The browser has not been allowed to use the camera. Allow it in the address bar.",
  NotFoundError: "No camera was found.",
  NotReadableError: "Another program is using the camera.",
};

class Live {
  frames = 0;
  sources = 0;
  wanted = true; // whether the camera should run while the page is in view

  constructor(root) {
    this.root = root;
    const [left, panel] = [add(root, "div", "left"), add(root, "div", "panel")];
    this.stage = add(left, "div", "stage");
    this.video = Object.assign(add(this.stage, "video", ""), { muted: true, playsInline: true });
    this.still = Object.assign(add(this.stage, "img", "still"), { alt: "", hidden: true });
    this.marks = add(this.stage, "div", "marks");
    this.status = Object.assign(add(left, "div", "status"), { role: "status" });
    this.buildButtons(add(left, "div", "buttons"));
    this.buildForm(Object.assign(add(left, "form", "buttons"), { hidden: true }));

    const steps = add(panel, "div", "tiles");
    this.closeUp = this.tile(steps, "canvas", "Five points");
    Object.assign(this.closeUp.picture, { width: 256, height: 256 });
    this.aligned = this.tile(steps, "img", "Aligned");
    this.rebuilt = this.tile(steps, "img", "Rebuilt");
    this.slider = add(panel, "label", "slider");
    this.kText = add(this.slider, "span", "");
    this.k = Object.assign(add(this.slider, "input", ""), { type: "range", min: 0, ariaLabel: "Eigenfaces, k", oninput: () => this.changeK() });
    add(panel, "div", "heading", "Best matches");
    const matches = add(panel, "div", "tiles");
    this.matches = [0, 1, 2].map(() => this.tile(matches, "img", ""));

    const listening = new AbortController();
    document.addEventListener("visibilitychange", () => this.followVisibility(), { signal: listening.signal });
    const watch = setInterval(() => {
      if (root.isConnected) return this.giveUpIfLate();
      clearInterval(watch);
      listening.abort();
      this.wanted = false;
      this.stopCamera();
      root.live = null;
    }, 200);
  }

  tile(parent, tag, title) {
    const tile = add(parent, "div", "tile");
    return { picture: Object.assign(add(add(tile, "div", "frame"), tag, ""), { alt: "", hidden: true }), title: add(tile, "div", "title", title) };
  }

  buildButtons(buttons) {
    const button = (label, act) => Object.assign(add(buttons, "button", "", label), { onclick: (event) => event.detail < 2 && act() });
    const file = Object.assign(add(buttons, "input", ""), { type: "file", accept: "image/*", hidden: true, onchange: () => this.showStill(file.files[0]) });
    this.addButton = Object.assign(button("Add this face", () => this.offerToAdd(this.seen?.faces[0])), { className: "primary" });
    this.switch = button("Stop the camera", () => this.want(!this.wanted));
    this.stillButton = Object.assign(button("Use a still photo", () => file.click()), { hidden: true });
    const full = button("Fill the screen", () => (this.root.matches(":fullscreen") ? document.exitFullscreen() : this.root.requestFullscreen()));
    full.hidden = !document.fullscreenEnabled;
    this.root.onfullscreenchange = () => (full.textContent = this.root.matches(":fullscreen") ? "Leave the full screen" : "Fill the screen");
  }

  buildForm(form) {
    this.form = form;
    this.portrait = Object.assign(add(form, "canvas", "portrait"), { width: 96, height: 96 });
    this.name = Object.assign(add(form, "input", ""), { placeholder: "Who is this?", ariaLabel: "Name", required: true });
    this.name.onkeydown = (event) => event.stopPropagation(); // or Streamlit takes its shortcuts
    add(form, "button", "primary", "Add to the gallery");
    const close = () => Object.assign(this, { toAdd: null }).form.toggleAttribute("hidden", true);
    Object.assign(add(form, "button", "", "Cancel"), { type: "button", onclick: close });
    form.onsubmit = (event) => {
      event.preventDefault();
      if (this.toAdd) this.outbox.send({ ...this.toAdd, name: this.name.value });
      close();
    };
  }

  // The face is held as it was at the click, so that the name cannot land on someone else.
  offerToAdd(face) {
    if (!face || !this.data.mayAdd) return;
    this.toAdd = { jpeg: this.seen.jpeg, points: face.points };
    this.drawFace(this.portrait, face);
    this.form.hidden = false;
    this.name.value = "";
    this.name.focus();
  }

  update(component) {
    const [isFirst, before] = [!this.data, this.data];
    Object.assign(this, { data: component.data, trigger: component.setTriggerValue, outbox: outbox(this.root, component) });
    this.slider.hidden = !this.data.mostK;
    this.addButton.hidden = !this.data.mayAdd;
    if (before?.mostK !== this.data.mostK) this.k.max = this.data.mostK;
    if (isFirst) {
      this.k.value = this.data.k;
      this.changeK();
      this.followVisibility();
    }
    const { answer } = this.data;
    if (answer && answer.number === this.sent?.number) this.receive(answer);
  }

  changeK() {
    this.kText.textContent = `k = ${this.k.value}`;
    this.stillIsAnswered = false;
    this.send();
  }

  want(wanted) {
    this.wanted = wanted;
    this.followVisibility();
  }

  followVisibility() {
    this.switch.textContent = this.wanted ? "Stop the camera" : "Start the camera";
    this.stillButton.hidden = this.wanted;
    if (this.wanted && !document.hidden) this.startCamera();
    else this.stopCamera();
  }

  async startCamera() {
    if (this.isStarting || this.video.srcObject) return;
    this.isStarting = true;
    this.status.textContent = "Starting the camera…";
    try {
      this.video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "user", width: 1280 } });
      await this.video.play();
      if (this.wanted && !document.hidden) this.use(this.video);
      else this.stopCamera();
    } catch (problem) {
      if (problem.name === "AbortError" && !this.video.srcObject) return; // it was stopped meanwhile
      this.want(false);
      const plainHttp = "Browsers give the camera only to pages on HTTPS or on this computer, and this page is neither.";
      this.status.textContent = `${navigator.mediaDevices ? NO_CAMERA[problem.name] ?? "The camera could not be started." : plainHttp} A still photo works too.`;
    } finally {
      this.isStarting = false;
    }
  }

  stopCamera() {
    this.video.srcObject?.getTracks().forEach((track) => track.stop());
    this.video.srcObject = null;
    if (this.source === this.still) return;
    this.use(null);
    this.status.textContent = "The camera is off.";
  }

  async showStill(file) {
    if (!file) return;
    URL.revokeObjectURL(this.still.src);
    this.still.src = URL.createObjectURL(file);
    try {
      await this.still.decode();
      this.use(this.still);
    } catch {
      this.status.textContent = `This browser cannot open ${file.name}. Try a JPEG.`;
    }
  }

  use(source) {
    Object.assign(this, { source, sources: this.sources + 1, sent: null, seen: null, stillIsAnswered: false });
    this.video.hidden = source === this.still;
    this.still.hidden = source !== this.still;
    this.draw();
    this.send();
  }

  send() {
    const { source } = this;
    if (!source || this.sent || (source === this.still && this.stillIsAnswered)) return;
    const [width, height] = [source.videoWidth ?? source.naturalWidth, source.videoHeight ?? source.naturalHeight];
    this.stage.style.setProperty("--shape", width / height);
    const picture = scaledCopy(source, width, height, this.data.side);
    this.sent = { number: ++this.frames, at: performance.now(), picture, jpeg: jpegOf(picture) };
    this.stillIsAnswered = true;
    this.trigger("frame", { number: this.frames, source: this.sources, k: Number(this.k.value), jpeg: this.sent.jpeg });
  }

  // A frame is lost when the whole page is run again, or the connection is.
  giveUpIfLate() {
    if (!this.sent || this.sent.isAnswered || performance.now() - this.sent.at < GIVE_UP_MS) return;
    Object.assign(this, { sent: null, seen: null, stillIsAnswered: false });
    this.draw();
    this.status.textContent = "Waiting for the server…";
    if (window.facerecTab?.isIdle() ?? true) this.send();
    else this.sent = { at: performance.now() };
  }

  receive(answer) {
    const { sent } = this;
    if (sent.isAnswered) return;
    sent.isAnswered = true;
    if (!answer.faces || answer.message) this.stillIsAnswered = false;
    const next = () => {
      if (this.sent === sent) this.sent = null;
      this.send();
    };
    setTimeout(next, 1000 * (answer.pause ?? 0));
    if (!answer.faces) return;
    this.seen = { ...sent, ...answer };
    // After the next frame has left, so that the server works while this one is drawn.
    setTimeout(() => {
      this.draw();
      const detail = { ms: performance.now() - sent.at, labels: answer.faces.map((face) => face.label) };
      this.root.dispatchEvent(new CustomEvent("facerec-frame", { bubbles: true, composed: true, detail }));
    }, 0);
  }

  draw() {
    const { faces = [], picture, method, message } = this.seen ?? {};
    while (this.marks.children.length > faces.length) this.marks.lastChild.remove();
    faces.forEach((face, at) => {
      const mark = this.marks.children[at] ?? add(add(this.marks, "div", "mark"), "span", "name").parentElement;
      const [[left, top], [right, bottom]] = face.box.map(([x, y]) => [within(0, x / picture.width, 1), within(0, y / picture.height, LOWEST_EDGE)].map((share) => 100 * share));
      mark.style.cssText = `left:${left}%;top:${top}%;width:${right - left}%;height:${bottom - top}%;--colour:${face.known ? KNOWN : UNKNOWN}`;
      mark.firstChild.textContent = face.label;
      mark.onclick = () => this.offerToAdd(this.seen?.faces[at]);
    });
    const several = this.data.mayAdd && faces.length > 1 ? " Click one to add it." : "";
    if (this.seen) this.status.textContent = message ?? `${faces.length || "No"} ${faces.length > 1 ? "faces" : "face"} in view.${several}`;
    this.addButton.disabled = !faces.length;

    this.closeUp.picture.hidden = !method;
    if (method) this.drawFace(this.closeUp.picture, faces[0], this.data.colours);
    this.show(this.aligned, method?.aligned, method ? `Aligned, ${method.size}` : "Aligned");
    this.show(this.rebuilt, method?.rebuilt, "From k eigenfaces");
    this.matches.forEach((tile, at) => {
      const match = method?.matches[at];
      this.show(tile, match?.picture, match ? `${match.person}\n${match.distance}` : "");
    });
  }

  show({ picture, title }, uri, text) {
    picture.hidden = !uri;
    if (uri && picture.src !== uri) picture.src = uri;
    title.textContent = text;
  }

  drawFace(canvas, { box: [[left, top], [right, bottom]], points }, colours = []) {
    const [pen, side] = [canvas.getContext("2d"), bottom - top];
    const [x0, scale] = [(left + right - side) / 2, canvas.width / side];
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(this.seen.picture, x0, top, side, side, 0, 0, canvas.width, canvas.height);
    colours.forEach((colour, at) => {
      pen.beginPath();
      pen.arc((points[at][0] + 0.5 - x0) * scale, (points[at][1] + 0.5 - top) * scale, 7, 0, 2 * Math.PI);
      Object.assign(pen, { fillStyle: colour }).fill();
      pen.stroke();
    });
  }
}

function show(component) {
  const root = component.parentElement.querySelector(".root");
  if (!root.live) root.replaceChildren();
  (root.live ??= new Live(root)).update(component);
}
