// Python, off the page's thread: it loads Pyodide, and passes each request to host.py.

import built from "./built.js";

const FOLDER = new URL("../python/", import.meta.url).href;
const UPLOADS = "/uploads";

// Pyodide fetches its own files, so the progress is counted here.
const plainFetch = fetch;
let loaded = 0;
self.fetch = async (...request) => {
  const response = await plainFetch(...request);
  if (!response.ok) throw new Error(`${response.url} gave the error ${response.status}`);
  const transform = (chunk, out) => {
    loaded += chunk.length;
    postMessage({ progress: loaded / built.bytes });
    out.enqueue(chunk);
  };
  const type = response.url.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
  const counted = response.body.pipeThrough(new TransformStream({ transform }));
  return new Response(counted, { headers: { "Content-Type": type } });
};

async function load() {
  // Pyodide waits for ever on a file that it cannot get, so a failed download ends the wait here.
  const counting = fetch;
  const failure = new Promise((_, fail) => {
    self.fetch = (...request) =>
      counting(...request).catch((error) => new Promise(() => fail(error)));
  });
  const bytes = async (url) => (await fetch(url)).arrayBuffer();
  const archives = [bytes(FOLDER + built.numpy), bytes(new URL("course.zip", import.meta.url))];
  const { loadPyodide } = await import(`${FOLDER}pyodide.mjs`);
  const starting = loadPyodide({ indexURL: FOLDER, env: { TQDM_DISABLE: "1" } });
  const [python, ...packages] = await Promise.race([failure, Promise.all([starting, ...archives])]);
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const archive of packages) python.unpackArchive(archive, "zip", { extractDir });
  python.FS.mkdir(UPLOADS);
  const ready = "import tqdm; tqdm.tqdm.monitor_interval = 0; import host; host.Lesson().answer";
  return { python, answer: python.runPython(ready) };
}

const loading = load();
loading.catch((error) => postMessage({ failure: String(error.message ?? error) }));

self.onmessage = async ({ data: { id, method, parts } }) => {
  const { python, answer } = await loading.catch(() => new Promise(() => {}));
  // A file that the learner has picked goes into Python's own memory, and no further.
  const given = parts.map((part) => {
    if (!part?.bytes) return part;
    const path = `${UPLOADS}/${part.name.replaceAll("/", "_")}`;
    python.FS.writeFile(path, new Uint8Array(part.bytes));
    return path;
  });
  try {
    const both = answer(JSON.stringify([method, given]));
    const [reply, packets] = both.toJs();
    both.destroy();
    postMessage({ id, reply: JSON.parse(reply), packets });
  } catch (error) {
    postMessage({ failure: String(error.message) });
  }
};
