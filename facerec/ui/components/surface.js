// Lays streamlit-drawable-canvas over a picture of any size, and tells of each click on it.
// The canvas has a fixed size and takes every swipe, so it is scaled here and shown taps alone.
class Surface {
  canvas = null; // its shadow root, once it has loaded
  strokes = 0;

  // stage: the element to cover.  names: selectors, from the server.  side: the canvas's own.
  constructor(stage, { names, side }, onClick) {
    Object.assign(this, { stage, names, side, onClick });
    new ResizeObserver(() => this.fit()).observe(stage.offsetParent ?? stage);
    new ResizeObserver(() => this.fit()).observe(stage);
  }

  fit() {
    const frame = this.stage.getRootNode().host?.closest(this.names.frame);
    const box = frame?.querySelector(this.names.box);
    const canvas = [...(box?.querySelectorAll("*") ?? [])].find((each) => each.shadowRoot)?.shadowRoot;
    if (!canvas?.querySelector(this.names.top)) {
      if (this.stage.isConnected) this.retry ??= setTimeout(() => this.fit((this.retry = null)), 30);
      return;
    }
    if (canvas !== this.canvas) this.attach(canvas, box);
    const [outer, inner] = [box.offsetParent.getBoundingClientRect(), this.stage.getBoundingClientRect()];
    const shift = `translate(${inner.left - outer.left}px, ${inner.top - outer.top}px)`;
    box.style.transform = `${shift} scale(${inner.width / this.side}, ${inner.height / this.side})`;
    this.stage.classList.add("ready");
  }

  attach(canvas, box) {
    Object.assign(this, { canvas, strokes: 0 });
    add(canvas, "style", "", `${this.names.toolbar} { display: none !important } canvas { touch-action: manipulation !important }`);
    // Hidden from the canvas, a swipe scrolls the page, and a tap comes back as a mouse click.
    canvas.addEventListener("touchstart", (event) => event.stopPropagation(), { capture: true, passive: true });
    canvas.addEventListener("mousedown", (event) => (this.down = event), { capture: true });
    canvas.addEventListener("click", (event) => {
      if (!event.target.matches(this.names.top)) return;
      this.strokes += 1;
      this.onClick(this.down);
    });
  }

  // Without this, the canvas reports 0.2 s later.
  reportNow() {
    this.canvas?.querySelector(this.names.send)?.click();
  }

  // Each report repeats every stroke, so they must not pile up.
  forgetStrokes() {
    if (this.strokes < 20) return;
    this.strokes = 0;
    this.canvas.querySelector(this.names.reset)?.click();
  }
}

