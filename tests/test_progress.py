import logging

from plainwhy import progress
from tests.polling import wait_until


def test_progress_is_logged_without_terminal(monkeypatch, caplog, capsys):
    monkeypatch.setattr(progress, "LOG_INTERVAL_SECONDS", 0.01)
    with caplog.at_level(logging.INFO, "plainwhy"), progress.track_progress("Scoring", 10) as advance:
        advance(4)
        wait_until(lambda: "Scoring: 4 of 10" in caplog.messages)
    assert "Scoring: 4 of 10" in caplog.messages
    assert capsys.readouterr() == ("", "")
