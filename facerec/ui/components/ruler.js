// Reports the width there is, because the canvas does not shrink by itself.
export default function ({ data, parentElement, setStateValue }) {
  const ruler = parentElement.querySelector(".root");
  let reported = data.width;
  const observer = new ResizeObserver(() => {
    const width = Math.min(data.most, Math.floor(ruler.clientWidth / 20) * 20);
    if (width > 0 && width !== reported) setStateValue("width", (reported = width));
  });
  observer.observe(ruler);
  return () => observer.disconnect();
}
