"""`plainwhy serve` and `plainwhy release`."""

import inspect
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from plainwhy.cli.options import build_params
from plainwhy.cli.store_options import StoreOption, open_store
from plainwhy.console import console
from plainwhy.errors import ConfigError, MissingExtraError
from plainwhy.row_caches import expire_row_caches

if TYPE_CHECKING:
    from plainwhy.service.live.workers import DeploymentLoader

# The options of `explain` that describe a model. Here all are optional, and rows arrive with each request.
_MODEL_OPTIONS = {
    name: option.replace(kind=option.KEYWORD_ONLY, default=None if option.default is option.empty else option.default)
    for name, option in inspect.signature(build_params).parameters.items()
    if name not in ("rows", "dry_run", "diagnose")
}


def serve_desk(
    *,
    store: StoreOption,
    controller: Annotated[
        Path | None, Option(metavar="FILE", help="The controller's details. Default: controller.yaml, if it exists.")
    ] = None,
    project: Annotated[Path | None, Option(metavar="DIR", help="Explain new rows with this project's release.")] = None,
    release: Annotated[
        Path | None, Option(metavar="PATH", help="Or with this file from plainwhy release, or its directory.")
    ] = None,
    workers: Annotated[
        int, Option(metavar="N", min=0, max=64, help="Processes that explain rows. 0: the server's own process.")
    ] = 1,
    # The spellings with an underscore are the arguments that KServe's controller appends.
    model_name: Annotated[
        str | None, Option("--model-name", "--model_name", metavar="NAME", help="Serve KServe's protocol for NAME.")
    ] = None,
    predictor_host: Annotated[str | None, Option("--predictor_host", hidden=True)] = None,
    host: Annotated[
        str, Option(metavar="IP", help="A non-loopback address requires --tls-cert or --behind-proxy.")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option("--port", "--http_port", metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    tls_cert: Annotated[Path | None, Option(metavar="FILE", help="Serve HTTPS with this PEM certificate.")] = None,
    tls_key: Annotated[Path | None, Option(metavar="FILE", help="The certificate's key.")] = None,
    behind_proxy: Annotated[bool, Option("--behind-proxy", help="A proxy in front provides HTTPS.")] = False,
    **model_flags: Any,
) -> None:
    """Serve the case worker's desk and its API. With a model, it also explains and records live decisions."""
    try:
        from plainwhy.service.app import create_app
        from plainwhy.service.auth import AppState
        from plainwhy.service.live.pool import WorkerPool
        from plainwhy.service.server import ListenAddress, configure_access_log, create_server, exit_on_sigterm
    except ModuleNotFoundError as error:
        if error.name not in ("fastapi", "prometheus_client", "uvicorn"):
            raise
        raise MissingExtraError("serve", needed_for="plainwhy serve") from None
    from plainwhy.audit.letters import Controller
    from plainwhy.files import read_yaml

    address = ListenAddress(host, port, tls_cert, tls_key, behind_proxy)
    default_path = (project or Path()) / "controller.yaml"
    sender = read_yaml(controller or default_path, Controller) if controller or default_path.exists() else None
    with exit_on_sigterm(), open_store(store, trust_pickle=model_flags["trust_pickle"]) as audit_store:
        if not audit_store.users.list_active():
            raise ConfigError("Nobody has a valid token. Run: plainwhy audit users add NAME --role admin --store S")
        load_deployment = _select_loader(project, release, model_flags)
        if model_name and not load_deployment:
            raise ConfigError("--model-name has no model to name. Add --release, --project or --model.")
        # The port opens only after the model is loaded, which is what KServe's default TCP probe takes for readiness.
        with (
            WorkerPool(load_deployment, process_count=workers) if load_deployment else nullcontext() as pool,
            address.listen() as listener,
            expire_row_caches(),
        ):
            server = create_server(create_app(AppState(audit_store, sender, pool, model_name)), address)
            for warning in pool.info.warnings if pool else ():
                console.print(warning)
            if sender is None:
                console.print(f"There is no {default_path}, so no letter can be drafted. See --controller.")
            console.print(f"The desk is at {address.get_url(listener)}")
            configure_access_log()
            server.run([listener])


_server_options = list(inspect.signature(serve_desk).parameters.values())[:-1]
serve_desk.__dict__["__signature__"] = inspect.Signature([*_server_options, *_MODEL_OPTIONS.values()])
serve_desk.__annotations__ = {option.name: option.annotation for option in (*_server_options, *_MODEL_OPTIONS.values())}


def export_release(
    out: Annotated[Path, Option(metavar="FILE", help="The ZIP file to write. It contains the background rows.")],
    project: Annotated[Path, Option(metavar="DIR", help="The project's directory.")] = Path(),
) -> None:
    """Write what passed a project's gate to one file, for serve --release."""
    from plainwhy.stages.release_archive import write_release

    provenance = write_release(project, out)
    console.print(f"Wrote {out}, with the model {provenance['model_sha256'][:12]}. It contains the background rows.")


def _select_loader(project: Path | None, release: Path | None, flags: dict[str, Any]) -> "DeploymentLoader | None":
    """Return the function with which each worker loads the model, or None if the options name no model."""
    model_flags = [
        f"--{name.replace('_', '-')}"
        for name, option in _MODEL_OPTIONS.items()
        if flags[name] != option.default and name != "trust_pickle"
    ]
    sources = [*model_flags[:1], *(["--release"] if release else []), *(["--project"] if project else [])]
    if not sources:
        return None
    if len(sources) > 1:
        raise ConfigError(f"{sources[0]} cannot go with {sources[1]}, which describes its model. Drop one of them.")
    from plainwhy.stages.deployment import load_project_deployment, load_ungated_deployment
    from plainwhy.stages.release_archive import load_release

    if project:
        return partial(load_project_deployment, project.resolve())
    if release:
        return partial(load_release, release.resolve(), trust_pickle=flags["trust_pickle"])
    if not (flags["model"] and flags["background"]):
        raise ConfigError(
            f"{sources[0]} describes a model for explaining new rows. Give both --model and --background."
        )
    params = build_params(rows=flags["background"], **flags)
    # An LLM drafts the phrasebook once and here, so that all workers have the same one and none holds an LLM client.
    phrasebook = None if params.writer.spec == "template" else load_ungated_deployment(params).phrasebook
    return partial(load_ungated_deployment, params, phrasebook)
