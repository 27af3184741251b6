from ..helpers import ROOT, run
from ..test_docs import blocks, pages_with


@pages_with("python")
def test_scripts_run(page, tmp_path):
    for block in blocks(page, "python"):
        (tmp_path / "example.py").write_text(block)
        done = run(tmp_path / "example.py", env={"PYTHONPATH": str(ROOT)})
        assert done.returncode == 0, done.stderr
