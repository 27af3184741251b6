import json
import shutil

import pytest

from ..helpers import ROOT, run


@pytest.fixture
def run_copy(tmp_path):
    """Run code on a renamed copy of the core, in a Python that cannot import pyknn.

    The code finds its input in `given`, and leaves its output in `result`.
    """
    shutil.copytree(ROOT / "pyknn/core", tmp_path / "tiny")

    def run_code(code, given):
        lines = [
            "import json, sys",
            "sys.path.insert(0, '.')",
            "from tiny import knn, regression, scaling, validation",
            "given = json.load(sys.stdin)",
            code,
            "print(json.dumps(result))",
        ]
        done = run("-I", "-S", "-c", "\n".join(lines), cwd=tmp_path, input=json.dumps(given))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run_code
