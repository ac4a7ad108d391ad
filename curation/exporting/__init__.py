"""Writing the collection out. Every format starts from `snapshot`, which holds only what people accepted or imported."""
