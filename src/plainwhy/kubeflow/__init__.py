"""Compile the declared stages to Kubeflow components and pipelines, and run them."""
