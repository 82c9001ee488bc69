import pytest
import toys

from keyphrase_hf.training.web.building import WebBuilder


def labelled(*lists):
    return [
        {"id": "", "title": "", "abstract": phrases.split(";")[0], "keyphrases": phrases.split(";")}
        for phrases in lists
    ]


def test_neighbours_are_the_phrases_most_often_beside_it():
    web = WebBuilder(top_n=2).build(
        labelled(*["sun;moon"] * 3, *["Suns;tide"] * 5, "sun;ice", *["ice"] * 2)
    )
    assert web.related("sun") == ["tide", "moon"] and web.related("ice") == ["Suns"]


def test_a_phrase_needs_several_documents_and_no_private_text():
    web = WebBuilder().build(
        labelled(*["sun;a@b.example;NCT01234567"] * 3, "sun;moon;moons;Moon", "moon")
    )
    assert list(web) == ["sun"] and web.related("sun") == []


@pytest.mark.parametrize("method", ["cooccurrence", "word2vec"])
def test_both_ways_find_a_phrases_topic(method):
    web = WebBuilder(method, top_n=2).build(toys.corpus(400))
    for phrase, *others in toys.TOPICS:
        assert set(web.related(phrase)) == set(others)


def test_a_topic_selects_the_documents():
    assert set(WebBuilder(topic="cancer").build(toys.corpus(20))) == set(toys.TOPICS[2])


def test_a_training_document_gets_no_neighbour_from_its_own_labels():
    documents = labelled(*["sun;moon"] * 3, *["sun;tide"] * 10)
    assert "moon" in WebBuilder().build(documents).related("sun")
    assert WebBuilder().held_out_neighbours(documents)[:3] == [["tide"]] * 3


def texts(*pairs):
    return [{"id": "", "title": "", "abstract": text, "keyphrases": [p]} for text, p in pairs]


def test_association_needs_no_known_phrase_in_the_text():
    documents = texts(*[("the waves rise", "tide")] * 3, *[("the rays burn", "sun")] * 3)
    assert WebBuilder().build(documents).hints("A wave") == []
    web = WebBuilder("association").build(documents)
    assert web.hints("A wave") == ["tide"] and web.hints("the ray") == ["sun", "tide"]


def test_a_cue_needs_several_documents_and_no_private_text():
    documents = texts(*[("waves 1234567", "tide")] * 3, ("secret", "tide"), ("", "sun"))
    web = WebBuilder("association").build(documents)
    assert web.hints("waves") == ["tide"] and web.hints("secret 1234567") == []


def test_association_with_no_shared_word_or_no_own_fold():
    unlike = texts(("one", "tide"), ("two", "tide"), ("three", "tide"))
    assert WebBuilder("association").build(unlike).hints("one") == []
    documents = texts(*[("waves", "moon")] * 3, *[("waves", "tide")] * 10)
    assert WebBuilder("association").held_out_neighbours(documents)[:3] == [["tide"]] * 3
