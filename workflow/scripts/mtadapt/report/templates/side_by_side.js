const byId = (id) => document.getElementById(id);
const sets = new Map(JSON.parse(byId("texts").textContent).map(([title, set]) => [title, { ...set, systems: new Map(set.systems) }]));
const PAGE = 10;
const foldedLines = new WeakMap();
// The one truth. The controls only show it, and the browser's history keeps it.
const state = { test: [...sets.keys()][0], first: "", second: "", view: "all", search: "", differing: false, word: null, shown: PAGE };
let isTyping = false;

// A page that was written again may lack the test set of an earlier visit.
function restore() {
  if (sets.has(history.state?.test)) Object.assign(state, history.state);
  isTyping = false;
  history.replaceState(state, "");
  draw();
}

function searchable(lines) {
  if (!foldedLines.has(lines)) foldedLines.set(lines, lines.map(folded));
  return foldedLines.get(lines);
}

// A choice that this test set lacks is kept for the sets that have it.
function chosenNames(set) {
  const names = [...set.systems.keys()];
  const first = names.includes(state.first) ? state.first : names[0];
  const usual = names.find((name) => name !== first && !name.includes(".")) ?? names.at(-1);
  return [first, names.includes(state.second) ? state.second : usual];
}

function offer(id, names, chosen) {
  const select = byId(id);
  if ([...select.options].map((option) => option.value).join("\n") !== names.join("\n")) {
    select.replaceChildren(...names.map((name) => new Option(name, name)));
  }
  select.value = chosen;
}

function signed(value, digits) {
  return `${value > 0 ? "+" : ""}${value.toFixed(digits)}`;
}

function drawGroups(set, kind, names, [left, right]) {
  const row = (tag, first, ...cells) => element("tr", element(tag, first), ...cells.map((cell) => classed("number", element(tag, cell))));
  const table = byId(`by-${kind}`);
  table.parentElement.hidden = set.groups[kind].length < 2;
  table.replaceChildren(
    row("th", kind, "lines", ...names, "gain"),
    ...set.groups[kind].map(([name, lines], n) => {
      const [before, after] = [left.groups[kind][n], right.groups[kind][n]];
      return row("td", name, lines, before.toFixed(2), after.toFixed(2), signed(after - before, 2));
    }),
  );
}

function drawMissed(set, names, systems) {
  const choice = (system, [text, missed, all]) => {
    const button = element("button", text, " ", element("small", `${missed}/${all}`));
    button.addEventListener("click", () => {
      change({ word: { system, text }, view: "all", search: "", differing: false });
      byId("line-by-line").scrollIntoView();
    });
    return button;
  };
  byId("missed-title").textContent = `The ${set.has_general_text ? "domain's" : "content"} words that are missed most`;
  byId("missed-words").replaceChildren(
    ...systems.map(({ missed }, n) => element("p", element("b", names[n]), " ", ...(missed.length ? missed.map((word) => choice(names[n], word)) : ["misses none."]))),
  );
}

// The lines where a system missed the chosen word, or null if no word is chosen.
function linesOfWord(set) {
  const found = set.systems.get(state.word?.system)?.missed.find(([text]) => text === state.word.text);
  return found ? new Set(found[3]) : null;
}

function drawLines(set, names, [left, right]) {
  const wanted = folded(state.search.trim());
  const missedIn = linesOfWord(set);
  const gain = (n) => right.chrf[n] - left.chrf[n];
  const isInView = { all: () => true, gained: (n) => gain(n) > 0, lost: (n) => gain(n) < 0, numbers: (n) => n in left.numbers || n in right.numbers }[state.view];
  const sides = wanted ? [set.source, set.reference, left.lines, right.lines].map(searchable) : [];
  const found = [...set.source.keys()].filter(
    (n) => isInView(n) && (!missedIn || missedIn.has(n)) && (!state.differing || left.lines[n] !== right.lines[n]) && (!wanted || sides.some((side) => side[n].includes(wanted))),
  );
  if (["gained", "lost"].includes(state.view)) found.sort((a, b) => Math.abs(gain(b)) - Math.abs(gain(a)));
  const titles = ["line", "source", "reference", ...names, "gain"];
  const output = (system, other, n) => [...marked(system.lines[n], wanted, other.lines[n]), ...(n in system.numbers ? [classed("loss", element("small", system.numbers[n]))] : [])];
  byId("lines").tHead.replaceChildren(element("tr", ...titles.map((title) => element("th", title))));
  byId("lines").tBodies[0].replaceChildren(
    ...found.slice(0, state.shown).map((n) => {
      const cells = [[n + 1], marked(set.source[n], wanted), marked(set.reference[n], wanted || (missedIn ? folded(state.word.text) : "")), output(left, right, n), output(right, left, n), [signed(gain(n), 1)]];
      return element("tr", ...cells.map((content, column) => {
        const cell = element("td", ...content);
        cell.dataset.title = titles[column];
        cell.dir = "auto";
        return cell;
      }));
    }),
  );
  byId("count").textContent = `Showing ${Math.min(state.shown, found.length)} of the ${found.length} lines that match, of ${set.source.length}.`;
  byId("word").hidden = !missedIn;
  byId("word").textContent = missedIn ? `only where ${state.word.system} missed “${state.word.text}” ✕` : "";
  byId("more").hidden = found.length <= state.shown;
  byId("fewer").hidden = state.shown === PAGE;
}

function draw() {
  const set = sets.get(state.test);
  const names = chosenNames(set);
  const systems = names.map((name) => set.systems.get(name));
  offer("test", [...sets.keys()], state.test);
  ["first", "second"].forEach((id, n) => offer(id, [...set.systems.keys()], names[n]));
  for (const id of ["view", "search"]) if (byId(id).value !== state[id]) byId(id).value = state[id];
  byId("differing").checked = state.differing;
  for (const kind of ["length", "section"]) drawGroups(set, kind, names, systems);
  drawMissed(set, names, systems);
  drawLines(set, names, systems);
}

// Back undoes a choice, or a whole search. Unfolding lines is no step of its own.
function change(changes) {
  const isSearch = Object.keys(changes).join() === "search";
  const isNewStep = !("shown" in changes) && !(isSearch && isTyping);
  isTyping = isSearch;
  Object.assign(state, { shown: PAGE }, changes);
  draw();
  history[isNewStep ? "pushState" : "replaceState"](state, "");
}

for (const id of ["test", "first", "second"]) byId(id).addEventListener("change", () => change({ [id]: byId(id).value, word: null }));
byId("view").addEventListener("change", () => change({ view: byId("view").value }));
for (const kind of ["input", "change"]) byId("search").addEventListener(kind, () => byId("search").value !== state.search && change({ search: byId("search").value }));
byId("differing").addEventListener("change", () => change({ differing: byId("differing").checked }));
byId("word").addEventListener("click", () => change({ word: null }));
byId("more").addEventListener("click", () => change({ shown: state.shown + Math.min(3 * state.shown, 200) }));
byId("fewer").addEventListener("click", () => {
  change({ shown: PAGE });
  byId("line-by-line").scrollIntoView();
});
for (const form of document.forms) form.addEventListener("submit", (event) => event.preventDefault());
for (const kind of ["popstate", "pageshow"]) addEventListener(kind, restore);
restore();
