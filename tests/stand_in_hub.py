"""A model Hub on loopback, with the routes that huggingface_hub uses to push and to load."""

import base64
import hashlib
import json
import os
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlparse

USER = "tester"
_REPO = r"([^/]+/[^/]+)"


class Hub(ThreadingHTTPServer):
    def __init__(self, home):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.private = {}, {}  # by repository
        self.home = home

    @property
    def environment(self):
        """For a new process: huggingface_hub reads these on import."""
        kept = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
        return kept | {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(self.home),
            "HF_TOKEN": "hf_dummy",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "NO_PROXY": "127.0.0.1",
        }

    def commit_of(self, repo):
        return hashlib.sha1(repr(sorted(self.files[repo].items())).encode()).hexdigest()


@contextmanager
def serve(home):
    with Hub(home) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/api/repos/create":
            asked = json.loads(body)
            repo = f"{asked['organization'] or USER}/{asked['name']}"
            if not repo.startswith(f"{USER}/"):
                return self.reply({"error": "You have no right to this namespace."}, 403)
            hub.files.setdefault(repo, {})
            private = asked.get("private") or asked.get("visibility") == "private"
            hub.private.setdefault(repo, bool(private))
            return self.reply({"url": f"{hub.url}/{repo}"})
        if self.path == "/api/validate-yaml":
            return self.reply({})
        repo, action = re.match(rf"/api/models/{_REPO}/(\w+)/", self.path).groups()
        if action == "preupload":
            mode = {"uploadMode": "regular", "shouldIgnore": False}
            return self.reply({"files": [file | mode for file in json.loads(body)["files"]]})
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                hub.files[repo][line["value"]["path"]] = base64.b64decode(line["value"]["content"])
        commit = hub.commit_of(repo)
        return self.reply({"commitUrl": f"{hub.url}/{repo}/commit/{commit}", "commitOid": commit})

    def do_GET(self):
        hub, path = self.server, unquote(urlparse(self.path).path)
        if match := re.fullmatch(rf"/{_REPO}/resolve/[^/]+/(.+)", path):
            repo, name = match.groups()
            if (content := hub.files.get(repo, {}).get(name)) is not None:
                headers = {"ETag": hashlib.sha1(content).hexdigest()}
                return self.reply(content, 200, headers | {"X-Repo-Commit": hub.commit_of(repo)})
        elif (match := re.fullmatch(rf"/api/models/{_REPO}(/\w+/\w+)?", path)) and match[
            1
        ] in hub.files:
            repo, files = match[1], hub.files[match[1]]
            if "/tree/" in path:
                entries = [
                    {"type": "file", "path": n, "size": len(c), "oid": n} for n, c in files.items()
                ]
                return self.reply(entries)
            siblings = [{"rfilename": name} for name in files]
            return self.reply({"id": repo, "sha": hub.commit_of(repo), "siblings": siblings})
        return self.reply({}, 404, {"X-Error-Code": "EntryNotFound"})

    do_HEAD = do_GET

    def reply(self, body, status=200, headers=()):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass
