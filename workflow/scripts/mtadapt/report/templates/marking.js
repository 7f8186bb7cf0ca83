const WORDS = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}])+|[^]/gu;
const MOST_WORDS_COMPARED = 500;

// Strings are appended as text, so nothing in a corpus can act as HTML.
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function classed(name, made) {
  made.className = name;
  return made;
}

// Without case or accents, and with one kind of apostrophe.
function folded(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase()
    .replace(/[’‘ʼ]/g, "'").replace(/œ/g, "oe").replace(/æ/g, "ae").replace(/[ßς]/g, (c) => (c === "ß" ? "ss" : "σ"));
}

// For each character, whether its word is outside the longest run that both texts share.
function differences(text, other) {
  const [ours, theirs] = [text, other].map((side) => side.match(WORDS) ?? []);
  const [a, b] = [ours, theirs].map((words) => words.filter((word) => word.trim()).slice(0, MOST_WORDS_COMPARED));
  const shared = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      shared[i][j] = a[i] === b[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  let [i, j] = [0, 0];
  return ours.flatMap((word) => {
    let differs = false;
    if (word.trim() && i < a.length) {
      while (j < b.length && a[i] !== b[j] && shared[i][j + 1] >= shared[i + 1][j]) j++;
      differs = a[i++] !== b[j];
      if (!differs) j++;
    }
    return [...word].map(() => differs);
  });
}

// For each character, whether it is part of what is searched for.
function hits(characters, wanted) {
  const parts = characters.map(folded);
  const owners = parts.flatMap((part, n) => Array(part.length).fill(n));
  const [whole, found] = [parts.join(""), characters.map(() => false)];
  for (let at = wanted ? whole.indexOf(wanted) : -1; at >= 0; at = whole.indexOf(wanted, at + 1)) {
    found.fill(true, owners[at], owners[at + wanted.length - 1] + 1);
  }
  return found;
}

function marked(text, wanted, other = text) {
  const characters = [...text];
  const [differs, isHit] = [other === text ? [] : differences(text, other), hits(characters, wanted)];
  const runs = [];
  characters.forEach((character, n) => {
    const last = runs.at(-1);
    if (last && last.differs === differs[n] && last.isHit === isHit[n]) last.text += character;
    else runs.push({ text: character, differs: differs[n], isHit: isHit[n] });
  });
  return runs.map((run) => {
    const inner = run.isHit ? classed("hit", element("span", run.text)) : run.text;
    return run.differs ? element("mark", inner) : inner;
  });
}
