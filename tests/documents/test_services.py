"""Replies of services, and JSON Lines that come through a pipe."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from processes import ROOT
from sample_files import EXPORTS, TITLE

from keyphrase_hf.documents.citation import citation_of
from keyphrase_hf.documents.reading import RecordReader

NO_HITS = {
    "OpenAlex": {"meta": {"count": 40, "next_cursor": None}, "results": [], "group_by": []},
    "Crossref": {"status": "ok", "message": {"facets": {}, "total-results": 40, "items": []}},
    "Semantic Scholar": {"total": 0, "offset": 0},
    "Europe PMC": {"hitCount": 40, "request": {"query": "moss"}, "resultList": {"result": []}},
    "ERIC": {"response": {"numFound": 0, "docs": []}},
    "DataCite": {"data": [], "meta": {"total": 0}},
    "Zenodo": {"hits": {"hits": [], "total": 0}},
    "Scopus": {"search-results": {"opensearch:totalResults": "0", "entry": [{"error": "Empty"}]}},
    "Zotero": [],
}
ERRORS = {
    "OpenAlex": {"error": "Invalid query parameters error.", "message": "Bad moss"},
    "Crossref": {"status": "failed", "message": [{"type": "unknown", "message": "Bad moss"}]},
    "Semantic Scholar": {"message": "Too Many Requests. Bad moss", "code": "429"},
    "Europe PMC": {"errCode": 404, "errMsg": "Bad moss"},
    "ERIC": {"error": {"msg": "Bad moss", "code": 400}},
    "DataCite": {"errors": [{"status": "404", "title": "Bad moss"}]},
    "Scopus": {"service-error": {"status": {"statusCode": "X", "statusText": "Bad moss"}}},
}


@pytest.mark.parametrize("service", NO_HITS)
def test_a_page_with_no_hits_says_so(read, caplog, service):
    assert read(json.dumps(NO_HITS[service], indent=1), "a.json") == []
    assert "no hits" in caplog.text


@pytest.mark.parametrize("service", [name for name in NO_HITS if name != "Zotero"])
def test_an_empty_last_page_ends_the_records(read, service):
    pages = [json.loads(EXPORTS["bare-openalex.json"]), NO_HITS[service]]
    for content in ("\n".join(map(json.dumps, pages)), json.dumps(pages)):
        assert [document["title"] for document in read(content)] == [TITLE]


@pytest.mark.parametrize("service", ERRORS)
def test_an_error_is_given_in_the_service_s_words(read, service):
    with pytest.raises(ValueError, match=r"error message from the service: '[^{]*Bad moss'"):
        read(json.dumps(ERRORS[service]), "a.json")


def test_a_user_s_own_rows_are_no_replies(read):
    with pytest.raises(ValueError, match="--abstract-column"):
        read('{"message": "Hello", "items": [], "total": 0}\n{"message": "Bye"}\n', "a.jsonl")
    rows = '{"body": "Disk full", "error": "E1", "status": 500}\n{"body": "Fine"}\n'
    with pytest.raises(ValueError, match="--abstract-column"):
        read(rows, "a.jsonl")
    assert len(read(rows, "a.jsonl", abstract_column="body")) == 2


def test_replies_in_xml(read, caplog):
    assert read('<OAI-PMH><error code="noRecordsMatch">None</error></OAI-PMH>') == []
    assert read("<eSearchResult><Count>0</Count><IdList/></eSearchResult>") == []
    assert caplog.text.count("no hits") == 2
    with pytest.raises(ValueError, match="from the service: 'badVerb'"):
        read('<OAI-PMH><error code="badVerb"/></OAI-PMH>')


def test_semantic_scholar_and_arxiv_keep_their_details(tmp_path):
    paper = {"title": TITLE, "journal": {"name": "Roofs", "volume": "9", "pages": "20 - 31"}}
    paper |= {"url": "https://example.org/7", "publicationTypes": ["JournalArticle", "Conference"]}
    (tmp_path / "a.json").write_text(json.dumps({"total": 1, "data": [paper]}), "utf-8")
    (tmp_path / "b.xml").write_text(
        f"<feed><entry><title>{TITLE}</title><journal_ref>Roofs 9 (2011) 20-31</journal_ref>"
        "<link rel='related' href='x.pdf'/><link href='https://example.org/7'/></entry></feed>",
        "utf-8",
    )
    scholar, arxiv = map(citation_of, RecordReader().read(tmp_path))
    expected = {"venue": "Roofs", "volume": "9", "pages": "20", "url": "https://example.org/7"}
    assert scholar.kind == "CONF"
    assert scholar.details.items() >= expected.items() <= arxiv.details.items()


def test_each_line_of_a_pipe_is_answered_before_the_next_comes():
    command = [sys.executable, "-m", "keyphrase_hf", "convert", "-"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    rows = [{"title": "A"}, {"title": "Zürich", "abstract": "B", "keywords": "moss, slate"}]
    with ThreadPoolExecutor() as pool, subprocess.Popen(command, cwd=ROOT, **pipes) as process:
        try:
            for row in rows:
                process.stdin.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")
                process.stdin.flush()
                answer = json.loads(pool.submit(process.stdout.readline).result(timeout=60))
                assert answer["title"] == row["title"]
        finally:
            process.stdin.close()
        assert answer["keyphrases"] == ["moss", "slate"]
        assert b"only titles" not in process.stderr.read()
