"use strict";

const element = (id) => document.getElementById(id);
const settings = fetch("frontend/settings").then((response) => response.json());
let latest = 0;

settings.then(({ language, keyRequired, supportedFilesFormat }) => {
  document.title = element("direction").textContent = `${language.source.name} to ${language.target.name}`;
  element("source").lang = language.source.code;
  element("target").lang = language.target.code;
  element("key-row").hidden = !keyRequired;
  element("file").accept = supportedFilesFormat.join(",");
});

function say(message, failed = false) {
  element("status").textContent = message;
  element("status").className = failed ? "failed" : "";
}

function withText(tag, text, lang = "en") {
  return Object.assign(document.createElement(tag), { textContent: text, lang, dir: "auto" });
}

function showFlags(flags = []) {
  element("check").hidden = !flags.length;
  element("flags").replaceChildren(...flags.map(({ place, reason, source, translation }) => {
    const item = document.createElement("li");
    item.append(
      withText("strong", `${place}: ${reason}`),
      withText("p", source, element("source").lang),
      withText("p", translation, element("target").lang),
    );
    return item;
  }));
}

async function ask(route, field, value, show) {
  const request = ++latest;
  const { language } = await settings;
  const body = new FormData();
  body.set(field, value);
  body.set("source", language.source.code);
  body.set("target", language.target.code);
  body.set("api_key", element("key").value);
  element("download").hidden = true;
  element("target").value = "";
  showFlags();
  say("Translating…");
  try {
    const answer = await (await fetch(route, { method: "POST", body })).json();
    if (request !== latest) return;
    say(answer.error ?? answer.summary ?? "Done.", Boolean(answer.error));
    if (!answer.error) {
      show(answer);
      showFlags(answer.flags);
    }
  } catch {
    if (request === latest) say("The server did not answer. Is it running, and is the file under 10 MB?", true);
  }
}

function translateFile(file) {
  if (!file) return;
  ask("translate_file", "file", file, ({ translatedFileUrl }) => {
    const link = element("download");
    // Behind a proxy, the server may not know its own address.
    link.href = translatedFileUrl.slice(translatedFileUrl.indexOf("download_file/"));
    link.textContent = `Download ${decodeURIComponent(translatedFileUrl.split("/").pop())}`;
    link.hidden = false;
  });
}

element("form").addEventListener("submit", (event) => {
  event.preventDefault();
  ask("translate", "q", element("source").value, ({ translatedText }) => {
    element("target").value = translatedText;
  });
});
element("source").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element("form").requestSubmit();
});
element("file").addEventListener("change", ({ target }) => {
  translateFile(target.files[0]);
  target.value = "";
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") translateFile(event.dataTransfer.files[0]);
  });
}
