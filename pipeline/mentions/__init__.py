"""Where a paper names compounds, activities, species, places and ways of obtaining them."""
