"""`goldread label --llm` against llama.cpp. The model is too small to be right, so this tests the rest."""

import json
import os
import subprocess
import sys

import pytest

from benchmarks.llm import local_server

SCHEME = """
name: small
labels:
  - {key: effusion, title: Pleural effusion}
  - {key: nodule, details: [side, size]}
"""
REPORTS = {"a": "Small left pleural effusion.", "long": "The lungs are clear. " * 300}


@pytest.mark.skipif(not local_server.program(), reason="'make llama' installs llama.cpp")
def test_a_real_server_takes_the_schema_and_refuses_what_is_too_long(tmp_path):
    (tmp_path / "scheme.yaml").write_text(SCHEME)
    lines = (json.dumps({"id": name, "text": text}) for name, text in REPORTS.items())
    (tmp_path / "reports.jsonl").write_text("\n".join(lines))
    file = local_server.convert(local_server.SMALLEST, tmp_path / "model.gguf")

    with local_server.serving(file, "smol", context=512) as server:
        done = subprocess.run(
            [
                sys.executable,
                "-m",
                "annotator",
                "label",
                "--scheme",
                tmp_path / "scheme.yaml",
                "--llm",
                tmp_path / "reports.jsonl",
            ],
            env=os.environ
            | {
                "GOLDREAD_LLM_URL": server.url,
                "GOLDREAD_LLM_MODEL": "smol",
                "GOLDREAD_HOME": str(tmp_path / "home"),
            },
            capture_output=True,
            text=True,
            check=True,
        )
    file.unlink()

    short, long = map(json.loads, done.stdout.splitlines())
    assert f"smol at {server.host} answered 1 of 2 reports" in done.stderr
    assert (long["labels"], long["abstained"]) == ({}, "too long for the model")
    # Whatever it says, each label is answered or abstained on by name, and a finding has its words.
    for key in ("effusion", "nodule"):
        assert key in short["labels"] or key in short["abstained"]
        assert short["labels"].get(key) not in ("present", "uncertain") or short["evidence"][key]
    assert not list((tmp_path / "home").glob("*.sqlite3"))
