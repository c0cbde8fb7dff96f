// Text from the recording goes in through textContent only, so it stays text.
const element = (id) => document.getElementById(id);
const { name, game, frames, keys, ends, leftOut, isReread } = JSON.parse(element("data").textContent);

const SURE_MARGIN = 3; // log odds, or 20 to 1
const MARK_COLOURS = { "#": "#aab0bd", "@": "#ffd84a", o: "#3fae6a", "*": "#ff5c5c", ":": "#3a404d", x: "#5b8def" };
const LONGEST_PAUSE_MS = 1000;
const duration = [frames, keys, ends].reduce((most, list) => Math.max(most, list.at(-1)?.time ?? 0), 0.001);
let index = 0;
let timer = null;

const colour = (kind) => getComputedStyle(document.documentElement).getPropertyValue(`--${kind}`);
const frameAt = (time) => Math.max(0, frames.findLastIndex((frame) => frame.time <= time));

function verdict(frame) {
  if (!frame.read) return "unread";
  return frame.fits && (frame.margin ?? Infinity) >= SURE_MARGIN ? "sure" : "doubtful";
}

function sureness(frame) {
  if (!frame.read) return `No board: ${frame.unreadable ?? "no reading was recorded"}.`;
  const odds = Number(Math.exp(Math.min(frame.margin, 12)).toPrecision(1)).toLocaleString("en");
  const lead = frame.margin === null ? "No other reading came close." : `Odds of about ${odds} to 1 on the next best reading.`;
  const misfit = frame.fits ? "" : " It leaves part of the picture unexplained.";
  return `${verdict(frame) === "sure" ? "Sure" : "Doubtful"}. ${lead}${misfit}`;
}

function drawReading(frame) {
  const canvas = element("reading");
  [canvas.width, canvas.height] = frame.size;
  const pen = canvas.getContext("2d");
  const [left, top, width, height] = frame.board;
  const [across, down] = [width / frame.grid[0], height / frame.grid[1]];
  const cell = (col, row, inset) => [left + col * across + inset, top + row * down + inset, across - 2 * inset, down - 2 * inset];
  pen.fillStyle = "#1f232b";
  pen.fillRect(left, top, width, height);
  (frame.read ?? []).forEach((marks, row) =>
    [...marks].forEach((mark, col) => {
      pen.fillStyle = MARK_COLOURS[mark] ?? "#0b0c10";
      pen.fillRect(...cell(col, row, 0.5));
    }),
  );
  [pen.strokeStyle, pen.lineWidth] = ["#35e0ff", Math.max(1.5, across / 12)];
  for (const [col, row] of frame.plan.cells) pen.strokeRect(...cell(col, row, Math.min(across, down) / 5));
}

function drawStrip() {
  const canvas = element("strip");
  canvas.width = canvas.clientWidth;
  const pen = canvas.getContext("2d");
  const x = (time) => (time / duration) * (canvas.width - 2);
  // Doubts go last, so that a short one is not painted over.
  for (const kind of ["sure", "unread", "doubtful"]) {
    pen.fillStyle = colour(kind);
    frames.forEach((frame, n) => {
      const length = x((frames[n + 1]?.time ?? duration) - frame.time);
      if (verdict(frame) === kind) pen.fillRect(x(frame.time), 4, length + 1, 20);
    });
  }
  pen.fillStyle = colour("key");
  for (const key of keys) pen.fillRect(x(key.time), 28, 1, 12);
  pen.fillStyle = colour("end");
  for (const end of ends) pen.fillRect(x(end.time) - 1, 0, 3, 44);
  pen.fillStyle = "white";
  pen.fillRect(x(frames[index].time), 0, 2, 44);
}

function show(wanted) {
  index = Math.max(0, Math.min(frames.length - 1, wanted));
  const frame = frames[index];
  const until = frames[index + 1]?.time ?? Infinity;
  const sent = keys.filter((key) => key.time >= frame.time && key.time < until);
  element("slider").value = index;
  element("screen").src = frame.image;
  element("place").textContent = `${frame.time.toFixed(2)} s, ${frame.name}, ${index + 1} of ${frames.length}`;
  element("sureness").textContent = sureness(frame);
  element("plan").textContent = frame.plan.text || "none";
  element("keys").textContent =
    sent.map((key) => `${key.key} after ${Math.round(1000 * (key.time - frame.time))} ms`).join(", ") || "none";
  drawReading(frame);
  drawStrip();
}

function setPlaying(isPlaying) {
  clearTimeout(timer);
  timer = null;
  if (isPlaying && index < frames.length - 1) {
    const wait = Math.min(LONGEST_PAUSE_MS, 1000 * (frames[index + 1].time - frames[index].time));
    timer = setTimeout(() => {
      show(index + 1);
      setPlaying(true);
    }, wait);
  }
  element("play").textContent = timer === null ? "Play" : "Pause";
}

function go(wanted) {
  setPlaying(false);
  show(wanted);
}

document.title = element("title").textContent = `${game}: ${name}`;
element("about").textContent = [
  `${duration.toFixed(1)} s, ${frames.length} frames, ${keys.length} keys.`,
  leftOut ? `${leftOut} more frames are left out.` : "",
  isReread ? "This recording holds no readings, so its frames were read again." : "",
].join(" ");
for (const end of ends) {
  const button = element("ends").appendChild(document.createElement("li")).appendChild(document.createElement("button"));
  button.textContent = `${end.time.toFixed(1)} s: ${end.end} with a score of ${end.score}.${end.cause ? ` Cause: ${end.cause}.` : ""}`;
  button.onclick = () => go(frames.findLastIndex((frame) => frame.time <= end.time && frame.read));
}
element("slider").max = frames.length - 1;
element("slider").oninput = (event) => go(Number(event.target.value));
element("strip").onclick = (event) => go(frameAt((event.offsetX / event.target.clientWidth) * duration));
element("back").onclick = () => go(index - 1);
element("forth").onclick = () => go(index + 1);
element("doubt").disabled = frames.every((frame) => verdict(frame) === "sure");
element("doubt").onclick = () => {
  const doubts = [...frames.keys()].filter((n) => verdict(frames[n]) !== "sure");
  go(doubts.find((n) => n > index) ?? doubts[0]);
};
element("play").onclick = () => {
  if (timer === null && index === frames.length - 1) show(0);
  setPlaying(timer === null);
};
addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && event.target !== element("slider")) go(index + step);
});
addEventListener("resize", drawStrip);
show(0);
