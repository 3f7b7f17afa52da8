"""Request dependencies: application state and role-based authorization."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, get_args

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPBearer

from plainwhy.audit.letters import Controller
from plainwhy.audit.letters.types import Translations
from plainwhy.audit.live_recorder import LiveRecorder
from plainwhy.audit.store import Store
from plainwhy.audit.types import NotFoundError, UserRole
from plainwhy.audit.users import UserAccount
from plainwhy.service.errors import ForbiddenError, NotConfiguredError
from plainwhy.service.live.pool import WorkerPool
from plainwhy.service.metrics import Metrics

BEARER = HTTPBearer(description="A personal token. Only its hash is stored.")


@dataclass(frozen=True)
class AppState:
    """The resources that the server was started with."""

    store: Store
    controller: Controller | None = None  # if None, letters cannot be drafted
    pool: WorkerPool | None = None  # if None, new rows cannot be explained
    model_name: str | None = None  # if None, KServe's protocol is not served

    @cached_property
    def metrics(self) -> Metrics:
        return Metrics(self.pool)

    @cached_property
    def recorder(self) -> LiveRecorder:
        info = self.require_pool().info
        return LiveRecorder(self.store.trail, info.origin, info.snapshot)

    @property
    def translations(self) -> Translations | None:
        return self.controller.translations if self.controller else None

    def require_controller(self) -> Controller:
        if self.controller is None:
            raise NotConfiguredError(
                "This server does not know who signs its letters. Start it with --controller FILE."
            )
        return self.controller

    def require_pool(self) -> WorkerPool:
        if self.pool is None:
            raise NotConfiguredError(
                "This server has no model. Start it with --project, --release, or --model and --background."
            )
        return self.pool

    def require_model_name(self, name: str) -> None:
        if self.model_name is None:
            raise NotConfiguredError("This server does not serve KServe's protocol. Start it with --model-name NAME.")
        if name != self.model_name:
            raise NotFoundError(f'This server has only the model "{self.model_name}". Use that name in the URL.')


async def _get_state(request: Request) -> AppState:
    return request.app.state.plainwhy


AppStateDep = Annotated[AppState, Depends(_get_state)]


async def require_role(request: Request, state: AppState, roles: tuple[UserRole, ...]) -> None:
    """Raise ForbiddenError, and log that in the trail, unless the request's user has one of `roles`."""
    user: UserAccount = request.state.user
    if user.role not in roles:
        route = f"{request.method} {get_route_pattern(request)}"
        await run_in_threadpool(state.store.log_event, "access.refused", actor=user.name, route=route)
        raise ForbiddenError(f"Your role is {user.role}, and this needs {' or '.join(roles)}. Ask an admin.")


def _build_role_dependency(*roles: UserRole) -> Any:
    async def get_authorized_user(
        request: Request, state: AppStateDep, _: Annotated[object, Depends(BEARER)]
    ) -> UserAccount:
        await require_role(request, state, roles)
        return request.state.user

    return Depends(get_authorized_user)


def get_route_pattern(request: Request) -> str:
    """Return the route's pattern, which is safe to log. The actual path is caller-controlled."""
    return getattr(request.scope.get("route"), "path", "-")


AnyUser = Annotated[UserAccount, _build_role_dependency("caseworker", "auditor", "admin")]
CaseWorker = Annotated[UserAccount, _build_role_dependency("caseworker", "admin")]
Auditor = Annotated[UserAccount, _build_role_dependency("auditor", "admin")]
Admin = Annotated[UserAccount, _build_role_dependency("admin")]
TokenHolder = Annotated[UserAccount, _build_role_dependency(*get_args(UserRole))]
ExplainCaller = Annotated[UserAccount, _build_role_dependency("caseworker", "admin", "service")]
RECORD_ROLES: tuple[UserRole, ...] = ("admin", "service")
RecordCaller = Annotated[UserAccount, _build_role_dependency(*RECORD_ROLES)]
