"""Writing the collection out. Every format starts from `snapshot`, which holds only what was accepted or imported."""
