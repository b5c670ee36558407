"""What real processes let out: to logs, the broker, the disk and the network."""

import base64
import json
import os
import re
import subprocess
import sys
import threading
import time
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
import requests

from tests.support.http import CSRF_SECRET
from tests.support.lab import PASSWORD

NAME, RARE_WORD = "marlowe", "zebrafinch"
REPORTS = "id,patient,text\n" + "".join(
    f'A{n},77{n},"Patient: Edith Marlowe\n{"No" if n % 2 else "Small"} effusion, {RARE_WORD} bite {n}."\n'
    for n in range(12)
)
# In one process, since loading torch is most of the time that this takes.
TRAIN_FROM_A_FOLDER_THEN_FROM_THE_HUB = """
import django, os, transformers as t
from django.core.management import call_command
django.setup()
t.BertTokenizer(vocab={w: n for n, w in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "no"])}
    ).save_pretrained("tiny")
sizes = dict(hidden_size=8, intermediate_size=8, num_hidden_layers=1, num_attention_heads=1)
t.BertModel(t.BertConfig(vocab_size=6, **sizes)).save_pretrained("tiny")
train = "train", "reports.csv", "--scheme=chest-xray-en", "--learner=transformer", "--out=model"
call_command(*train, "--encoder=tiny")
call_command("label", "reports.csv", "--model=model")
os.rename(os.environ["NETWORK_LOG"], "before-the-download.log")
call_command(*train, "--encoder=some/encoder")
"""


@pytest.fixture
def watched(sqlite_site):
    """On SQLite and the embedded broker, a site has no reason to contact anything."""
    site, watch = sqlite_site, Path(__file__).parents[1] / "support/network_watch"
    site.network_log = site.folder / "network.log"
    site.network_log.touch()
    site.environment |= {
        "NETWORK_LOG": str(site.network_log),
        "PYTHONPATH": os.pathsep.join([str(watch), str(watch.parents[2])]),
    }
    return site


def test_no_report_reaches_the_log_the_broker_or_the_network_and_no_name_the_disk(watched):
    site, home = watched, watched.folder / "home"
    site.run("create_project", "chest", "--scheme", "chest-xray-en")
    token = site.run("create_user", "ada", "--project=chest", "--role=admin", "--role=reader", "--token")
    forgotten = home / "uploads/1-preview"
    forgotten.mkdir(parents=True)
    (forgotten / "reports.csv").write_text(REPORTS)
    os.utime(forgotten, (time.time() - 3700,) * 2)
    with (site.folder / "server.log").open("w") as log:
        server = site.start("serve", "--port", 0, "--processes", 2, stderr=log)
    api = re.search(r"http://[^/]+", server.stdout.readline())[0] + "/api/v1/projects/chest/"
    headers = {"Authorization": "Bearer " + re.search(r"goldread_\w+", token)[0]}

    def post(path, **body):
        return requests.post(api + path, headers=headers, timeout=90, **body)

    post("imports", files={"files": ("Marlowe.csv", REPORTS)}, data={"deidentify": "true"})
    assert site.outcome().state == "done"
    post("rounds", json={"size": 2})
    assert site.outcome().state == "done"
    assert RARE_WORD in post("next").text
    # A fault whose message quotes the report. And a view that cannot be logged is not shown.
    fault = f"SELECT json_extract('1', '{RARE_WORD}')"
    site.sql(f"CREATE TRIGGER fault BEFORE INSERT ON annotator_auditevent BEGIN {fault}; END")
    assert post("next").status_code == 500
    site.kill(server)

    logged = (site.folder / "server.log").read_text()
    broker = b"".join(file.read_bytes() for file in home.glob("broker.sqlite3*")).decode("latin-1")
    bodies = [base64.b64decode(body) for body in re.findall(r'"body": "([\w+/=]+)"', broker)]
    assert "OperationalError" in logged
    assert {json.loads(body)[0][0].replace("-", "") for body in bodies} == {
        job for (job,) in site.sql("SELECT id FROM annotator_job")
    }
    assert RARE_WORD not in logged + broker + str(bodies)
    files = [file for file in home.rglob("*") if file.is_file()]
    assert [file for file in files if NAME.encode() in file.read_bytes().lower()] == []
    # Waitress parses its default address, which takes no look-up.
    assert set(site.network_log.read_text().splitlines()) <= {"socket.getaddrinfo 0.0.0.0"}


class EmptyHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_error(404)

    do_HEAD = do_GET


def test_an_encoder_in_a_folder_needs_no_network_and_one_by_name_asks_only_the_hub(watched):
    site, hub = watched, HTTPServer(("127.0.0.1", 0), EmptyHub)
    hub.asked = []
    (site.folder / "reports.csv").write_text(REPORTS)
    environment = site.environment | {
        "DJANGO_SETTINGS_MODULE": "annotator.settings",
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(site.folder / "hub-cache"),
        "HF_HUB_OFFLINE": "0",
    }
    command = [sys.executable, "-c", TRAIN_FROM_A_FOLDER_THEN_FROM_THE_HUB]
    threading.Thread(target=hub.serve_forever, args=[0.02]).start()
    with hub:
        try:
            done = subprocess.run(command, cwd=site.folder, env=environment, capture_output=True, text=True)
        finally:
            hub.shutdown()

    assert "Cannot load the encoder 'some/encoder'" in done.stderr
    assert len(done.stdout.splitlines()) == 12
    assert (site.folder / "before-the-download.log").read_text() == ""
    assert set(site.network_log.read_text().splitlines()) == {
        "socket.getaddrinfo 127.0.0.1",
        f"socket.connect {hub.server_address}",
    }
    assert any("some/encoder" in path for path in hub.asked)


def test_behind_a_proxy_the_deployment_check_is_clean_and_the_log_has_the_users_address(site):
    site.environment["GOLDREAD_TRUSTED_ORIGINS"] = "https://goldread.example.org"
    # The tests set it for Playwright.
    del site.environment["DJANGO_ALLOW_ASYNC_UNSAFE"]
    assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level", "WARNING")
    site.add_user("ada", "--role", "admin")
    address = urlsplit(site.serve("--no-worker").address).netloc

    def sign_in(scheme):
        headers = {
            "Host": "goldread.example.org",
            "Origin": "https://goldread.example.org",
            "X-Forwarded-Proto": scheme,
            "X-Forwarded-For": "192.0.2.7",
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": f"csrftoken={CSRF_SECRET}",
            "X-CSRFToken": CSRF_SECRET,
        }
        proxy = HTTPConnection(address)
        proxy.request(
            "POST", "/accounts/login/", urlencode({"username": "ada", "password": PASSWORD}), headers
        )
        with proxy.getresponse() as response:
            return response.headers

    assert sign_in("http")["Location"] == "https://goldread.example.org/accounts/login/"
    answer = sign_in("https")
    assert answer["Location"] == "/"
    assert "max-age=31536000" in answer["Strict-Transport-Security"]
    assert [cookie.endswith("Secure") for cookie in answer.get_all("Set-Cookie")] == [True, True]
    assert site.sql("SELECT origin FROM annotator_auditevent WHERE kind = 'sign_in'") == [("192.0.2.7",)]
