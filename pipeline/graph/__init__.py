"""The knowledge graph of papers, topics and curated values, and its embeddings."""
