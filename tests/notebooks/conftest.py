import pytest

from grader_cli.grading.session import open_judge


@pytest.fixture(scope="session")
def small_judge(small_course):
    with open_judge(small_course, small_course.modules) as judge:
        yield judge


@pytest.fixture
def jupyter_home(tmp_path, monkeypatch):
    """Keep Jupyter and IPython away from the user's own settings, kernels and history."""
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
