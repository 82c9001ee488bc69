import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from xml.sax.saxutils import escape

import pytest

from keyphrase_hf.data.reading import read_documents


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Save text or bytes under a name, and read them as documents."""
    folder = tmp_path_factory.mktemp("read")

    def read(content, name="export", **options):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_documents(folder / name, **options))

    return read


@pytest.fixture(scope="session")
def article():
    """One PubMed article as XML."""

    def article(pmid, title="Tides", abstract="The sea rises.", keywords=("tide",)):
        words = "".join(f"<Keyword>{escape(word)}</Keyword>" for word in keywords)
        return (
            f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>"
            f"<ArticleTitle>{escape(title)}</ArticleTitle>"
            f"<Abstract><AbstractText>{escape(abstract)}</AbstractText></Abstract></Article>"
            f'<KeywordList Owner="NOTNLM">{words}</KeywordList></MedlineCitation></PubmedArticle>\n'
        )

    return article


@pytest.fixture
def serve(monkeypatch):
    """Run `answer(method, path, body) -> (status, headers, body)` on loopback; give its URL."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def serve(answer):
        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                request = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, headers, body = answer(self.command, self.path, request)
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(body)

            do_GET = do_HEAD = do_POST = respond

            def log_message(self, *arguments):
                pass

        servers.append(server := HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
