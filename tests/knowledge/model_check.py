"""The real embedding model, which is downloaded. ``nox -s embeddings`` runs this; the usual tests do not."""


def test_meanings_find_a_synonym_that_words_miss(kb):
    kb.add("PR", "Physicians are in short supply")
    kb.add("PR", "Parking fees are too high")
    assert kb("query", "not enough doctors")["results"] == []
    assert [hit["code"] for hit in kb("query", "not enough doctors", "--semantic")["results"]] == ["PR-00001"]
    assert kb("match", "--title", "A shortage of doctors", "--semantic")["matches"][0]["code"] == "PR-00001"
    assert (
        kb("dedup", "--type", "PR", "--title", "A shortage of doctors", "--semantic")["verdict"]
        == "overlapping"
    )


def test_a_text_longer_than_the_model_reads_shares_a_batch_with_a_short_one(kb):
    kb.add("PR", "Physicians are in short supply", "--summary", "Clinics cannot fill their posts. " * 200)
    kb.add("PR", "Parking fees are too high")
    assert [hit["code"] for hit in kb("query", "not enough doctors", "--semantic")["results"]] == ["PR-00001"]
    assert [hit["code"] for hit in kb("query", "costly car parks", "--semantic")["results"]] == ["PR-00002"]
