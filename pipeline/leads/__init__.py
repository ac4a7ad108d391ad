"""Links that the collection makes likely but no paper states, and how well they are foreseen."""
