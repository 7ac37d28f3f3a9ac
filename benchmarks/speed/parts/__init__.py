"""One module for each part. Its `run` takes the bench and yields lines of the report."""
