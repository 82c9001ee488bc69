import re

from keyphrase_hf.documents.record import Record
from keyphrase_hf.reports import open_output
from keyphrase_hf.reports.destination import Destination

ICU = "We ran a trial in an intensive care unit (ICU) of a town."


def test_the_page_of_generate_gives_year_and_doi(tmp_path):
    document = {"id": "7", "title": "Tides", "abstract": "", "keyphrases": []}
    with open_output(Destination({"output": tmp_path / "out.html"})) as write:
        write(Record(document | {"year": 2019, "doi": '10.1/<a>"#'}), [])
        write(Record(document), [])
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert re.findall('<div class="note">(.*?)</div>', page) == [
        '7 · 2019 · <a href="https://doi.org/10.1/%3Ca%3E%22%23" rel="noreferrer">'
        "10.1/&lt;a&gt;&quot;#</a>",
        "7",
    ]


def test_the_page_of_generate_counts_variants_together(tmp_path):
    with open_output(Destination({"output": tmp_path / "out.html"})) as write:
        for phrase in ["ICU", "ICU", "intensive care unit", "hospital", "hospitalization"]:
            document = {"id": "", "title": ICU, "abstract": "", "keyphrases": []}
            write(Record(document), [{"phrase": phrase, "score": 1, "present": True, "spans": []}])
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert re.findall(r"<span>(.*?)</span> <b>(\d+)", page) == [
        ("ICU", "3"),
        ("hospital", "1"),
        ("hospitalization", "1"),
    ]
