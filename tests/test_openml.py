"""OpenML, against a stand-in on this machine."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np

from conftest import data
from heart_files import ARFF, BODY, HEART, changed


def test_openml_is_fetched_once_from_a_stand_in(monkeypatch, tmp_path):
    import hashlib

    from sklearn.datasets import _openml

    arff = (
        ARFF.replace("'slope' real", "'slope' {1.0,2.0,3.0}") + changed(1, 10, "?", BODY)
    ).encode()
    kinds = {
        name: "nominal" if name in ("slope", "kind") else "numeric"
        for name in (*HEART.features, "kind")
    }
    flags = {"is_ignore": "false", "is_row_identifier": "false", "number_of_missing_values": "0"}
    asked = []

    class StandIn(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            about = {
                "id": "7",
                "name": "pulse",
                "version": "1",
                "status": "active",
                "format": "ARFF",
                "description": "",
                "file_id": "7",
            }
            about |= {"url": f"{base}/download/7", "md5_checksum": hashlib.md5(arff).hexdigest()}
            features = [
                {
                    "index": str(j),
                    "name": name,
                    "data_type": kind,
                    "is_target": str(name == "kind").lower(),
                    **flags,
                }
                for j, (name, kind) in enumerate(kinds.items())
            ]
            answer = {
                "data_set_description": about,
                "data_features": {"feature": features},
                "data_qualities": {"quality": []},
            }
            self.send_response(200)
            self.end_headers()
            self.wfile.write(arff if "download" in self.path else json.dumps(answer).encode())

    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        base = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name in ("_DATA_INFO", "_DATA_FEATURES", "_DATA_QUALITIES"):
            monkeypatch.setattr(_openml, name, f"{base}/{name}/{{}}")
        monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        first, requests = data("openml", id=7), len(asked)
        assert (data("openml", id=7).fingerprint, len(asked)) == (first.fingerprint, requests)
        server.shutdown()
    assert (first.target, list(first.categories), np.isnan(first.X).sum()) == ("kind", [10], 1)
    np.testing.assert_array_equal(first.X[:, :10], HEART.X[:, :10])
