/** Added to a page before its own scripts. It times either side's workers in the same way. */
const bench = { address: "libsvm-worker.js", options: {}, boot: undefined };
window.bench = bench;

/** Give the site's workers one more Python module, and learn how the site starts them. */
bench.joinSite = (python) => {
  const install = `import sys, types
module = sys.modules["pysvm.app.bench"] = types.ModuleType("bench")
exec(${JSON.stringify(python)}, vars(module))`;
  const load = `async (options) => {
    const pyodide = await loadPyodide(options);
    pyodide.runPython(${JSON.stringify(install)});
    return pyodide;
  }`;
  const edit = (part) =>
    part.replace?.("launch({ loadPyodide,", `launch({ loadPyodide: ${load},`) ?? part;
  window.Blob = new Proxy(Blob, {
    construct: (Plain, [parts, options]) => new Plain(parts?.map(edit), options),
  });
  window.Worker = class extends Worker {
    constructor(address, options) {
      super(address, options);
      Object.assign(bench, { address, options });
    }
    postMessage(message) {
      if (message.type === "boot") bench.boot = message;
      super.postMessage(message);
    }
  };
};

/** Starts a worker and resolves to a function that calls into it. */
async function startWorker() {
  const worker = new Worker(bench.address, bench.options);
  if (bench.boot) worker.postMessage(bench.boot);
  const until = (last, onProgress) =>
    new Promise((resolve, reject) => {
      worker.onerror = (event) => reject(new Error(event.message));
      worker.onmessage = ({ data }) => {
        if (data.type === last) resolve(data.value);
        if (data.type === "progress") onProgress?.(data.value);
        if (data.type === "failure") reject(new Error(data.traceback ?? data.message));
        if (data.type === "died") reject(new Error(data.reason));
      };
    });
  await until("ready");
  return (name, args = {}, onProgress = undefined) => {
    worker.postMessage({ type: "call", id: 1, name, args, background: false });
    return until("result", onProgress);
  };
}

/** Arrays come from Python as { float64: base64 }, which is far quicker than a list. */
function unpacked(value) {
  if (value?.float64 !== undefined) {
    return new Float64Array(Uint8Array.from(atob(value.float64), (c) => c.charCodeAt(0)).buffer);
  }
  if (Array.isArray(value)) return value.map(unpacked);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unpacked(item)]));
}

async function secondsOf(action) {
  const began = performance.now();
  await action();
  return (performance.now() - began) / 1000;
}

let call;
const jobs = {
  async fit({ problem, repeatSeconds }) {
    await call("bench.load", problem);
    const times = [];
    do times.push(await secondsOf(() => call("bench.fit")));
    while (times.reduce((a, b) => a + b) < repeatSeconds);
    return { seconds: Math.min(...times), ...(await call("bench.answer")) };
  },

  async drag({ problem, row, path, axis }) {
    await call("bench.load", problem);
    await call("bench.fit");
    const times = [];
    for (const to of path) times.push(await secondsOf(() => call("bench.drag", { row, to, axis })));
    times.sort((a, b) => a - b);
    return { seconds: times[times.length >> 1], ...(await call("bench.answer")) };
  },

  /** As the page's pool does: the extra workers have started, but have run no search yet. */
  async search({ shared, pieces, workers }) {
    const scores = [];
    const extras = await Promise.all(Array.from({ length: workers - 1 }, startWorker));
    await Promise.all(extras.map((extra) => extra("workbench_search.end")));
    const seconds = await secondsOf(
      () =>
        new Promise((resolve, reject) => {
          let left = shared.candidates.length;
          const note = ({ candidate, score }) => {
            scores[candidate] = score;
            if (--left === 0) resolve();
          };
          const drain = async (worker) => {
            await worker("workbench_search.join", shared);
            for (let candidates = pieces.shift(); candidates; candidates = pieces.shift()) {
              await worker("workbench_search.run_piece", { candidates }, note);
            }
          };
          for (const worker of [call, ...extras]) drain(worker).catch(reject);
        }),
    );
    return { seconds, scores };
  },
};

/** Resolves to the job's result, or to null once it has taken `cap` seconds. */
bench.run = async ({ job, args, cap }) => {
  call ??= await startWorker();
  const given = unpacked(args);
  const capped = new Promise((resolve) => setTimeout(resolve, 1000 * cap, null));
  return Promise.race([jobs[job](given), capped]);
};
