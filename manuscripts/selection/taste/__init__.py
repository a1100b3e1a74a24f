"""What words mean to the model, and what a library likes."""
