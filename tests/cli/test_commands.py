import json
import os
import subprocess
import sys

import pytest

from pyknn.cli import console, learning, main
from pyknn.cli.arguments import COMMANDS

from ..helpers import DATING, DIGITS, IRIS, PENGUINS, ROOT, run


def test_the_report_says_what_was_done(cli):
    report = cli("evaluate", PENGUINS, "-k", 3)
    for part in ("344 rows", "species (classify, 3", "k=3", "always Adelie): 44.19%", "recall"):
        assert part in report.out
    assert report.err.count("\n") == 1
    assert "sex (11)" in report.err
    assert cli("evaluate", PENGUINS, "--quiet").err == ""


def test_regression_reports(cli):
    words = "evaluate", PENGUINS, "--target", "body_mass_g", "--mistakes"
    result = json.loads(cli(*words, "--json").out)
    assert (result["task"], result["tested"]) == ("regress", 342)
    assert result["mae"] < result["rmse"] < result["baseline_rmse"]
    assert f"{result['r2']:.4f}" in cli(*words).out


def test_mistakes_are_listed_with_their_lines(cli):
    result = json.loads(cli("evaluate", IRIS, "--mistakes", "--json").out)
    report, lines = cli("evaluate", IRIS, "--mistakes").out, IRIS.read_text().splitlines()
    assert len(result["mistakes"]) == result["errors"] > 0
    for mistake in result["mistakes"]:
        assert lines[int(mistake["source"].split()[1]) - 1].endswith(mistake["actual"])
        assert mistake["source"] in report


def test_the_textbook_pipeline(cli):
    line = cli("sample", "line").out
    words = "train", "-", "--method", "linear", "--learning-rate", 0.0005, "--iterations"
    fit = json.loads(cli(*words, 100_000, "--json", stdin=line).out)
    assert (fit["features"], fit["converged"]) == (["x"], True)
    assert (fit["intercept"], *fit["coefficients"]) == pytest.approx((30, 1), rel=0.05)
    traced = cli(*words, 7, "--trace", stdin=line)
    assert traced.out.count("  cost ") == 7
    assert "NOT converged" in traced.out
    assert "such as" in cli(*words, 7, stdin=cli("sample", "line", "--rows", 111).out, status=1).err


def test_dropped_columns_and_unfinished_fits_are_named(cli):
    trained = cli("train", "-", "--method", "linear", stdin="a,b,y\n1,2,3\n2,4,5.5\n3,6,8\n")
    assert "dropped b" in trained.err
    assert "y = 0.5 + 2.5 * a + 0 * b" in trained.out
    for command in ("train", "evaluate"):
        cut = cli(command, IRIS, "--method", "logistic", "--iterations", 2, "--json", "--quiet")
        assert json.loads(cut.out)["converged"] is False
        assert "not converged" in cut.err


def test_labels_that_differ_only_in_case(cli, write):
    text = "x,y\n1,yes\n2,no\n3,Yes\n4,yes\n"
    assert "line 4, column 2" in cli("train", "-", "-k", 1, stdin=text, status=1).err
    assert "3 classes" in cli("train", "-", "-k", 1, "--match-case", stdin=text).out
    test = "--test", write("x,y\n1,NO\n")
    assert "'NO'" in cli("evaluate", "-", "-k", 1, *test, stdin="x,y\n1,no\n", status=1).err


