"""Loading curated records: a file becomes rows, the rows a plan that can be previewed, and the plan is saved whole."""
