"""The survey kit: four questionnaires generated from a run's outputs, and the analysis of their responses."""
