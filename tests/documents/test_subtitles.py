import pytest
from sample_files import ABSTRACT, SUBTITLES


def srt(*texts, pause=0):
    cues = enumerate(texts, 1)
    return "".join(
        f"{n}\n00:{n:02}:{pause:02},000 --> 00:{n + 1:02}:00,000\n{t}\n\n" for n, t in cues
    )


@pytest.mark.parametrize("name", SUBTITLES)
def test_only_what_is_said_is_read(read, name):
    for saved_as in (name, "a.txt"):
        [document] = read(SUBTITLES[name].replace("\n", "\r\n"), saved_as)
        assert document["abstract"] == ABSTRACT


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (srt("No.", "No.", pause=9), "No. No."),
        (srt("It was in", "1998", "or so."), "It was in 1998 or so."),
        (srt("Note: it is", "-5 degrees, a < b"), "Note: it is -5 degrees, a < b"),
        ("WEBVTT\n\n00:01.0 --> 00:02.0\nIn\n1998\n\n00:02.0 --> 00:03.0\nor so", "In 1998 or so"),
        (srt("NOTE this", "One\ntwo", "two\nthree", pause=9), "NOTE this One two three"),
        (srt("屋根の苔を", "調べた。"), "屋根の苔を調べた。"),
        (srt("One", "two").replace("\n\n", "\n"), "One two"),
        (srt("One", "two").replace("\n", "\n\n"), "One two"),
    ],
)
def test_nothing_said_is_lost(read, content, text):
    assert read(content, "a.srt")[0]["abstract"] == text


def test_broken_times_are_named(read):
    with pytest.raises(ValueError, match=r"a\.srt: line 6: .* is not two times"):
        read(srt("One", "two").replace("00:03:00", "0x"), "a.srt")
    with pytest.raises(ValueError, match="not subtitles"):
        read("Tides rise.", "a.srt")
