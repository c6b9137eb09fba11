import doctest

import nbclient
import nbformat


def test_the_page_gives_what_it_shows(repository, monkeypatch):
    monkeypatch.chdir(repository)
    page = (repository / "docs/python.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", "docs/python.md", 0)
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS).run(examples)
    assert (results.failed, results.attempted > 0) == (0, True)


def shown(notebook):
    """The text of each output, and whether it is a picture."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [(it.get("text") or it.data["text/plain"], "image/png" in it.get("data", {})) for it in outputs]


def test_the_notebook_gives_what_it_shows(repository):
    notebook = nbformat.read(repository / "docs/relics.ipynb", as_version=4)
    stored = shown(notebook)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": repository / "docs"}}).execute()
    assert shown(notebook) == stored
    assert any(is_picture for _, is_picture in stored)
