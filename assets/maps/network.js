// Draws every well as a dot. Names are set as text, never as HTML.
function drawWells(map, { wells, outlines, synthetic }) {
  const RULE = "#8793a0";
  const radius = Math.max(2.5, Math.min(7, 11 - 2.5 * Math.log10(wells.length)));
  const text = (words) => Object.assign(document.createElement("div"), { textContent: words });
  if (outlines) {
    const style = { color: RULE, weight: 0.8, opacity: 0.7, fillOpacity: 0.08 };
    L.geoJSON(outlines, { style, interactive: false }).addTo(map);
  }
  const dots = L.featureGroup().addTo(map); // Streamlit learns of a click only through a group.
  for (const [name, lat, lon, fillColor, status] of wells) {
    L.circleMarker([lat, lon], { radius, fillColor, fillOpacity: 1, color: RULE, weight: radius / 7 })
      .bindTooltip(() => text(`${name}: ${status.toLowerCase()}`))
      .addTo(dots)
      .feature = { type: "Feature", properties: { well: name } };
  }
  L.control.scale({ imperial: false }).addTo(map);
  if (synthetic) Object.assign(L.control({ position: "bottomright" }), { onAdd: () => text("Synthetic data") }).addTo(map);
}
