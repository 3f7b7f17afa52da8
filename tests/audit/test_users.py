from datetime import date, timedelta

import pytest

from plainwhy.audit import users
from plainwhy.audit.crypto import compute_sha256
from plainwhy.errors import InputError


@pytest.fixture
def advance_clock(monkeypatch):
    def set_offset(days):
        class FutureDate(date):
            @classmethod
            def today(cls):
                return date.today() + timedelta(days)

        monkeypatch.setattr(users, "date", FutureDate)

    return set_offset


def test_token_expires_after_default_period_and_can_be_replaced(store, advance_clock):
    token = store.users.add(" clerk ", "caseworker", actor="admin")
    advance_clock(90)
    assert store.users.authenticate(token).name == "clerk"
    advance_clock(91)
    assert store.users.authenticate(token) is None and store.users.list_active() == []
    assert store.users.authenticate(store.users.add("clerk", "auditor", actor="admin")).role == "auditor"
    assert [account.expired for account in store.users.list_all()] == [False]


def test_renew_revokes_old_token_and_keeps_role(store):
    old_token = store.users.add("clerk", "auditor", actor="admin")
    with pytest.raises(InputError, match="Give 1 to 366"):
        store.users.renew("clerk", actor="admin", days=0)
    assert store.users.authenticate(old_token)
    account = store.users.authenticate(store.users.renew("clerk", actor="admin", days=7))
    assert (account.role, account.expires_on) == ("auditor", date.today() + timedelta(7))
    assert store.users.authenticate(old_token) is None


def test_token_without_expiry_gets_default_period_once(store, advance_clock):
    with store.trail.begin_write("admin") as transaction:
        transaction.append("user.added", ref=compute_sha256(b"pw_old"), name="clerk", role="caseworker")
    for days in (400, 490):
        advance_clock(days)
        store.users.set_missing_expiries(actor="plainwhy")
        assert store.users.authenticate("pw_old").expires_on == date.today() + timedelta(490)
    advance_clock(491)
    assert store.users.authenticate("pw_old") is None and store.verify().ok
