"""`goldread label --llm` against llama.cpp. The model is too small to be right, so this tests the rest."""

import json

import pytest
from django.core.management import call_command

from benchmarks.llm import local_server

SCHEME = """
name: small
labels:
  - {key: effusion, title: Pleural effusion}
  - {key: nodule, details: [side, size]}
"""
REPORTS = {"a": "Small left pleural effusion.", "long": "The lungs are clear. " * 300}


@pytest.mark.skipif(not local_server.program(), reason="'make llama' installs llama.cpp")
def test_a_real_server_takes_the_schema_and_refuses_what_is_too_long(tmp_path, settings, capfd):
    (tmp_path / "scheme.yaml").write_text(SCHEME)
    lines = (json.dumps({"id": name, "text": text}) for name, text in REPORTS.items())
    (tmp_path / "reports.jsonl").write_text("\n".join(lines))
    file = local_server.convert(local_server.SMALLEST, tmp_path / "model.gguf")

    with local_server.serving(file, "smol", context=512) as server:
        settings.LLM_URL, settings.LLM_MODEL = server.url, "smol"
        # The test has no access to a database, so the command must need none.
        call_command("label", "--scheme", tmp_path / "scheme.yaml", "--llm", tmp_path / "reports.jsonl")
    file.unlink()

    done = capfd.readouterr()
    short, long = map(json.loads, done.out.splitlines())
    assert f"smol at {server.host} answered 1 of 2 reports" in done.err
    assert (long["labels"], long["abstained"]) == ({}, "too long for the model")
    # Whatever it says, each label is answered or abstained on by name, and a finding has its words.
    for key in ("effusion", "nodule"):
        assert key in short["labels"] or key in short["abstained"]
        assert short["labels"].get(key) not in ("present", "uncertain") or short["evidence"][key]
