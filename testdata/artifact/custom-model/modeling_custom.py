class CustomModel:
    """Stands in for code that comes with a model."""
