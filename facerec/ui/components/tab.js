// What belongs to the browser's tab rather than to one session with the server: its cookies, where
// it is in the app, and whether its commands have arrived.
const STORED = "facerec-tab";
const ORPHAN_MS = 3000;
const BANNER_MS = 4000;
const NARROW = "(max-width: 767px)";

function readCookie(name) {
  return document.cookie.split("; ").find((each) => each.startsWith(`${name}=`))?.slice(name.length + 1);
}

function writeCookie({ name, value, seconds }) {
  // Inside another site's frame, as on Hugging Face, only a partitioned cookie is kept.
  const framed = window.top !== window.self;
  const secure = location.protocol === "https:";
  const scope = framed && secure ? "SameSite=None; Partitioned" : "SameSite=Lax";
  document.cookie = `${name}=${value}; Path=/; Max-Age=${seconds}; ${scope}${secure ? "; Secure" : ""}`;
}

// A browser that blocks storage throws on every use of it. Its tabs then start afresh on a reload.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

// Only a browser on the server's own computer reaches this port.
function ownersKey(port) {
  return fetch(`http://127.0.0.1:${port}/`, { signal: AbortSignal.timeout(4000) }).then((answer) => answer.text()).catch(() => null);
}

class Tab {
  constructor(page) {
    this.page = page; // the names by which Streamlit's own elements are found
    const before = withStorage((storage) => JSON.parse(storage.getItem(STORED)));
    this.state = before?.state ?? {};
    this.orphans = before?.unheard ?? []; // commands that nothing will send again
    this.reloaded = true;
    this.banner = add(document.body, "div", "", "Not saved yet. Waiting for the server…");
    this.banner.role = "status";
    this.banner.style.cssText = "position:fixed;left:0;right:0;bottom:0;z-index:2147483647;padding:10px;text-align:center;font:600 15px sans-serif;background:#e69f00;color:black";
    this.banner.hidden = true;
    setInterval(() => this.watch(), 500);
    addEventListener("pagehide", () => this.store());
    addEventListener("click", (event) => this.noteClick(event), true);
    const app = document.querySelector(page.app);
    const watched = { attributeFilter: [page.connectionState, page.scriptState] };
    if (app) new MutationObserver(() => this.followConnection(app)).observe(app, watched);
  }

  update(root, component) {
    const { data } = component;
    this.outbox = outbox(root, component);
    if (data.asksForHello) return this.greet(data);
    data.cookies.forEach(writeCookie);
    for (const [sender, number] of Object.entries(data.heard)) allOutboxes().get(sender)?.hear(number);
    if (!this.reloaded && data.state.workspace !== this.state.workspace) this.closeSidebar();
    this.state = data.state;
    this.reloaded = false;
    this.store();
  }

  async greet({ session, cookieName, keyPort }) {
    if (this.greeted === session) return;
    this.greeted = session;
    const { state, reloaded, orphans } = this;
    const key = keyPort && (await ownersKey(keyPort));
    // Some hosts hide cookies from the server, so the tab reports its own.
    this.outbox.send({ kind: "hello", key, cookie: readCookie(cookieName), state, reloaded, orphans, unheard: this.unheard() }, { minor: true });
    this.orphans = [];
  }

  isIdle() {
    const app = document.querySelector(this.page.app);
    return !this.wasCutOff && app?.getAttribute(this.page.scriptState) !== "running";
  }

  unheard() {
    return [...allOutboxes().values()].map((box) => box.unheardRange()).filter(Boolean);
  }

  store() {
    withStorage((storage) => storage.setItem(STORED, JSON.stringify({ state: this.state, unheard: this.unheard() })));
  }

  watch() {
    let longest = 0;
    for (const box of allOutboxes().values()) {
      const range = box.unheardRange();
      if (box.root.isConnected) {
        box.sendAgainIfDue();
        if (range) longest = Math.max(longest, box.silentFor());
      } else if (!range || box.silentFor() > ORPHAN_MS) {
        allOutboxes().delete(box.sender);
        if (range) this.outbox.send({ kind: "orphans", orphans: [range] }, { minor: true });
      }
    }
    this.banner.hidden = longest < BANNER_MS;
  }

  // Streamlit reconnects without a word to the server, whose new session would then miss a click.
  followConnection(app) {
    const isConnected = app.getAttribute(this.page.connectionState) === "CONNECTED";
    if (isConnected && this.wasCutOff) {
      this.outbox.send({ kind: "reconnected", unanswered: this.unanswered }, { minor: true });
      this.unanswered = false;
    } else if (isConnected && app.getAttribute(this.page.scriptState) === "running") {
      this.unanswered = false;
    }
    this.wasCutOff = !isConnected;
  }

  noteClick({ target }) {
    if (target.closest?.(this.page.button)) this.unanswered = true;
    if (target.closest?.(this.page.sidebarChoice)) setTimeout(() => this.closeSidebar());
  }

  // On a phone the sidebar covers the page, and with it the result of whatever was chosen there.
  closeSidebar() {
    if (matchMedia(NARROW).matches) document.querySelector(this.page.closeSidebar)?.click();
  }
}

function show(component) {
  (window.facerecTab ??= new Tab(component.data.page)).update(component.parentElement.querySelector(".root"), component);
}
