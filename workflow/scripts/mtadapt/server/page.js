"use strict";

const SEGMENTS_AT_ONCE = 100;
// At first, so that several files do not push each other off the screen.
const SEGMENTS_OF_A_FILE = 5;
const LEAST_PERCENT_SHOWN = 70;
const MILLISECONDS_TO_WAIT = 60_000;
const MILLISECONDS_BETWEEN_LOOKS = 3000;
const ORIGINS = {
  memory: "From a memory or a correction",
  model: "Machine translation",
  "primed model": "Machine translation, guided by a near match",
  mixed: "Partly from the memory",
  untranslated: "Not translated",
};

const byId = (id) => document.getElementById(id);
const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const isCtrlEnter = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey);

const results = new Set();
let settings, textResult, nextLook, lastTerm;
// One file is sent at a time, which leaves the browser connections for texts and corrections.
let filesSent = Promise.resolve();

function say(element, message, failed = false) {
  element.textContent = message;
  element.classList.toggle("failed", failed);
}

// Returns the server's answer, or throws an error whose message is for the user.
async function fetched(route, options = {}) {
  const signal = options.signal ?? AbortSignal.timeout(MILLISECONDS_TO_WAIT);
  let response, answer;
  try {
    response = await fetch(`page/${route}`, { ...options, signal });
    answer = await response.json();
  } catch {
    if (options.signal?.aborted) throw new Error("Cancelled.");
    throw new Error("The server did not answer. Check that it is running, and try again.");
  }
  if (response.status === 403 && settings?.needsKey) {
    throw new Error("The API key is missing or wrong. Enter it at the top of the page.");
  }
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function ask(route, [source, target], content, signal) {
  const languages = new URLSearchParams({ source: source.code, target: target.code });
  const headers = { "X-API-Key": encodeURIComponent(byId("key").value) };
  const isForm = content instanceof FormData;
  if (!isForm) headers["Content-Type"] = "application/json";
  const body = isForm ? content : JSON.stringify(content);
  return fetched(`${route}?${languages}`, { method: "POST", headers, body, signal });
}

async function copy(text, button) {
  // The newer way needs HTTPS, which a server on a local network may lack.
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
  } else {
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill, { once: true });
    document.execCommand("copy");
  }
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

// One source with its translation, which the user can correct and teach.
class Segment {
  constructor(result, described) {
    Object.assign(this, described, { result, text: described.pair.target });
    this.taught = null;
  }

  get isTaught() {
    return this.text === this.taught?.text;
  }

  get isEdited() {
    return !this.isTaught && this.text !== this.pair.target;
  }

  find(name) {
    return this.element.querySelector(`.${name}`);
  }

  draw() {
    const [source, target] = this.result.direction;
    this.element = fromTemplate("segment");
    Object.assign(this.find("source"), { textContent: this.pair.source, lang: source.code, dir: source.dir });
    if (this.result.file) this.find("place").textContent = this.whereabouts();
    for (const reason of this.reasons) {
      this.find("reasons").appendChild(document.createElement("li")).textContent = `Check: ${reason}`;
    }
    if (this.origin !== "memory" && this.match?.percent >= LEAST_PERCENT_SHOWN) {
      const [percent, ...sides] = this.find("match").children;
      percent.textContent = `${this.match.percent}% match:`;
      [sides[0].textContent, sides[1].textContent] = [this.match.source, this.match.translation];
      this.find("match").hidden = false;
    }
    this.find("grows").dir = target.dir;
    const box = Object.assign(this.find("target"), { value: this.text, lang: target.code });
    box.ariaLabel = `Translation of: ${this.pair.source}`;
    box.addEventListener("input", () => {
      this.text = box.value;
      this.refresh();
      this.result.noteCorrection();
    });
    box.addEventListener("keydown", async (event) => {
      if (!isCtrlEnter(event)) return;
      event.preventDefault();
      await this.teach();
      const goesOn = this.isTaught && document.activeElement === box;
      if (goesOn) this.element.nextElementSibling?.querySelector(".target").focus();
    });
    this.find("teach").addEventListener("click", () => this.teach());
    this.find("undo").addEventListener("click", () => this.undo());
    this.find("copy").addEventListener("click", () => copy(this.text, this.find("copy")));
    this.refresh();
    return this.element;
  }

