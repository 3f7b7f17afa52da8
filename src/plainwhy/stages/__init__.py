"""The pipeline's stages: their declarations, their functions, and the projects that run them."""
