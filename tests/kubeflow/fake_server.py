"""A fake of the subset of the Kubeflow Pipelines v2beta1 REST API that `submit` uses, on 127.0.0.1."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

from google.protobuf.json_format import ParseDict
from kfp.pipeline_spec.pipeline_spec_pb2 import PipelineSpec, PlatformSpec

MAX_PARAMETER_BYTES = 10_000  # the real server's default


class ApiError(Exception):
    pass


class FakeKubeflowServer(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.token = None
        self.states = ["SUCCEEDED"]
        self.resources = {"experiments": [], "runs": [], "recurringruns": []}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def get(self, path, query):
        if path == "healthz":
            return {"multi_user": False}
        if path == "experiments":
            name = json.loads(query["filter"][0])["predicates"][0]["stringValue"]
            return {
                "experiments": [experiment for experiment in self.resources[path] if experiment["display_name"] == name]
            }
        for run in self.resources["runs"]:
            if path == f"runs/{run['run_id']}":
                return run | {"state": self.states.pop(0)}
        raise ApiError(404, "Not found")

    def post(self, path, body):
        if path != "experiments":
            self._validate_run_request(body)
        kind = {"experiments": "experiment", "runs": "run", "recurringruns": "recurring_run"}[path]
        self.resources[path].append(body | {f"{kind}_id": f"{kind}-{len(self.resources[path]) + 1}"})
        return self.resources[path][-1]

    def _validate_run_request(self, body):
        if body["experiment_id"] not in [experiment["experiment_id"] for experiment in self.resources["experiments"]]:
            raise ApiError(404, "No such experiment")
        document = body["pipeline_spec"]
        ParseDict(document.get("platform_spec", {}), PlatformSpec())
        declared = ParseDict(document.get("pipeline_spec", document), PipelineSpec()).root.input_definitions.parameters
        provided = body["runtime_config"]["parameters"]
        missing = [name for name in declared if name not in provided and not declared[name].is_optional]
        if missing or provided.keys() - set(declared) or len(json.dumps(provided)) > MAX_PARAMETER_BYTES:
            raise ApiError(400, "Invalid parameters")


class _Handler(BaseHTTPRequestHandler):
    def handle_api_request(self):
        url, status = urlsplit(self.path), 200
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        try:
            if self.server.token and self.headers["authorization"] != f"Bearer {self.server.token}":
                raise ApiError(401, "User identity is empty")
            if not url.path.startswith("/apis/v2beta1/"):
                raise ApiError(404, "Not found")
            path = url.path.removeprefix("/apis/v2beta1/")
            response = self.server.post(path, json.loads(body)) if body else self.server.get(path, parse_qs(url.query))
        except ApiError as error:
            status, response = error.args[0], {"message": error.args[1]}
        content = json.dumps(response).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = handle_api_request

    def log_message(self, *_):
        pass
