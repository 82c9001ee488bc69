"""Runs the snippets of a page of the manual, in a folder with the files that they name."""

import csv
import gzip
import io
import json
import re
import runpy
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

import piece_toys
import sample_files
import toys
from fastapi.testclient import TestClient
from processes import ROOT

from keyphrase_hf.cli.main import main
from keyphrase_hf.server.app import create_app

ROWS = toys.corpus(16)
SHELLS = ("", "sh", "bash", "console")
_PROGRAMS = ("keyphrase-hf", "python", "torchrun", "pip", "uv", "hf", ".ci", ".venv")
_PROGRAMS += ("uvx", "pipx", "curl")
_SERVED = []  # a client of the latest `serve` command's app
_FILE = re.compile(r"(?<![\w./-])[\w*/-]+\.(?:[a-z]{2,7})(?:\.gz)?(?![\w(])")
_FOLDERS = {
    "exports": "a.ris",
    "papers": "a.pdf",
    "manuscripts": "a.pdf",
    "baseline": "pubmed1.xml",
    "updatefiles": "pubmed2.xml",
    "copies/kp20k": "train.jsonl",
    "taln-ls2n/kp20k": "train.jsonl",  # a folder goes before the Hub's data set of that name
    "taln-ls2n/inspec": "test.jsonl",
}
_OWN_ROWS = {"nus.jsonl": [{"title": "Tides", "abstract": "They rise.", "keyphrases": ["sea"]}]}
_BY_FLAG = {"--thesaurus": "label,replace by\nheat pump,heat pumps\n"}


def blocks(page):
    """Each fenced block, as its language and its text."""
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def commands(language, text):
    """Each command's words, with the output that a console block shows for it."""
    text = text.replace("\\\n", "")
    if language == "console":
        parts = (part.partition("\n") for part in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:])
        return [(shlex.split(line, comments=True), shown) for line, _, shown in parts]
    if language in SHELLS and (language or text.startswith(_PROGRAMS)):
        return [(words, "") for line in text.splitlines() if (words := shlex.split(line, True))]
    return []


def run_python(text, names, article):
    prepare(re.findall(r'"([^"\n]+)"', text) + re.findall(r"taln-ls2n/\w+", text), article)
    with mock.patch("annif_client.requests", _SERVED[-1] if _SERVED else None):
        exec(text, names)


def run_command(words, article):
    """Its exit status, or None for one that is checked in another way."""
    if words[0] == "torchrun":  # tests/cli/test_several_processes.py starts real ones
        words = ["keyphrase-hf", *words[words.index("keyphrase_hf") + 1 :]]
    if words[0] in ("uvx", "pipx"):  # they install the clone, and run its command
        words = words[words.index("keyphrase-hf") :]
    if words[0] == "curl":
        url, flag, body = words[1:]
        assert flag == "--json"
        return _SERVED[-1].post(url, json=json.loads(body)).is_error
    if words[:3] == ["python3", "-m", "venv"]:  # .ci/run installs as the manual says
        return None
    if words[0] == "python" and words[1] != "examples/run_keyphrase_generation.py":
        # Hours of work on real data. tests/examples runs them at a toy size.
        source = "".join(file.read_text("utf-8") for file in (ROOT / words[1]).parent.glob("*.py"))
        assert (ROOT / words[1]).is_file()
        for flag in (word for word in words if word.startswith("--")):
            assert re.search(rf"\"(--)?{flag[2:]}\"", source), flag
        return None

    assert words[0] in ("keyphrase-hf", "python"), f"No test can run {words}."
    prepare(words[1:], article)
    if words[0] == "python":
        with mock.patch.object(sys, "argv", [*words[1:], "--max_steps", "1"]):
            runpy.run_path(str(ROOT / words[1]), run_name="__main__")
        return 0
    if words[1] == "serve":
        return _serve(words[1:])
    return main([*words[1:], *(["--max-steps", "1"] if words[1] == "train" else [])])


def _serve(words):
    """Nothing listens, and no browser opens. Later snippets reach the app through `_SERVED`."""

    def serve(settings, port, open_browser):
        app = create_app(replace(settings, workspace=Path("workspace").resolve(), processes=0))
        _SERVED[:] = [TestClient(app, base_url=f"http://127.0.0.1:{port}")]

    with mock.patch("keyphrase_hf.server.running.serve", serve):
        return main(words)


def prepare(words, article):
    """Make the inputs among `words`."""
    for before, word in zip(["", *words], words, strict=False):
        path = Path(word.replace("*", "a"))
        if before in ("--output-dir", "--output_dir") and path.exists():
            path.rename(f"{word}-{len(list(Path().iterdir()))}")  # each command stands alone
        elif before in ("-o", "--output-dir", "--output_dir") or len(word) > 99 or path.exists():
            continue
        elif re.fullmatch(r"(my|other)-model", word):
            piece_toys.save(path)
        elif word in _FOLDERS:
            _write(path / _FOLDERS[word], _content(Path(_FOLDERS[word]), article))
        elif word.startswith("examples/"):
            _write(path, (ROOT / word).read_bytes())
        elif _FILE.fullmatch(word):
            wanted = before == "--vocabulary" or re.search("vocab|thesaurus|terms", path.stem)
            content = _BY_FLAG.get(before) or (_vocabulary(path) if wanted else None)
            _write(path, content or _content(path, article))


def _write(path, content):
    if content is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else content.encode()
        path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)


def _content(path, article):
    suffix, rows = path.suffixes[0], _OWN_ROWS.get(path.name, ROWS)
    if suffix == ".jsonl":
        return "".join(f"{json.dumps(row)}\n" for row in rows)
    if suffix in (".csv", ".tsv"):
        table = io.StringIO()
        writer = csv.writer(table, delimiter="," if suffix == ".csv" else "\t")
        writer.writerow(rows[0])
        writer.writerows(
            (row | {"keyphrases": "; ".join(row["keyphrases"])}).values() for row in rows
        )
        return table.getvalue()
    if suffix == ".ris":
        return "".join(
            f"TY  - JOUR\nTI  - {row['title']}\nAB  - {row['abstract']}\nER  - \n\n" for row in rows
        )
    if path.name.startswith("pubmed") and suffix == ".xml":
        articles = "".join(article(pmid, "Lung cancer") for pmid in range(1, 30))
        return f"<PubmedArticleSet>{articles}</PubmedArticleSet>"
    samples = sample_files.EXPORTS | sample_files.MANUSCRIPTS
    return (
        _vocabulary(path)
        if suffix in (".rdf", ".ttl")
        else next((content for name, content in samples.items() if name.endswith(suffix)), None)
    )


def _vocabulary(path):
    skos = "http://www.w3.org/2004/02/skos/core#"
    terms = [term for topic in toys.TOPICS for term in topic]
    if ".rdf" in path.suffixes:
        concepts = "".join(
            f'<Concept rdf:about="urn:x:{i}"><prefLabel xml:lang="en">{term}</prefLabel></Concept>'
            for i, term in enumerate(terms)
        )
        rdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        return f'<rdf:RDF xmlns="{skos}" xmlns:rdf="{rdf}">{concepts}</rdf:RDF>'
    if ".ttl" in path.suffixes:
        return "".join(
            f'<urn:x:{i}> a <{skos}Concept>; <{skos}prefLabel> "{term}"@en .\n'
            for i, term in enumerate(terms)
        )
    if path.suffix in (".csv", ".tsv"):
        table = "id,label\n" + "".join(f"{i},{term}\n" for i, term in enumerate(terms))
        return table if path.suffix == ".csv" else table.replace(",", "\t")
    return "\n".join(terms)
