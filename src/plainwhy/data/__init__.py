"""Table readers and the feature schema."""