  whereabouts() {
    const { context, plural } = this.pair;
    const form = plural && `the form for ${plural[2]}`;
    return [`${this.place} of the original`, context, form].filter(Boolean).join(" · ");
  }

  refresh() {
    const { isTaught, isEdited } = this;
    const isAsDelivered = !isTaught && !isEdited;
    const hadFocus = document.activeElement.matches(".teach, .undo") && this.element.matches(":focus-within");
    this.element.classList.toggle("taught", isTaught);
    this.element.classList.toggle("edited", isEdited);
    this.element.classList.toggle("flagged", this.reasons.length > 0 && !isTaught);
    this.find("grows").dataset.text = this.text;
    this.find("reasons").hidden = isTaught;
    this.find("teach").hidden = isTaught;
    this.find("undo").hidden = !(isTaught && this.taught.ids.length);
    const state = isTaught ? "Taught" : "Edited, and not taught yet";
    say(this.find("state"), isAsDelivered ? ORIGINS[this.origin] : state);
    if (hadFocus) this.element.querySelector("button:not([hidden])").focus();
  }

  teach() {
    const text = this.text;
    return this.change("Teaching…", async () => {
      if (this.isTaught) return;
      const { ids } = await ask("correction", this.result.direction, { pair: { ...this.pair, target: text } });
      this.taught = { text, ids: [...(this.taught?.ids ?? []), ...ids] };
    });
  }

  undo() {
    return this.change("Taking it back…", async () => {
      await ask("undo", this.result.direction, { ids: this.taught.ids });
      this.taught = null;
    });
  }

  async change(doing, request) {
    if (this.isBusy) return;
    this.isBusy = true;
    say(this.find("state"), doing);
    try {
      await request();
      this.refresh();
      this.result.noteCorrection();
      showProgress();
    } catch (error) {
      say(this.find("state"), error.message, true);
    }
    this.isBusy = false;
  }
}

// The translation of the text, or of one file.
class Result {
  constructor(file) {
    Object.assign(this, { file, parts: [], history: new Map(), element: fromTemplate("result") });
    this.find("cancel").addEventListener("click", () => this.request.abort());
    this.find("again").addEventListener("click", () => this.translate(this.direction, this.text));
    this.find("close").addEventListener("click", () => this.close());
    this.find("more").addEventListener("click", () => this.drawMore().querySelector(".target").focus());
    this.find("filter").addEventListener("change", () => this.draw());
    this.find("copy-all").addEventListener("click", () => {
      copy(this.parts.map((part) => part.text ?? part).join(""), this.find("copy-all"));
    });
    results.add(this);
  }

  get segments() {
    return this.parts.filter((part) => part instanceof Segment);
  }

  find(name) {
    return this.element.querySelector(`.${name}`);
  }

  async translate(direction, text) {
    this.request?.abort();
    const request = (this.request = new AbortController());
    this.text = text;
    this.direction ??= direction;
    this.element.querySelector("h2").textContent = this.file?.name ?? "Your text";
    this.setBusy(true);
    say(this.find("summary"), "Translating…");
    try {
      const answer = await (this.file ? this.sendFile(request.signal) : ask("text", direction, { text }, request.signal));
      this.show(answer);
    } catch (error) {
      if (request !== this.request) return;
      say(this.find("summary"), error.message, true);
    }
    this.setBusy(false);
  }

  sendFile(signal) {
    if (this.file.size > settings.mostBytes) {
      throw new Error(`The file is over ${settings.mostBytes / 1e6} MB. Split it, or use mtadapt translate.`);
    }
    const form = new FormData();
    form.set("file", this.file);
    const sent = filesSent.then(() => ask("file", this.direction, form, signal));
    filesSent = sent.catch(() => {});
    const cancelled = new Promise((_, reject) => (signal.onabort = () => reject(new Error("Cancelled."))));
    return Promise.race([sent, cancelled]);
  }

