// Turns what a camera or a file shows into a JPEG for the server.

// Drawing it anew also leaves behind the file's EXIF data, with any location.
function scaledCopy(source, width, height, longSide) {
  const scale = Math.min(1, longSide / Math.max(width, height));
  const canvas = Object.assign(document.createElement("canvas"), { width: Math.round(width * scale), height: Math.round(height * scale) });
  const pen = Object.assign(canvas.getContext("2d", { willReadFrequently: true }), { imageSmoothingQuality: "high" });
  pen.drawImage(source, 0, 0, canvas.width, canvas.height);
  return canvas;
}

function jpegOf(canvas) {
  return canvas.toDataURL("image/jpeg", 0.9).split(",")[1];
}