def test_the_shipped_sample_is_what_sample_writes(cli):
    assert cli("sample", "dating").out == DATING.read_text()
    assert (
        cli("sample", "line", "--rows", 2, "--bias", 1, "--variance", 0).out
        == "x,y\n0,1.0\n1,2.0\n"
    )


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ([], 2),
        (["guess"], 2),
        (["evaluate"], 2),
        (["evaluate", "absent.csv"], 1),
        (["evaluate", IRIS, "-k", "0"], 2),
        (["evaluate", IRIS, "-k", "many"], 2),
        (["evaluate", IRIS, "-k", "500"], 1),
        (["evaluate", IRIS, "--degree", "2"], 2),
        (["evaluate", IRIS, "--method", "logistic", "-k", "2"], 2),
        (["evaluate", IRIS, "--method", "linear"], 1),
        (["evaluate", IRIS, "--method", "linear", "--task", "classify"], 2),
        (["evaluate", IRIS, "--method", "logistic", "--target", "1"], 1),
        (["evaluate", IRIS, "--folds", "2", "--holdout", "0.5"], 2),
        (["evaluate", IRIS, "--encoding", "klingon"], 2),
        (["evaluate", IRIS, "--jobs", "0"], 2),
        (["evaluate", DIGITS / "nowhere"], 1),
        (["train", IRIS, "--formula", "a * sepal_length", "--formula", "b * petal_width"], 2),
        (["tune", IRIS, "--method", "logistic"], 2),
        (["train", IRIS, "--trace"], 2),
        (["train", IRIS, "-o", "absent/model.json"], 1),
        (["predict", IRIS, IRIS], 1),
        (["plot", IRIS, "--x", "nothing"], 1),
        (["evaluate", IRIS, "--leave-one-out", "--test", IRIS], 2),
        (["evaluate", IRIS, "--scale", "huge"], 2),
        (["bundle"], 2),
        (["ask", "-"], 2),
        (["sample", "line", "--rows", "-1"], 2),
        (["sample", "line", "--bias", "nan"], 2),
    ],
)
def test_bad_input_gets_one_line_and_a_status(cli, words, status):
    failed = cli(*words, status=status)
    assert (failed.out, failed.err.count("\n")) == ("", 1)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"example:\n  pyknn {command} " in capsys.readouterr().out