  setBusy(isBusy) {
    const hadFocus = this.find("heading").matches(":focus-within");
    this.find("cancel").hidden = !isBusy;
    this.find("again").hidden = this.find("close").hidden = isBusy;
    if (hadFocus) this.find(isBusy ? "cancel" : "again").focus();
  }

  show({ parts, summary, name, content }) {
    const isFirst = !this.parts.length;
    this.parts = parts.map((part) => (typeof part === "string" ? part : new Segment(this, part)));
    this.takeUpEdits();
    const flagged = this.segments.filter(({ reasons }) => reasons.length).length;
    const languages = this.direction.map((language) => language.name);
    const counts = this.file ? summary : `${counted(this.segments.length, "segment")}.`;
    const toCheck = flagged ? ` ${flagged.toLocaleString("en")} to check.` : "";
    say(this.find("summary"), `${languages.join(" to ")}. ${counts}${toCheck}`);
    languages.forEach((language, side) => (this.find("languages").children[side].textContent = language));
    const filter = this.find("filter");
    filter.hidden = !flagged;
    filter.control.checked = flagged > 0 && (isFirst ? Boolean(this.file) : filter.control.checked);
    this.find("copy-all").hidden = Boolean(this.file);
    if (this.file) this.offer(name, content);
    this.find("stale").hidden = !this.file || !this.segments.some(({ isEdited }) => isEdited);
    this.draw();
  }

  // An edit comes back whenever its source does, even after other texts.
  takeUpEdits() {
    const times = new Map();
    for (const segment of this.segments) {
      const { source, context, plural } = segment.pair;
      const subject = JSON.stringify([source, context, plural]);
      times.set(subject, (times.get(subject) ?? 0) + 1);
      const key = subject + times.get(subject);
      const earlier = this.history.get(key);
      if (earlier?.isEdited) segment.text = earlier.text;
      segment.taught = earlier?.taught ?? null;
      this.history.set(key, segment);
    }
  }

  offer(name, content) {
    const link = this.find("download");
    URL.revokeObjectURL(link.href);
    const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(link, { href, download: name, title: name, textContent: "Download", hidden: false });
  }

  draw() {
    const showsAll = !this.find("filter").control.checked;
    this.undrawn = this.segments.filter(({ reasons }) => showsAll || reasons.length);
    this.find("languages").hidden = !this.undrawn.length;
    this.find("segments").replaceChildren();
    this.drawMore(this.file ? SEGMENTS_OF_A_FILE : SEGMENTS_AT_ONCE);
  }

  drawMore(count = SEGMENTS_AT_ONCE) {
    const rows = this.undrawn.splice(0, count).map((segment) => segment.draw());
    this.find("segments").append(...rows);
    this.find("more").hidden = !this.undrawn.length;
    this.find("more").textContent = `Show more (${this.undrawn.length.toLocaleString("en")} left)`;
    return rows[0];
  }

  noteCorrection() {
    this.find("stale").hidden = !this.file;
  }

  close() {
    const edits = this.segments.filter(({ isEdited }) => isEdited).length;
    if (edits && !confirm(`Discard ${counted(edits, "edit")} that you have not taught?`)) return false;
    this.request.abort();
    URL.revokeObjectURL(this.find("download").href);
    this.element.remove();
    results.delete(this);
    byId("text").focus();
    return true;
  }
}

const chosenDirection = () => settings.directions[byId("direction").selectedIndex];

// Returns whether the settings are known. Each action tries again if they are not.
async function isReady() {
  say(byId("status"), "");
  if (settings) return true;
  try {
    settings = await fetched("settings");
  } catch (error) {
    say(byId("status"), error.message, true);
    return false;
  }
  const names = settings.directions.map(([source, target]) => `${source.name} to ${target.name}`);
  byId("direction").replaceChildren(...names.map((name) => new Option(name)));
  byId("key-label").hidden = !settings.needsKey;
  byId("files").accept = settings.suffixes.join(",");
  showDirection();
  showCount();
  return true;
}

