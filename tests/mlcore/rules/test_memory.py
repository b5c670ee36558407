from mlcore.text.memory import remembered


def test_only_short_texts_are_remembered_and_only_so_many():
    asked = []

    def shout(text):
        asked.append(text)
        return text.upper()

    loud = remembered(shout, most=2, longest=3)
    texts = ["a", "b", "long", "long", "a", "b", "c", "c", "a"]
    assert list(map(loud, texts)) == list(map(str.upper, texts))
    assert asked == ["a", "b", "long", "long", "c", "a"]
