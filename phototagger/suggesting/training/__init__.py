"""Training a model: the metric, the confidence, and the report of what it gained."""
