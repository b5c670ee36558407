"""An OpenID Connect provider on loopback, which signs in whoever a test says."""

import base64
import hashlib
import json
import secrets
import time
from socketserver import ThreadingMixIn
from urllib.parse import parse_qsl, unquote_plus, urlencode
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

CLIENT_ID, CLIENT_SECRET = "goldread", "a secret: 100% +1"
KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


class ThreadingServer(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


class Provider:
    def __init__(self):
        self.claims, self.key, self._asked = {"sub": "s-1"}, KEY, {}
        self.server = make_server("127.0.0.1", 0, self, ThreadingServer, Quiet)
        self.issuer = f"http://127.0.0.1:{self.server.server_port}"

    def __call__(self, environ, start_response):
        if environ["PATH_INFO"] == "/authorize":
            code, asked = secrets.token_hex(), dict(parse_qsl(environ["QUERY_STRING"]))
            self._asked[code] = asked
            back = f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
            start_response("302 Found", [("Location", back)])
            return []
        answers = {
            "/.well-known/openid-configuration": self._discovery,
            "/keys": self._keys,
            "/token": self._token,
        }
        answer = answers[environ["PATH_INFO"]](environ)
        start_response("200 OK", [("Content-Type", "application/json")])
        return [json.dumps(answer).encode()]

    def _discovery(self, _):
        paths = {
            "issuer": "",
            "authorization_endpoint": "/authorize",
            "token_endpoint": "/token",
            "jwks_uri": "/keys",
        }
        return {name: self.issuer + path for name, path in paths.items()}

    def _keys(self, _):
        return {"keys": [RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True) | {"kid": "one"}]}

    def _token(self, environ):
        sent = dict(parse_qsl(environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"])).decode()))
        asked = self._asked.pop(sent["code"])
        client = base64.b64decode(environ["HTTP_AUTHORIZATION"].removeprefix("Basic ")).decode()
        challenge = base64.urlsafe_b64encode(hashlib.sha256(sent["code_verifier"].encode()).digest())
        assert unquote_plus(client) == f"{CLIENT_ID}:{CLIENT_SECRET}"
        assert challenge.decode().rstrip("=") == asked["code_challenge"]
        now = int(time.time())
        claims = {"iss": self.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 60, "nonce": asked["nonce"]}
        token = jwt.encode(claims | self.claims, self.key, "RS256", {"kid": "one"})
        return {"access_token": "unused", "token_type": "Bearer", "id_token": token}
