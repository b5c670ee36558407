from mlcore.formats import record_json
from mlcore.synthetic import ultrasound_reports


def test_entities_are_trained_and_labelled_from_files(site):
    site.write("gold.jsonl", [record_json(record) for record in ultrasound_reports(100)])
    site.write("new.jsonl", [{"id": "1", "text": " Posible angiomiolipoma de 1,5 cm."}])
    train = ["train", "--scheme", "radiology-entities-es", "gold.jsonl", "--out", "model"]

    code, _, errors = site.attempt(*train, "--learner", "bilstm-crf", "--vectors", "missing.vec")
    assert (code, "There is no file 'missing.vec'" in errors) == (1, True)
    code, _, errors = site.attempt(*train, "--encoder", "any")
    assert (code, "--encoder has no effect" in errors) == (0, True)

    def words(*labeler):
        (row,) = site.objects("label", *labeler, "new.jsonl")
        return [(row["text"][slice(*span["ranges"][0])], span["state"]) for span in row["spans"]]

    by_rules = words("--scheme", "radiology-entities-es")
    assert [text for text, _ in by_rules] == ["Posible", "1,5 cm", "cm"]
    assert set(words("--model", "model")) == {*by_rules, ("angiomiolipoma", "uncertain")}
