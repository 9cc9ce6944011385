/** Python's library folder for the page: the standard library and the wheels, pruned and compiled. */
import fs from "node:fs";
import { unzipSync } from "fflate";
import { loadPyodide, version } from "pyodide";
import { cached, digest } from "../lib/cache.mjs";
import { inRoot } from "../lib/paths.mjs";
import { filterTree, moveTree, readTree, zipTree } from "./trees.mjs";
import { sitePackages, WHEELS_KEY } from "./wheels.mjs";

export const PYODIDE = inRoot("node_modules/pyodide");

/** Tools, network clients and test kits, which a page that computes has no use for. */
const UNUSED_STANDARD = `
  _pydatetime _pyio _pyrepl antigravity argparse asyncio bdb cmd concurrent configparser cProfile
  dbm difflib doctest email ftplib html http imaplib ipaddress mailbox modulefinder
  multiprocessing optparse pdb pickletools plistlib poplib profile pstats pyclbr pydoc shelve
  smtplib socketserver sqlite3 ssl tabnanny tarfile this tomllib trace unittest webbrowser wsgiref
  xml xmlrpc zipapp
`.match(/\w+/g);
const UNUSED_NUMPY = "f2py fft polynomial random testing".split(" ");
const UNUSED_IN_WHEELS = [
  new RegExp(`^numpy/(${UNUSED_NUMPY.join("|")})/`),
  /\.dist-info\/|\/(tests|_examples|include|_pyinstaller)\//,
  /\.(pyi|pxd|pyx|a|pc|md|rst|txt|yaml|typed)$|_tests\.cpython|\/(LICENSE|conftest\.py)$/,
];

/** Each replaces work that Python or Pyodide would do at start-up, to no use. */
const STAND_INS = readTree(inRoot("scripts/site/stand-ins"));

// A .pyc beside no source is loaded as it is. Its header is the magic number and three unused words.
const COMPILE = `
import marshal
from importlib.util import MAGIC_NUMBER
from pyodide.ffi import to_js

def compile_module(name, source):
    code = compile(source.to_bytes(), name, "exec", dont_inherit=True, optimize=2)
    return to_js(MAGIC_NUMBER + bytes(12) + marshal.dumps(code))

compile_module`;

export const LIBRARY_KEY = digest(
  version,
  WHEELS_KEY,
  zipTree(STAND_INS),
  fs.readFileSync(new URL(import.meta.url)),
);

/** Replace each .py by its bytecode, which only Pyodide's own version of Python can write. */
export function compileTree(pyodide, tree) {
  const compile = pyodide.runPython(COMPILE);
  return Object.fromEntries(
    Object.entries(tree).map(([name, bytes]) =>
      name.endsWith(".py") ? [`${name}c`, compile(name, new Uint8Array(bytes))] : [name, bytes],
    ),
  );
}

/** The first module that a Python source uses and the page's library leaves out, if any. */
export function prunedImport(source) {
  const imports = /^\s*(?:import|from) (\w+)(?!.*# native only$)/gm;
  const imported = [...source.matchAll(imports)].map((match) => match[1]);
  const ofNumpy = [...source.matchAll(/\b(?:np|numpy)\.(\w+)/g)].map((match) => match[1]);
  return (
    imported.find((name) => UNUSED_STANDARD.includes(name)) ??
    ofNumpy.find((name) => UNUSED_NUMPY.includes(name))
  );
}

export async function library() {
  const zip = await cached(`library-${LIBRARY_KEY}`, async () => {
    const standard = filterTree(
      unzipSync(fs.readFileSync(`${PYODIDE}/python_stdlib.zip`)),
      (name) => name.endsWith(".py") && !UNUSED_STANDARD.includes(name.split(/[/.]/)[0]),
    );
    const installed = filterTree(
      await sitePackages(),
      (name) => !UNUSED_IN_WHEELS.some((pattern) => pattern.test(name)),
    );
    console.log("Compiling Python's libraries (once)…");
    const sources = { ...standard, ...STAND_INS, ...moveTree(installed, "site-packages/") };
    return zipTree(compileTree(await loadPyodide(), sources));
  });
  return unzipSync(zip);
}
