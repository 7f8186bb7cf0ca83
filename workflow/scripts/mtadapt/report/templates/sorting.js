// Sorts a table of the audit by the column whose heading is pressed. Numbers start from the largest.
for (const heading of document.querySelectorAll("table.sortable th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("click", () => sortBy(heading));
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const cell = (row) => row.cells[heading.cellIndex];
  const rows = [...body.rows];
  const isNumeric = rows.some((row) => cell(row).classList.contains("number"));
  const earlier = heading.getAttribute("aria-sort");
  const descends = earlier ? earlier === "ascending" : isNumeric;
  const number = (row) => Number(cell(row).textContent.replaceAll(",", ""));
  const compare = isNumeric
    ? (a, b) => number(a) - number(b)
    : (a, b) => cell(a).textContent.localeCompare(cell(b).textContent);
  body.append(...rows.sort((a, b) => (descends ? compare(b, a) : compare(a, b))));
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
}
