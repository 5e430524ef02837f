// Brings a page to life: first its pictures, from the scenes that it holds, and then its Python.

import { editor, exercise, problem } from "./exercises.js";
import { ownFile } from "./own_file.js";
import { Python } from "./python.js";
import { bytesOf, notice, showFigures, showPicture } from "./show.js";
import { showWork } from "./storage.js";

const MAKERS = {
  widget: (place, key, { widget }, python) => showPicture(place, widget, python.model(key)),
  figure: (place, _, { plots }) => showFigures(place, plots),
  exercise,
  problem,
  editor,
  file: ownFile,
};

notice("");
const packed = new Blob([bytesOf(document.querySelector("#lesson").textContent)]).stream();
const { cells, parts } = await new Response(
  packed.pipeThrough(new DecompressionStream("deflate")),
).json();
const python = new Python(cells);
if (document.querySelector("#work")) showWork();
for (const place of document.querySelectorAll("[data-key]")) {
  const { key } = place.dataset;
  MAKERS[parts[key].kind](place, key, parts[key], python);
}
