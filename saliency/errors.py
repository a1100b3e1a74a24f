class ModelError(Exception):
    """The model cannot run: its weights or its device are missing. The message says what to do."""
