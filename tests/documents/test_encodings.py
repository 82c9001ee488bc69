import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

PROSE = {
    "cp850": "Réseaux bayésiens à Zürich",
    "cp1250": "Tepelná čerpadla šetří v zimě energii ve velkých městech",
    "cp1251": "Тепловые насосы экономят энергию в больших городах зимой",
    "cp1253": "Οι αντλίες θερμότητας εξοικονομούν ενέργεια τον χειμώνα στην Άρτα",
    "cp1254": "Isı pompaları kışın büyük şehirlerde enerji tasarrufu sağlar",
    "cp1255": "משאבות חום חוסכות אנרגיה בערים הגדולות בחורף",
    "cp1256": "توفر المضخات الحرارية الطاقة في المدن الكبيرة في الشتاء",
    "cp932": "ヒートポンプは冬の都市でエネルギーを節約することができます",
    "cp949": "히트 펌프는 겨울에 도시에서 에너지를 절약할 수 있습니다",
    "big5hkscs": "熱泵在冬天可以為大城市節省許多能源，因此受到廣泛的使用",
    "gb18030": "图神经网络是一种用于处理图结构数据的深度学习方法，在很多领域有应用",
}
ENGLISH = "Tides rise twice a day along the coast and fall again," + "x" * 900 + "\n"


def titles(read, content, **options):
    return [document["title"] for document in read(content, "a.csv", **options)]


@pytest.mark.parametrize("before", [0, 400], ids=["early", "late"])
@pytest.mark.parametrize("encoding", PROSE)
def test_legacy_encodings_are_guessed_aloud(read, encoding, before, caplog):
    content = f"title,year\n{ENGLISH * before}{PROSE[encoding]},1\n{ENGLISH * 20}"
    assert titles(read, content.encode(encoding))[before] == PROSE[encoding]
    assert f"read as {encoding}" in caplog.text


@pytest.mark.parametrize(
    "name", ["Lefèvre", "Nuñez", "Søren Åberg", "Cantù", "João", "café", "it’s"]
)
def test_a_western_name_is_enough(read, name):
    assert titles(read, f"year,title\n2020,{name}".encode("cp1252")) == [name]


def test_a_declared_encoding_counts(read):
    content = '<?xml version="1.0" encoding="windows-1250"?>\n<dc><title>Kovačič</title></dc>'
    assert titles(read, content.encode("cp1250")) == ["Kovačič"]


def test_a_named_encoding_is_obeyed(read):
    content = "title,year\nŁódź,1\n".encode("cp1250")
    assert titles(read, content, encoding="cp1250") == ["Łódź"]
    with pytest.raises(ValueError, match=r"line 2 .* is not UTF-8.*--encoding"):
        read(content, encoding="utf-8")
    with pytest.raises(ValueError, match="Unknown encoding"):
        read(content, encoding="utf-9")


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("between", [0, 400])
@pytest.mark.parametrize("sound", ["Müller", "café", "Łukasz", "热泵技术"])
def test_damaged_utf8_stops_at_its_line_and_the_remedies_work(read, sound, between, end):
    start = f"title,year\n{sound},1\n{ENGLISH * between}".encode()
    content = (start + b"It\x92s \x93so\x94,2\nLast,3\n").replace(b"\n", end)
    with pytest.raises(ValueError, match=f"line {between + 3} .*It�s.*retype.*--skip-bad"):
        titles(read, content)
    found = titles(read, content, skip_bad=True)
    assert (found[0], found[-1], len(found)) == (sound, "Last", between + 2)
    retyped = content.replace(b"\x92s \x93so\x94", "’s".encode())
    assert titles(read, retyped)[-2] == "It’s"


@pytest.mark.parametrize("sound", ["Müller", "热泵", "Иван"])
def test_utf8_long_after_a_stray_byte_is_not_garbled(read, sound):
    content = f"title,year\nCafé,1\n{ENGLISH * 400}".encode("cp1252") + f"{sound},2\n".encode()
    with pytest.raises(ValueError, match=r"line 403 is UTF-8, but line 2 is not.*utf-8 --skip-bad"):
        titles(read, content)
    assert titles(read, content, encoding="utf-8", skip_bad=True)[-1] == sound


@settings(max_examples=20)
@given(
    st.text("aé’图😀", min_size=1), st.integers(-3, 3), st.sampled_from([1 << 16, 1 << 18, 5 << 16])
)
def test_utf8_is_read_wherever_a_block_ends(read, text, shift, size):
    content = "x" * (size + shift) + text
    assert read(content, "a.txt")[0]["abstract"] == content
