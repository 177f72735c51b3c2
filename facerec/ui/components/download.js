// One part of a file: a line of JSON, then bytes. The last part to arrive saves the file.
function show({ data }) {
  const end = data.indexOf(10);
  const { id, name, type, part, parts } = JSON.parse(new TextDecoder().decode(data.subarray(0, end)));
  const files = (window.facerecFiles ??= new Map());
  if (!files.has(id)) files.set(id, []);
  const arrived = files.get(id);
  if (!arrived) return;
  arrived[part] = new Blob([data.subarray(end + 1)]);
  if (arrived.filter(Boolean).length < parts) return;
  files.set(id, null);
  const doubleClick = files.latest?.name === name && Date.now() - files.latest.time < 1000;
  files.latest = { name, time: Date.now() };
  if (!doubleClick) saveFile(new Blob(arrived, { type }), name);
}
