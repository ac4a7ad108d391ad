"""The Django app: what is stored, the rules that change it, and the pages and commands that call them."""
