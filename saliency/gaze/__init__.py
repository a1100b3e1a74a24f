"""SAM, the model of where people look in a photograph (Cornia et al.)."""
