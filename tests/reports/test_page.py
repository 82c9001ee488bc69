import re

import pytest

from keyphrase_hf.documents.record import Record
from keyphrase_hf.reports import open_output
from keyphrase_hf.reports.destination import Destination
from keyphrase_hf.schema.document import join_source


@pytest.mark.parametrize(
    ("text", "phrase", "marked"),
    [
        ("Severity rose in several wards with severities", "Severity", ["Severity", "severities"]),
        ("Of tumours and the tumor", "tumor", ["tumours", "tumor"]),
        ("We lose heat. Pumps and a heat-pump fail", "heat pump", ["heat-pump"]),
        ("The information came in formation", "information", ["information"]),
        ("교량의 균열을 찾는 교량 점검", "교량", ["교량의", "교량"]),
        ("Nothing here", "?", []),
    ],
)
def test_the_page_marks_a_phrases_variants_and_no_other_word(tmp_path, text, phrase, marked):
    page = tmp_path / "page.html"
    with open_output(Destination({"output": str(page)})) as write:
        record = Record({"id": "1", "title": "", "abstract": text, "keyphrases": []})
        write(record, [{"phrase": phrase, "score": 0.5, "present": True, "spans": []}])
    assert re.findall("<mark>(.*?)</mark>", page.read_text("utf-8")) == marked


def test_the_page_marks_the_mentions_of_a_dictionary_form(tmp_path):
    page, text = tmp_path / "page.html", "Вчора в Києві, а сьогодні з Києва їде її київське таксі"
    with open_output(Destination({"output": str(page)})) as write:
        record = Record({"id": "1", "title": "", "abstract": text, "keyphrases": []})
        spans = [[(start := join_source(record.source)[0].index("Києві")), start + 5]]
        write(record, [{"phrase": "Київ", "score": 0.5, "present": True, "spans": spans}])
    assert re.findall("<mark>(.*?)</mark>", page.read_text("utf-8")) == ["Києві", "Києва"]
