"""Requests from data subjects, and notices to them. A request's state is derived from its events in the trail."""

from plainwhy.audit.requests.repository import RequestRepository
from plainwhy.audit.requests.state import find_pending_requests, get_opened_event

__all__ = ["RequestRepository", "find_pending_requests", "get_opened_event"]
