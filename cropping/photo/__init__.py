"""Lu et al.'s network on photographs."""
