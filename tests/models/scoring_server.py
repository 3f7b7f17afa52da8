"""Loopback scoring servers."""

import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd

from tests.polling import wait_until


class InferenceHandler(BaseHTTPRequestHandler):
    """The Open Inference Protocol. `server.intercept` may return a status for a batch instead of its scores."""

    def do_GET(self):
        self.server.request_count += 1
        self.respond(200, {"name": "lapse", "inputs": self.server.inputs})

    def do_POST(self):
        self.server.request_count += 1
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        tensors = {item["name"]: np.reshape(item["data"], item["shape"]) for item in request["inputs"]}
        rows = pd.DataFrame({name: tensor.ravel() for name, tensor in tensors.items()})
        rows = rows if len(tensors) > 1 else next(iter(tensors.values()))
        if status := self.server.intercept(self, rows):
            return self.respond(status, {"error": f"cannot score {rows}"})
        # Like MLServer, it returns labels by default.
        method = request.get("outputs", [{"name": "predict"}])[0]["name"]
        try:
            scores = getattr(self.server.model, method)(rows)
        except (AttributeError, ValueError) as error:
            return self.respond(500, {"error": str(error)})
        datatype = "FP64" if scores.dtype.kind == "f" else "INT64"
        output = {"name": method, "datatype": datatype, "shape": scores.shape, "data": scores.ravel().tolist()}
        return self.respond(200, {"outputs": [output]})

    def respond(self, status, content):
        body = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serve_open_inference(model, inputs=()):
    with ThreadingHTTPServer(("127.0.0.1", 0), InferenceHandler) as server:
        server.model, server.inputs, server.request_count = model, list(inputs), 0
        server.intercept = lambda handler, rows: None
        server.url = f"http://127.0.0.1:{server.server_port}/v2/models/lapse/infer"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def serve_mlflow(directory):
    """Yield the URL of MLflow's own scoring server."""
    import mlflow.pyfunc
    import uvicorn
    from mlflow.pyfunc import scoring_server

    app = scoring_server.init(mlflow.pyfunc.load_model(str(directory)))
    server = uvicorn.Server(uvicorn.Config(app, log_level="critical"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        wait_until(lambda: server.started)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/invocations"
        finally:
            server.should_exit = True
            thread.join()
