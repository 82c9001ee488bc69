"""What the README, the manual and the model cards show must work."""

import re
from pathlib import Path

import pytest
from doc_snippets import blocks, commands, run_command, run_python
from huggingface_hub import ModelCard
from processes import ROOT

import keyphrase_hf
from keyphrase_hf.cli.main import main
from keyphrase_hf.corpora.eutils import Client
from keyphrase_hf.training.output.card import TEMPLATE

CARDS = [
    Path(keyphrase_hf.DEFAULT_MODEL, "README.md"),
    *(ROOT / "model_cards" / f"{name}.md" for name in ("copynet", "pointer-generator")),
]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *CARDS]
RAGGED = (
    "id,title,abstract,year,keywords\n"
    + "".join(f"{i},Tides,They rise.,2020,sea\n" for i in range(12))
    + "12,Tides\n"
)


@pytest.fixture
def pubmed(monkeypatch, article):
    """Stands in for NCBI's replies."""
    records = "".join(map(article, range(1, 30)))
    monkeypatch.setattr(Client, "search", lambda *_: list(map(str, range(1, 30))))
    monkeypatch.setattr(
        Client, "fetch", lambda *_: f"<PubmedArticleSet>{records}</PubmedArticleSet>".encode()
    )


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(b[0] == "python" or commands(*b) for b in blocks(page))],
    ids=lambda page: page.stem,
)
def test_snippets_run(page, tmp_path, monkeypatch, capsys, article, pubmed, pretrained):
    monkeypatch.chdir(tmp_path)
    for language, text in blocks(page):
        if language == "python":
            run_python(text, {}, article)
        for words, shown in commands(language, text):
            if "error:" in shown:
                Path("export.csv").write_text(RAGGED, encoding="utf-8")
            capsys.readouterr()
            status, errors = run_command(words, article), capsys.readouterr().err
            if "error:" in shown:
                assert (status, errors.strip()) == (1, shown.strip())
            else:
                assert not status, (words, errors)


def test_ci_runs_every_install_command():
    """It runs the README's two."""
    lines = {
        line
        for page in PAGES
        for _, text in blocks(page)
        for line in text.splitlines()
        if "venv" in line
    }
    plain, tests = sorted(lines, key=lambda line: "pytest" in line)
    assert "torch" not in plain and "generate" in plain and "pytest" in tests
    assert {plain, tests} <= set(PAGES[0].read_text(encoding="utf-8").splitlines())


def test_the_licence_is_declared():
    assert "Apache License" in (ROOT / "LICENSE").read_text(encoding="utf-8")
    assert "license = Apache-2.0" in (ROOT / "setup.cfg").read_text(encoding="utf-8")


def test_the_readme_shows_real_output(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert main(["generate", str(ROOT / "examples" / "abstracts.jsonl")]) == 0
    shown = next(text for language, text in blocks(PAGES[0]) if language == "text")
    assert capsys.readouterr().out.startswith(shown.removesuffix("…\n"))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("card", CARDS, ids=lambda card: card.stem)
def test_cards_have_metadata(card):
    data = ModelCard.load(card).data
    assert data.library_name == "transformers" and "keyphrase-generation" in data.tags


def test_the_package_ships_the_same_template():
    assert TEMPLATE.read_bytes() == (ROOT / "model_cards" / "template.md").read_bytes()
