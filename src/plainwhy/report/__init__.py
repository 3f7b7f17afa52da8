"""The report: a self-contained HTML page, and the aggregate metrics that DVC tracks."""

from plainwhy.report.html_report import write_report

__all__ = ["write_report"]
