// Run a pyknn bundle under Pyodide: node pyodide.mjs FOLDER ARGUMENTS...
import { loadPyodide } from "pyodide";

const [folder, ...words] = process.argv.slice(2);
const python = await loadPyodide();
python.mountNodeFS("/here", folder);
python.globals.set("words", python.toPy(words));
process.exitCode = python.runPython(`
import os, sys
os.chdir("/here")
sys.path.insert(0, "pyknn.pyz")
from pyknn.cli import main
main(words)
`);
