/** libsvm-js behind the same messages as the site's Python worker. */
importScripts("libsvm.js");

const TYPES = { SVC: "C_SVC", SVR: "EPSILON_SVR", NuSVC: "NU_SVC" };
const KERNELS = { rbf: "RBF", poly: "POLYNOMIAL", linear: "LINEAR", sigmoid: "SIGMOID" };

let SVM;
let held;

function rowsOf(flat, count) {
  const width = flat.length / count;
  return Array.from({ length: count }, (_, row) => flat.slice(row * width, (row + 1) * width));
}

function modelOf(estimator, { kernel = "rbf", C, ...sameNames }) {
  const kind = { type: SVM.SVM_TYPES[TYPES[estimator]], kernel: SVM.KERNEL_TYPES[KERNELS[kernel]] };
  return new SVM({ ...kind, ...sameNames, cost: C, cacheSize: 200, tolerance: 1e-3, quiet: true });
}

function accuracy(params, fold) {
  const model = modelOf("SVC", params);
  model.train(rowsOf(fold.X_train, fold.y_train.length), fold.y_train);
  const predicted = model.predict(rowsOf(fold.X_test, fold.y_test.length));
  model.free();
  return predicted.filter((label, row) => label === fold.y_test[row]).length / predicted.length;
}

const calls = {
  load({ X, y, estimator, params }) {
    held = { X: rowsOf(X, y.length), y, model: modelOf(estimator, params) };
  },
  fit() {
    held.model.train(held.X, held.y);
  },
  drag({ row, to, axis }) {
    held.X[row] = to;
    calls.fit();
    const field = new Float32Array(axis.length ** 2);
    return field.map((_, at) =>
      held.model.predictOne([axis[at % axis.length], axis[Math.floor(at / axis.length)]]),
    );
  },
  answer() {
    const lines = held.model.serializeModel().split("\nSV\n")[1].trim().split("\n");
    return { support: held.model.getSVIndices(), coefficients: lines.map(Number.parseFloat) };
  },
  join({ candidates, folds }) {
    held = { candidates, folds };
  },
  end() {},
  run_piece({ candidates }, report) {
    for (const candidate of candidates) {
      const scores = held.folds.map((fold) => accuracy(held.candidates[candidate], fold));
      report({ candidate, score: scores.reduce((a, b) => a + b) / scores.length });
    }
  },
};

self.onmessage = ({ data: { id, name, args } }) => {
  const report = (value) => postMessage({ id, type: "progress", value });
  postMessage({ id, type: "result", value: calls[name.split(".")[1]](args, report) });
};

self.libsvm.then((loaded) => {
  SVM = loaded;
  postMessage({ type: "ready" });
});
