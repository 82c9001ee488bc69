import io
import zipfile

import pytest
from sample_files import ABSTRACT, MANUSCRIPTS, TITLE

LINKS, TEXT = "word/_rels/document.xml.rels", "word/document.xml"
KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def saved(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


@pytest.fixture
def parts():
    with zipfile.ZipFile(io.BytesIO(MANUSCRIPTS["paper.docx"])) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def whole(read):
    return read(MANUSCRIPTS["paper.docx"], "a.docx")


@pytest.mark.parametrize("target", ["NULL", "../NULL", "#_top", "media/gone.png", ""])
@pytest.mark.parametrize("kind", ["image", "styles"])
def test_a_broken_link_does_no_harm(read, parts, whole, kind, target):
    link = f'<Relationship Id="x" Type="{KINDS}/{kind}" Target="{target}"/><Relationship '
    parts[LINKS] = parts[LINKS].replace(b"<Relationship ", link.encode(), 1)
    assert read(saved(parts), "a.docx") == whole


def test_any_part_but_the_text_may_be_missing(read, parts, whole):
    for name in parts.keys() - {TEXT}:
        assert read(saved({k: v for k, v in parts.items() if k != name}), "a.docx") == whole, name
    del parts[TEXT]
    with pytest.raises(ValueError, match="the part with its text is missing"):
        read(saved(parts), "a.docx")


def test_a_damaged_picture_does_no_harm(read, parts, whole):
    content = saved(parts | {"word/media/image1.png": b"PICTURE"})
    assert read(content.replace(b"PICTURE", b"DAMAGED"), "a.docx") == whole


def test_the_strict_format_with_its_text_under_another_name(read, parts):
    usual = b"http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    strict = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
    parts["word/document2.xml"] = parts.pop(TEXT).replace(usual, strict)
    parts["_rels/.rels"] = parts["_rels/.rels"].replace(TEXT.encode(), b"/word/document2.xml")
    [found] = read(saved(parts), "a.docx")
    assert found["title"] == TITLE and found["abstract"].startswith(ABSTRACT)
