// Clustering a file of the learner's. It goes to the Python in this page, and nowhere else.

import { button, element, empty, showFeedback, showPicture } from "./show.js";

const MOST_BYTES = 100e6; // as in load_points, which says so in more words

export function ownFile(card, key, _, python) {
  const picker = element("input", { type: "file" });
  const [columns, sheet] = [element("input", { type: "text" }), element("input", { type: "text" })];
  const standardise = element("input", { type: "checkbox" });
  const [said, picture] = [
    element("div", { className: "feedback", role: "status" }),
    element("div"),
  ];
  const say = (message) => showFeedback(said, { heading: "", message });
  const save = button("Download the labels", () =>
    python.call("save_labels", key).catch((error) => say(error.message)),
  );
  let file;

  const clear = () => {
    empty(picture);
    save.hidden = true;
  };
  const open = async () => {
    if (!file) return;
    clear();
    if (file.size > MOST_BYTES)
      return say(`${file.name} is over the limit of 100 MB. Take a sample.`);
    say(`Reading ${file.name}…`);
    try {
      const given = { name: file.name, bytes: await file.arrayBuffer() };
      const opened = await python.call(
        "open_file",
        key,
        given,
        columns.value,
        sheet.value,
        standardise.checked,
      );
      say(opened.notes.join("\n"));
      showPicture(picture, opened.widget, python.model(key));
      save.hidden = false;
    } catch ({ message }) {
      say(
        /columns=|sheet=/.test(message)
          ? `${message}\nOn this page, type the names in the boxes above.`
          : message,
      );
    }
  };
  const take = (files) => {
    file = files[0] ?? file;
    [columns.value, sheet.value] = ["", ""];
    open();
  };
  picker.onchange = () => take(picker.files);
  card.ondragover = (event) => event.preventDefault();
  card.ondrop = (event) => {
    event.preventDefault();
    picker.files = event.dataTransfer.files;
    take(picker.files);
  };
  for (const input of [columns, sheet, standardise]) input.onchange = open;
  columns.placeholder = "such as: height, weight";
  const labelled = (text, input) => element("label", {}, element("span", {}, text), input);
  card.append(
    labelled("Choose a file, or drop it here", picker),
    labelled("Columns (optional)", columns),
    labelled("Sheet (optional)", sheet),
    element("label", { className: "inline" }, standardise, "Standardise the columns"),
    said,
    picture,
    save,
  );
  clear();
  python.onRestart.push(clear);
}
