// Inside the app, borrow the page's own style sheet, which declares its typeface.
if (window.Streamlit)
  for (const { href } of window.frameElement?.ownerDocument.querySelectorAll('link[rel="stylesheet"][href*="/index"]') ?? [])
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));

// Keeps a map's region in view as its frame changes size, until the user moves it.
// An element of class "beside" or "beneath" inside the map is left uncovered.
function keepInView(map, bounds) {
  const MARGIN = 14;
  const frame = map.getContainer();
  let moved = false;
  const fit = () => {
    map.invalidateSize({ animate: false, pan: false });
    if (moved) return;
    const right = frame.querySelector(".beside")?.offsetWidth ?? 0;
    const bottom = frame.querySelector(".beneath")?.offsetHeight ?? 0;
    const size = map.getSize();
    if (size.x <= right + 2 * MARGIN || size.y <= bottom + 2 * MARGIN) return;
    map.fitBounds(bounds, {
      animate: false,
      paddingTopLeft: [MARGIN, MARGIN],
      paddingBottomRight: [MARGIN + right, MARGIN + bottom],
    });
  };
  map.on("dragstart dblclick", () => (moved = true));
  map.on("refit", fit);
  map.zoomControl?.getContainer().addEventListener("click", () => (moved = true), true);
  new ResizeObserver(fit).observe(frame);
  fit();
}
