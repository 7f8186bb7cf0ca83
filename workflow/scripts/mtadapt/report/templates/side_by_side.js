const sets = JSON.parse(document.getElementById("texts").textContent);
const [test, first, second, search, differing, lines, count, more] =
  ["test", "first", "second", "search", "differing", "lines", "count", "more"].map((id) => document.getElementById(id));
const PAGE = 10;
const WORDS = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}])+|[^]/gu;
let shown = PAGE;

// Strings are appended as text, so nothing in a corpus can act as HTML.
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function markedAgainst(text, other) {
  const known = new Set(other.match(WORDS));
  return (text.match(WORDS) ?? []).map((word) => (known.has(word) || !word.trim() ? word : element("mark", word)));
}

function folded(text) {
  return text.normalize("NFKC").toLowerCase();
}

function draw() {
  const { source, reference, systems } = sets[test.value];
  const [left, right] = [systems[first.value], systems[second.value]];
  const wanted = folded(search.value.trim());
  const found = [...source.keys()].filter(
    (n) =>
      (!differing.checked || left[n] !== right[n]) &&
      [source, reference, left, right].some((side) => folded(side[n]).includes(wanted)),
  );
  const titles = ["line", "source", "reference", first.value, second.value];
  lines.tHead.replaceChildren(element("tr", ...titles.map((title) => element("th", title))));
  lines.tBodies[0].replaceChildren(
    ...found.slice(0, shown).map((n) => {
      const cells = [[n + 1], [source[n]], [reference[n]], markedAgainst(left[n], right[n]), markedAgainst(right[n], left[n])];
      return element("tr", ...cells.map((cell) => element("td", ...cell)));
    }),
  );
  count.textContent = `${found.length} of ${source.length} lines match. Marked words are not in the other translation.`;
  more.hidden = found.length <= shown;
}

function offer(select, names, chosen) {
  select.replaceChildren(...names.map((name) => new Option(name, name)));
  select.value = chosen;
}

function chooseTest() {
  const names = Object.keys(sets[test.value].systems);
  offer(first, names, names[0]);
  offer(second, names, names.slice(1).find((name) => !name.includes(".")) ?? names.at(-1));
}

offer(test, Object.keys(sets), Object.keys(sets)[0]);
test.addEventListener("change", chooseTest);
for (const control of [test, first, second, search, differing]) {
  control.addEventListener(control === search ? "input" : "change", () => {
    shown = PAGE;
    draw();
  });
}
more.addEventListener("click", () => {
  shown *= 4;
  draw();
});
chooseTest();
draw();
