// One shot, or several in a row, from a webcam; or, where the page may not have one, from the phone's camera.
const POSES = ["Look at the camera", "Turn a little to the left", "Turn a little to the right", "Lift your chin a little", "Smile"];
const PAUSE_MS = 1300;

class Camera {
  constructor(root, { longSide, several }) {
    Object.assign(this, { root, longSide, several });
    this.prompt = Object.assign(add(root, "div", "prompt"), { role: "status" });
    this.video = Object.assign(add(root, "video", ""), { autoplay: true, muted: true, playsInline: true, hidden: true });
    const buttons = add(root, "div", "buttons");
    this.burst = Object.assign(add(buttons, "button", "primary", `Take ${POSES.length} photos`), { hidden: true, onclick: () => this.takeSeveral() });
    this.single = this.picker(buttons, "Take a photo", { capture: "user" });
    if (several) this.picker(buttons, "Choose photos", { multiple: true });
    this.start();
  }

  picker(parent, label, attributes) {
    const input = Object.assign(add(this.root, "input", ""), { type: "file", accept: "image/*", hidden: true });
    for (const [name, value] of Object.entries(attributes)) input.setAttribute(name, value);
    input.onchange = () => {
      this.takeFiles([...input.files]);
      input.value = "";
    };
    return Object.assign(add(parent, "button", "", label), { onclick: () => input.click() });
  }

  async start() {
    try {
      // Browsers give no stream to a page on plain HTTP, but its file input may still open the camera.
      this.video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "user", width: this.longSide } });
    } catch {
      this.single.className = "primary";
      return;
    }
    this.video.onplaying = () => {
      this.video.hidden = false;
      this.burst.hidden = !this.several;
      this.single.className = this.several ? "" : "primary";
      this.single.onclick = (event) => {
        if (event.detail < 2) this.takeFrame();
      };
    };
    this.video.play();
    const watch = setInterval(() => {
      if (this.root.isConnected) return;
      clearInterval(watch);
      this.video.srcObject.getTracks().forEach((track) => track.stop());
    }, 300);
  }

  takeFrame() {
    const { video } = this;
    this.outbox.send({ jpeg: jpegOf(scaledCopy(video, video.videoWidth, video.videoHeight, this.longSide)) });
    this.draw();
  }

  async takeSeveral() {
    this.burst.disabled = true;
    for (const [at, pose] of POSES.entries()) {
      this.prompt.textContent = `${at + 1} of ${POSES.length}: ${pose}`;
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      if (this.root.isConnected) this.takeFrame();
    }
    this.burst.disabled = false;
    this.draw();
  }

  async takeFiles(files) {
    for (const file of files) {
      try {
        const picture = await createImageBitmap(file);
        this.outbox.send({ jpeg: jpegOf(scaledCopy(picture, picture.width, picture.height, this.longSide)) });
        this.problem = "";
      } catch {
        this.problem = `This browser cannot open ${file.name}. Try a JPEG.`;
      }
      this.draw();
    }
  }

  advice() {
    if (this.outbox.waiting.length) return "Looking for the face…";
    if (!this.several) return "Look at the camera. The shot is not stored.";
    if (this.taken >= POSES.length) return "That is enough, but you may take more.";
    return `Photo ${this.taken + 1} of ${POSES.length}: ${POSES[this.taken]}`;
  }

  draw() {
    if (!this.burst.disabled) this.prompt.textContent = this.problem || this.advice();
  }
}

function show(component) {
  const root = component.parentElement.querySelector(".root");
  Object.assign((root.camera ??= new Camera(root, component.data)), { outbox: outbox(root, component), taken: component.data.taken }).draw();
}
