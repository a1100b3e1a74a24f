"""The pages that anyone can see."""
