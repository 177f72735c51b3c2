// Scrolls what follows into view whenever it shows something new.
function show({ data, parentElement }) {
  const root = parentElement.querySelector(".root");
  const shown = (window.facerecRevealed ??= new Map());
  if (shown.get(data.name) === data.subject) return;
  shown.set(data.name, data.subject);
  if (!data.subject) return;
  root.style.cssText = `scroll-margin: 70px 0 ${data.pixels}px`;
  // What follows is drawn a moment later, and until then there is nowhere to scroll to.
  const timer = setTimeout(() => root.scrollIntoView({ block: "nearest" }), 250);
  // The page must not move under someone who has gone on already.
  for (const type of ["pointerdown", "keydown", "wheel"]) addEventListener(type, () => clearTimeout(timer), { once: true, capture: true });
}
