"""Model loading, training and introspection, and a uniform predictor interface."""
