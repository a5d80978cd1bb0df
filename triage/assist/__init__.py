"""Reply help. Nothing here sends by itself, and routing never depends on it."""
