"""Recorded decisions, explanation requests and the audit trail. The entry point is store.Store."""