def test_ctrl_c(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(learning, "tune", interrupt)
    assert main(["tune", str(IRIS)]) == 130


def test_labels_cannot_act_on_the_terminal(cli):
    report = cli("evaluate", "-", "-k", 1, stdin="x,y\n" + "1,\x1b[2Ja\n5,b\n" * 5).out
    assert "\x1b" not in report
    assert "\\x1b[2Ja" in report


def test_progress_shows_only_on_a_terminal(cli, monkeypatch):
    monkeypatch.setattr(console, "PROGRESS_DELAY", 0)
    assert cli("evaluate", DATING).err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert cli("evaluate", DATING).err.startswith("\rreading")
    assert cli("evaluate", DATING, "--quiet").err == ""


def test_runs_agree_whatever_the_hash_seed(write, tmp_path):
    data = write(
        "c,x,y\n" + "".join(f"{'pqr'[n % 3]},{n % 2},{'abcde'[n % 5]}\n" for n in range(40))
    )
    outputs = set()
    for seed in "123":
        env = {"PYTHONHASHSEED": seed}
        report = run("-m", "pyknn", "evaluate", data, "--json", env=env).stdout
        run("-m", "pyknn", "train", data, "-k", "auto", "-o", tmp_path / "m.json", env=env)
        outputs.add((json.loads(report)["errors"], report, (tmp_path / "m.json").read_bytes()))
    assert len(outputs) == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows always gets UTF-8")
def test_a_console_that_is_not_utf_8(write, tmp_path):
    data = write("x,y\n" + "1,猫\n5,犬\n" * 5)
    env = {
        "PYTHONIOENCODING": "ascii",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
    }
    assert "\\u732b" in run("-m", "pyknn", "evaluate", data, env=env).stdout
    run("-m", "pyknn", "train", data, "-o", tmp_path / "m.json", env=env)
    assert "1,猫,猫" in run("-m", "pyknn", "predict", tmp_path / "m.json", data, env=env).stdout


def test_a_closed_pipe_ends_quietly():
    words = [sys.executable, "-m", "pyknn", "sample", "dating", "--rows", "1000000"]
    with subprocess.Popen(words, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


def in_shell(script, folder):
    prefix = f'pyknn() {{ "{sys.executable}" -m pyknn "$@"; }}; set -o pipefail; '
    env = {"PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": "", "IRIS": str(IRIS)}
    return run("-c", prefix + script, python="bash", cwd=folder, env=env)


@pytest.mark.skipif(sys.platform != "linux", reason="needs bash and /dev/full")
class TestStreams:
    @pytest.mark.parametrize(
        "words",
        [
            "train $IRIS --target 1 --method linear --learning-rate 0.001 --trace -o out",
            "evaluate $IRIS --mistakes --plot out",
        ],
    )
    def test_files_are_written_though_the_reader_leaves(self, words, tmp_path):
        assert in_shell(f"pyknn {words} | true", tmp_path).returncode == 0
        assert (tmp_path / "out").stat().st_size > 500

    def test_standard_output_as_a_file_appends(self, tmp_path):
        script = (
            "pyknn train $IRIS -o m; echo old > log; pyknn predict m $IRIS -o /dev/stdout >> log"
        )
        in_shell(script, tmp_path)
        assert (tmp_path / "log").read_text().startswith("old\nsepal_length")

    @pytest.mark.parametrize(
        "words",
        ["evaluate - <&-", "evaluate $IRIS >&-", "evaluate $IRIS > /dev/full", "sample line >&-"],
    )
    def test_a_closed_or_full_stream_is_one_line(self, words, tmp_path):
        done = in_shell(f"pyknn {words}", tmp_path)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr

    @pytest.mark.parametrize("errors", ["2>&-", "2>/dev/full"])
    def test_notes_never_land_in_the_results(self, errors, tmp_path):
        script = f"pyknn train $IRIS -o m >&2; echo 1,,3,400 | pyknn predict m {errors}"
        done = in_shell(script, tmp_path)
        assert (done.returncode, done.stdout.count("\n")) == (0, 2)

    def test_sigterm_during_a_save_leaves_nothing(self, tmp_path):
        code = "import os, pyknn.cli as c; os.fsync = lambda _: os.kill(os.getpid(), 15); c.main()"
        done = run("-c", code, "train", IRIS, "-o", tmp_path / "m.json")
        assert (done.returncode, os.listdir(tmp_path)) == (143, [])


def test_two_outputs_may_not_differ_only_in_case(cli, tmp_path):
    cli("train", IRIS, "-o", tmp_path / "Same.x", "--plot", tmp_path / "same.x", status=2)


@pytest.mark.skipif(os.name != "nt", reason="elsewhere the locale decides")
def test_a_redirected_report_is_utf_8_on_windows(write):
    assert "猫" in run("-m", "pyknn", "evaluate", write("x,y\n" + "1,猫\n5,犬\n" * 5)).stdout


def test_scores_that_mean_nothing_are_null(cli, write):
    train = write("".join(f"{x},{x}.5e90\n" for x in range(9)), "train.csv")
    for test in "1,2.5\n", "1,1e-200\n2,2e-200\n":
        assert json.loads(cli("evaluate", train, "--test", write(test), "--json").out)["r2"] is None


def test_huge_values_give_one_line(cli, tmp_path):
    words = "train", "-", "-k", 1, "--scale", "robust", "-o", tmp_path / "m.json"
    assert "too wide" in cli(*words, stdin="x,y\n1.7e308,a\n1e307,b\n", status=1).err


def test_a_far_query_is_pointed_out(cli, tmp_path):
    cli("train", IRIS, "-o", tmp_path / "m.json")
    far = "rows far outside the training range of sepal_length (1)"
    assert far in cli("predict", tmp_path / "m.json", stdin="51,35,14,2\n5,3,1,0\n").err
    assert far in cli("ask", tmp_path / "m.json", stdin="51\n35\n14\n2\n").err
    assert cli("predict", tmp_path / "m.json", IRIS).err == ""
