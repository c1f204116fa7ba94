"""gdviz beside other threads and processes, and when it is told to stop."""

import copy
import os
import pickle
import select
import signal
import subprocess
import sys
import threading
import time

import pytest

import gdviz
from gdviz.common.progress import Cancelled, interruptible, listening, report

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and POSIX signals")


def python(script, *args):
    done = subprocess.run([sys.executable, "-c", script, *args], capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize(
    "source", [{"example": "three-houses", "iterations": 1000}, {"function": "saddle"}]
)
def test_a_result_can_be_copied_and_pickled(source):
    result = gdviz.fit(**source)
    said = result.to_json()
    for clone in copy.deepcopy(result), pickle.loads(pickle.dumps(result)):
        assert said["findings"] and clone.to_json() == said
        if "example" in source:
            assert clone.predict([2104, 5, 1, 45]) == result.predict([2104, 5, 1, 45])


@posix
def test_a_forked_child_can_fit_after_its_parent(tmp_path):
    (tmp_path / "d.csv").write_text("kind,y\na,1\nb,3\na,2\n")
    python(
        """
import multiprocessing, sys, numpy as np, gdviz
X = np.random.default_rng(0).normal(size=(400_000, 2))
def work(_):
    large = gdviz.fit(X, X[:, 0] > X[::-1, 1], iterations=2)
    return large.cost, gdviz.fit(sys.argv[1]).predict(["b"])[0], gdviz.fit([*"aab"], [1, 2, 3]).cost
expected = work(0)
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.map_async(work, [0]).get(40) == [expected]
""",
        tmp_path / "d.csv",
    )


def test_overlapping_fits_give_blas_its_threads_back():
    python("""
import threading, threadpoolctl, gdviz
from gdviz.common.progress import listening
threadpoolctl.threadpool_limits(2)
began, go_on = [threading.Event(), threading.Event()], [threading.Event(), threading.Event()]
def fit(i):
    with listening(lambda _: (began[i].set(), go_on[i].wait())):
        gdviz.fit([1, 2], [3, 5])
threads = [threading.Thread(target=fit, args=[i]) for i in (0, 1)]
for i in (0, 1):
    threads[i].start(), began[i].wait()
for i in (0, 1):
    go_on[i].set(), threads[i].join()
assert {one["num_threads"] for one in threadpoolctl.threadpool_info()} == {2}
""")


def test_work_that_cannot_be_stopped_is_left_behind():
    release, outcome = threading.Event(), []

    def stuck():
        release.wait(30)
        with pytest.raises(Cancelled):
            report(0.5)
        outcome.append("ended")

    def cancel(_):
        raise Cancelled

    with listening(cancel), pytest.raises(Cancelled):
        interruptible(stuck)
    assert not outcome
    release.set()
    for _ in range(3000):
        time.sleep(0 if outcome else 0.01)
    assert outcome


@posix
def test_a_learners_program_ends_with_its_parent(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    (program := tmp_path / "mine.py").write_text(
        f"import os\ndef gradient(X, y, w, b):\n    os.open({str(pipe)!r}, os.O_WRONLY)\n"
        "    os.read(os.pipe()[0], 1)"
    )
    command = [sys.executable, "-c", "import gdviz, sys; gdviz.check(sys.argv[1])", program]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, env=environment) as parent, pipe.open() as held:
        parent.kill()
        assert select.select([held], [], [], 20)[0]  # its other end has been closed


STUCK = """
import sys, time, numpy as np, signal
from gdviz.cli import main
def stuck(*args, **kwargs):
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])  # as LAPACK seems
    print(flush=True)
    time.sleep(100)
np.linalg.{name} = stuck
main()
"""


@posix
@pytest.mark.parametrize("name", ["qr", "eigvalsh", "svd"])
def test_ctrl_c_does_not_wait_for_a_factorisation(tmp_path, name):
    rows = (f"k{i % 400},{i % 7}" for i in range(4000))
    (path := tmp_path / "d.csv").write_text("\n".join(["kind,price", *rows]))
    command = [sys.executable, "-c", STUCK.format(name=name), "fit", path, "--features", "kind"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(20) == 130
        finally:
            process.kill()


@posix
def test_sigterm_during_an_export_leaves_no_file(tmp_path):
    script = (
        "import os, time; from gdviz.cli import main; "
        "os.fsync = lambda _: (print(flush=True), time.sleep(100)); main()"
    )
    command = [sys.executable, "-c", script, "export", "--example", "homes", "-o"]
    with subprocess.Popen([*command, tmp_path / "a.py"], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert list(tmp_path.iterdir())
        process.terminate()
    assert (process.returncode, list(tmp_path.iterdir())) == (143, [])
