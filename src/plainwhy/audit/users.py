"""The service's users. A token is displayed once, only its hash is stored, and it expires."""

import secrets
from datetime import date, timedelta
from typing import get_args

from plainwhy.audit.crypto import compute_sha256
from plainwhy.audit.tables import events
from plainwhy.audit.trail import AuditTrail, ReadTransaction, WriteTransaction, validate_name
from plainwhy.audit.types import ConflictError, NotFoundError, User, UserRole
from plainwhy.errors import ConfigError, suggest_close_match

DEFAULT_TOKEN_DAYS, MAX_TOKEN_DAYS = 90, 366
_ADDED, _REVOKED, _EXPIRY_SET = "user.added", "user.revoked", "user.expiry_set"


class UserAccount(User):
    # The last valid day. None for a token that was issued without one, until `set_missing_expiries` runs.
    expires_on: date | None = None
    expired: bool = False


class UserRepository:
    def __init__(self, trail: AuditTrail) -> None:
        self._trail = trail

    def add(self, name: str, role: UserRole, *, actor: str, days: int | None = None) -> str:
        """Add a user, or replace one whose token has expired. Return a token that is valid for `days`."""
        if role not in get_args(UserRole):
            raise ConfigError(f'There is no role "{role}". Choose one of: {", ".join(get_args(UserRole))}.')
        name = validate_name(name.strip(), "The user's name")
        with self._trail.begin_write(actor) as transaction:
            for token_hash, account in _read_accounts(transaction).items():
                if account.name == name and not account.expired:
                    raise ConflictError(f'"{name}" has a token already. Revoke it first, or renew it.')
                if account.name == name:
                    transaction.append(_REVOKED, ref=token_hash, name=name)
            return _issue_token(transaction, name, role, days)

    def renew(self, name: str, *, actor: str, days: int | None = None) -> str:
        """Revoke a user's token, expired or not, and return a new one that is valid for `days`."""
        with self._trail.begin_write(actor) as transaction:
            return _issue_token(transaction, name, _revoke_token(transaction, name).role, days)

    def revoke(self, name: str, *, actor: str) -> None:
        with self._trail.begin_write(actor) as transaction:
            _revoke_token(transaction, name)

    def set_missing_expiries(self, *, actor: str) -> None:
        """Make each token without an expiry date valid for the default period, from today.

        Counting from the day of issue would lock out every user of an older store at the moment of its upgrade.
        """
        with self._trail.begin_write(actor) as transaction:
            for token_hash, account in _read_accounts(transaction).items():
                if account.expires_on is None:
                    expires_on = _compute_expiry()
                    transaction.append(_EXPIRY_SET, ref=token_hash, name=account.name, expires_on=expires_on)

    def authenticate(self, token: str) -> UserAccount | None:
        """Return the token's user, or None if the token is unknown, revoked or expired."""
        with self._trail.begin_read() as transaction:
            account = _read_accounts(transaction).get(compute_sha256(token.encode(errors="replace")))
        return account if account and not account.expired else None

    def list_all(self) -> list[UserAccount]:
        """Return the users whose token is valid or has expired."""
        with self._trail.begin_read() as transaction:
            return list(_read_accounts(transaction).values())

    def list_active(self) -> list[UserAccount]:
        return [account for account in self.list_all() if not account.expired]


def _compute_expiry(days: int | None = None) -> str:
    days = DEFAULT_TOKEN_DAYS if days is None else days
    if not 1 <= days <= MAX_TOKEN_DAYS:
        raise ConfigError(f"A token cannot be valid for {days} days. Give 1 to {MAX_TOKEN_DAYS}.")
    return (date.today() + timedelta(days)).isoformat()


def _issue_token(transaction: WriteTransaction, name: str, role: UserRole, days: int | None) -> str:
    # The token has 256 random bits, so a slow password hash is unnecessary.
    token = f"pw_{secrets.token_urlsafe(32)}"
    transaction.append(
        _ADDED, ref=compute_sha256(token.encode()), name=name, role=role, expires_on=_compute_expiry(days)
    )
    return token


def _revoke_token(transaction: WriteTransaction, name: str) -> UserAccount:
    accounts = _read_accounts(transaction)
    hashes = {account.name: token_hash for token_hash, account in accounts.items()}
    if name not in hashes:
        raise NotFoundError(f'"{name}" has no token.{suggest_close_match(name, hashes) or " Check the name."}')
    transaction.append(_REVOKED, ref=hashes[name], name=name)
    return accounts[hashes[name]]


def _read_accounts(transaction: ReadTransaction) -> dict[str, UserAccount]:
    """Return the accounts that are not revoked, by the hash of their token."""
    details_by_hash = {}
    for event in transaction.read_events(events.c.kind.in_([_ADDED, _REVOKED, _EXPIRY_SET])):
        if event.kind == _ADDED:
            details_by_hash[event.ref] = event.details
        elif event.kind == _REVOKED:
            details_by_hash.pop(event.ref, None)
        else:
            details_by_hash[event.ref] |= event.details
    today = date.today().isoformat()
    return {
        token_hash: UserAccount(**details, expired=details.get("expires_on", today) < today)
        for token_hash, details in details_by_hash.items()
    }
