"""The examples of docs/python.md, and the notebook tutorial."""

import doctest
import inspect
import json
import runpy

import pytest
from helpers.notebook_posts import write_small_study
from helpers.studies import REPO, make
from jupyter_client.manager import run_kernel

REFERENCE = runpy.run_path(str(REPO / "docs" / "write_reference.py"))
PUBLIC = REFERENCE["public_names"]()
NOTEBOOK = json.loads((REPO / "docs" / "notebook-tutorial.ipynb").read_text(encoding="utf-8"))
CELLS = [cell for cell in NOTEBOOK["cells"] if cell["cell_type"] == "code"]


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    """What the page says that its examples start from."""
    folder = write_small_study(tmp_path_factory.mktemp("study"))
    make(folder, "burst_slices")
    exec(REFERENCE["PYTHON_SETUP"], found := {"study_folder": folder})
    return found


def test_each_public_function_has_its_parameters_its_result_and_an_example():
    assert {"corpus.meaning", "result.save_figures", "study.corpus"} <= PUBLIC.keys()
    for name, member in PUBLIC.items():
        told = inspect.getdoc(member)
        assert ">>> " in told, name
        assert inspect.isclass(member) or "Returns:" in told, name
        if callable(member) and name != "Result":
            assert [it for it in REFERENCE["parameters"](member).parameters if f"{it}: " not in told] == [], (
                name
            )


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLIC)
def test_an_example_prints_what_it_says(name, names, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(PUBLIC[name]), dict(names), name, None, None)
    failed, tried = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(example)
    assert tried
    assert not failed


def test_the_tutorial_is_stored_without_outputs():
    assert {(cell["execution_count"], len(cell["outputs"])) for cell in CELLS} == {(None, 0)}


@pytest.mark.slow
def test_the_tutorial_runs_in_a_kernel_and_finds_what_was_planted(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shown = {}
    with run_kernel(cwd=tmp_path, startup_timeout=300) as kernel:
        for source in ("".join(cell["source"]) for cell in CELLS):
            messages = []
            reply = kernel.execute_interactive(source, output_hook=messages.append, timeout=600)["content"]
            assert reply["status"] == "ok", reply
            contents = [message["content"] for message in messages]
            # A result that fails to show itself is an error among the outputs, while its cell succeeds.
            assert [it for it in contents if "traceback" in it or it.get("name") == "stderr"] == []
            shown[source] = "".join(
                it.get("text", "") + "".join(it.get("data", {}).values()) for it in contents
            )

    def output_of(code):
        return next(output for source, output in shown.items() if code in source)

    assert "<iframe" in output_of("corpus.bursts()")
    assert "3 bursts" in output_of("corpus.bursts()")
    assert "sandbags" in output_of("corpus.domain(")
    assert "inquiry" in output_of("corpus.compare(")
    assert "inquiry" in output_of("corpus.shares(")
    assert "4 themes" in output_of("corpus.themes(")
    assert "leads" in output_of("corpus.leads()")
    assert "duck" in output_of("corpus.meaning(")
    assert len(list(tmp_path.glob("figures/*.pdf"))) == 2
