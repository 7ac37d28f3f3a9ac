"""The project's own sets: model-written and model-labelled, buried in seeded filler."""
