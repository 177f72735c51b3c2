// A picture that can fill the screen, to be scanned from the back of a room.
function show({ data, parentElement }) {
  const root = parentElement.querySelector(".root");
  if (!root.parts) {
    const [small, button, dialog] = [add(root, "img", "small"), add(root, "button", "", "Fill the screen"), add(root, "dialog", "")];
    root.parts = { small, large: add(dialog, "img", ""), caption: add(dialog, "div", "") };
    small.onclick = button.onclick = () => dialog.showModal();
    dialog.onclick = () => dialog.close();
  }
  const { small, large, caption } = root.parts;
  Object.assign(small, { src: data.picture, alt: data.description });
  Object.assign(large, { src: data.picture, alt: "" });
  root.classList.toggle("faded", data.faded);
  caption.textContent = `${data.caption} Click to go back.`;
}
