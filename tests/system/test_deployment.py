"""What IT sets up around Goldread: a broker behind TLS, and the compose files."""

import re
import socket
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from tests.support.site import MANAGE

ROOT = MANAGE.parent
ASK_THE_BROKER = (
    "import django; django.setup(); "
    "from annotator.services.background.jobs import broker_answers; broker_answers()"
)


def first_words(listener, context):
    """What a client sends once it has accepted the certificate. Nothing if it has not."""
    with listener:
        connection, _ = listener.accept()
    try:
        with context.wrap_socket(connection, server_side=True) as secured:
            return secured.recv(100)
    except OSError:
        return b""


@pytest.mark.parametrize(
    ("name", "is_trusted", "is_accepted"),
    [("127.0.0.1", True, True), ("127.0.0.1", False, False), ("127.0.0.9", True, False)],
    ids=["trusted", "unknown authority", "another host's"],
)
def test_redis_behind_tls_must_have_a_certificate_that_holds(sqlite_site, name, is_trusted, is_accepted):
    key, certificate = sqlite_site.folder / "key.pem", sqlite_site.folder / "certificate.pem"
    request = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:{name}"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    listener = socket.create_server(("127.0.0.1", 0))
    listener.settimeout(120)
    address = (
        f"rediss://127.0.0.1:{listener.getsockname()[1]}/0" + f"?ssl_ca_certs={certificate}" * is_trusted
    )
    settings = {"CELERY_BROKER_URL": address, "DJANGO_SETTINGS_MODULE": "annotator.settings"}

    with ThreadPoolExecutor() as threads:
        heard = threads.submit(first_words, listener, context)
        command = [sys.executable, "-c", ASK_THE_BROKER]
        subprocess.run(command, cwd=ROOT, env=sqlite_site.environment | settings, check=True)

    assert bool(heard.result()) == is_accepted


def test_the_compose_files_pass_on_every_setting_and_can_reserve_a_gpu():
    plain, gpu = (
        yaml.safe_load((ROOT / "docker" / it).read_text()) for it in ("compose.yaml", "compose.gpu.yaml")
    )
    sources = "".join(path.read_text() for path in ROOT.glob("annotator/*settings.py"))
    wanted = {"REQUESTS_CA_BUNDLE", "SSL_CERT_FILE", *re.findall(r'"(GOLDREAD_\w+)"', sources)}

    for service in ("web", "worker"):
        assert wanted - plain["services"][service]["environment"].keys() == set()
    assert gpu["services"]["worker"]["deploy"]["resources"]["reservations"]["devices"][0]["capabilities"] == [
        "gpu"
    ]