function showDirection() {
  document.title = `${byId("direction").value} · mtadapt`;
  const [source, target] = chosenDirection();
  byId("text").lang = byId("term").lang = source.code;
  byId("term-translation").lang = target.code;
  showProgress();
}

function describeProgress({ corrections, terms, pending, obstacle }) {
  const taught = [corrections && counted(corrections, "correction"), terms && counted(terms, "term")];
  if (!taught.some(Boolean)) return "";
  const inUse = `${taught.filter(Boolean).join(" and ")} in use.`;
  if (corrections && obstacle) return `${inUse} The model cannot learn, as ${obstacle}.`;
  return pending ? `${inUse} The model is learning…` : inUse;
}

async function showProgress() {
  const direction = chosenDirection();
  if (settings.needsKey && !byId("key").value) return;
  const progress = await ask("progress", direction, {}).catch(() => ({}));
  if (direction !== chosenDirection()) return;
  Object.assign(byId("progress"), { textContent: describeProgress(progress), title: progress.summary ?? "" });
  clearTimeout(nextLook);
  if (progress.pending && !progress.obstacle) nextLook = setTimeout(showProgress, MILLISECONDS_BETWEEN_LOOKS);
}

// Returns whether the text is within the limit.
function showCount() {
  const count = [...byId("text").value].length;
  const fits = count <= settings.mostCharacters;
  const limits = `${counted(settings.mostCharacters, "character")}, or ${settings.mostBytes / 1e6} MB a file`;
  say(byId("count"), `${count.toLocaleString("en")} of ${limits}`, !fits);
  return fits;
}

async function translateText() {
  if (!(await isReady())) return;
  const text = byId("text").value;
  if (!text.trim()) {
    return say(byId("status"), "Type or paste a text first. Files are translated as soon as you choose them.");
  }
  if (!showCount()) {
    const limit = counted(settings.mostCharacters, "character");
    return say(byId("status"), `The text has over ${limit}. Save it as a file, and drop that here.`, true);
  }
  if (results.has(textResult) && textResult.direction !== chosenDirection() && !textResult.close()) return;
  if (!results.has(textResult)) textResult = new Result();
  byId("results").prepend(textResult.element);
  textResult.translate(chosenDirection(), text);
}

async function translateFiles(files) {
  if (!(await isReady())) return;
  const added = files.map((file) => new Result(file));
  byId("results").prepend(...added.map((result) => result.element));
  for (const result of added) result.translate(chosenDirection());
}

async function changeTerms(request) {
  if (!(await isReady())) return;
  try {
    say(byId("term-status"), await request());
    showProgress();
  } catch (error) {
    say(byId("term-status"), error.message, true);
  }
  byId("term-undo").hidden = !lastTerm?.ids.length;
}

byId("term-form").addEventListener("submit", (event) => {
  event.preventDefault();
  lastTerm = null;
  changeTerms(async () => {
    const [term, translation, direction] = [byId("term").value, byId("term-translation").value, chosenDirection()];
    lastTerm = { direction, ...(await ask("term", direction, { term, translation })) };
    byId("term-form").reset();
    byId("term").focus();
    return `From now on, “${term}” is “${translation}”.`;
  });
});
byId("term-undo").addEventListener("click", () => {
  changeTerms(async () => {
    await ask("undo", lastTerm.direction, { ids: lastTerm.ids });
    lastTerm = null;
    byId("term").focus();
    return "The term is taken back.";
  });
});
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  translateText();
});
byId("text").addEventListener("keydown", (event) => isCtrlEnter(event) && translateText());
byId("text").addEventListener("input", () => settings && showCount());
byId("direction").addEventListener("change", showDirection);
byId("key").addEventListener("change", showProgress);
byId("choose").addEventListener("click", () => byId("files").click());
byId("files").addEventListener("change", ({ target }) => {
  translateFiles([...target.files]);
  target.value = "";
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") translateFiles([...event.dataTransfer.files]);
  });
}
window.addEventListener("beforeunload", (event) => {
  const segments = [...results].flatMap((result) => result.segments);
  if (segments.some(({ isEdited }) => isEdited)) event.preventDefault();
});
isReady();
